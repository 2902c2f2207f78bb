//! Whether valence tells a smile from a neutral face across real people, and whose looks sway it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::figures::{auc, with_intervals};
use avc_core::ndarray::Array1;
use avc_core::{Av, SeededRng};
use avc_features::Table;
use avc_models::{Model, Neutral, NeutralFace};
use avc_vision::Image;
use rayon::prelude::*;

use crate::Result;
use crate::changes::Change;
use crate::views::{View, Viewer};

const COPIES: [(&str, &[Change]); 5] = [
    ("as it is", &[]),
    ("turned", &[Change::Turn(25.0)]),
    ("in poor light", &[Change::Dim(0.25)]),
    ("blurred", &[Change::Blur(0.02)]),
    ("compressed", &[Change::Compress(40)]),
];

#[derive(Default)]
pub struct Person {
    /// Their gender, age band and ethnicity.
    groups: Vec<String>,
    /// A view of each copy.
    neutral: Vec<View>,
    smiling: Vec<View>,
}

/// One person's estimates.
#[derive(Clone, Copy)]
struct Pair<'a> {
    groups: &'a [String],
    neutral: Av,
    smiling: Av,
}

impl Pair<'_> {
    fn is_in(&self, group: &str) -> bool {
        self.groups.iter().any(|own| own == group)
    }
}

pub fn read(folder: &Path, viewer: &Viewer) -> Result<Vec<Person>> {
    let table = Table::read(&folder.join("people.csv"), &["image", "person", "expression"])?;
    let cell = |row, name: &str| table.require(&[name]).map(|column| table.text(row, column));
    let views_of = |row: usize| -> Result<Vec<View>> {
        let name = cell(row, "image")?;
        let photo = Image::open(&folder.join(name))?;
        let mut rng = SeededRng::new(0, "portraits", row as u64);
        let mut views = Vec::new();
        for (copy, change) in COPIES {
            let view = viewer.view(&photo, change, &mut rng)?;
            views.push(view.ok_or(format!("{name}, {copy}: no face"))?);
        }
        Ok(views)
    };
    let views: Vec<_> = (0..table.rows()).into_par_iter().map(views_of).collect::<Result<_>>()?;
    let mut people: BTreeMap<&str, Person> = BTreeMap::new();
    for (row, views) in views.into_iter().enumerate() {
        let person = people.entry(cell(row, "person")?).or_default();
        let age = match cell(row, "age")?.parse::<u32>() {
            Ok(..25) => "age 18 to 24",
            Ok(25..35) => "age 25 to 34",
            Ok(35..) => "age 35 and over",
            Err(_) => "age unknown",
        };
        person.groups =
            vec![cell(row, "gender")?.into(), age.into(), cell(row, "ethnicity")?.into()];
        match cell(row, "expression")? {
            "neutral" => person.neutral = views,
            "smiling" => person.smiling = views,
            other => return Err(format!("`{other}` is neither neutral nor smiling").into()),
        }
    }
    if people.values().any(|person| person.neutral.is_empty() || person.smiling.is_empty()) {
        return Err("each person needs a neutral and a smiling photo".into());
    }
    Ok(people.into_values().collect())
}

/// All of valence: the AUC of smiles against neutral faces across people, the neutral faces' mean and deviation, the
/// smiles' mean, and the neutral women's mean less the men's.
fn figures(pairs: &[Pair]) -> Vec<f32> {
    let neutral: Array1<f32> = pairs.iter().map(|pair| pair.neutral.valence).collect();
    let smiling: Array1<f32> = pairs.iter().map(|pair| pair.smiling.valence).collect();
    let mean_of = |group: &str| {
        let members = pairs.iter().filter(|pair| pair.is_in(group));
        Av::mean(members.map(|pair| pair.neutral)).unwrap_or(Av::NAN).valence
    };
    vec![
        auc(&smiling.to_vec(), &neutral.to_vec()),
        neutral.mean().unwrap_or(f32::NAN),
        neutral.std(1.0),
        smiling.mean().unwrap_or(f32::NAN),
        mean_of("female") - mean_of("male"),
    ]
}

fn print_row(name: &str, pairs: &[Pair]) {
    println!("{name:18}{:3}  {}", pairs.len(), with_intervals(pairs, figures).join("  "));
}

pub fn report(model: &Model, people: &[Person]) -> Result<()> {
    let mut copies: Vec<Vec<Pair>> = vec![Vec::new(); COPIES.len()];
    for person in people {
        for (copy, pairs) in copies.iter_mut().enumerate() {
            let neutral = person.neutral[copy].estimate(model)?;
            let smiling = person.smiling[copy].estimate(model)?;
            pairs.push(Pair { groups: &person.groups, neutral, smiling });
        }
    }
    let unchanged = &copies[0];

    println!(
        "\nPortraits: people, AUC, neutral mean, neutral deviation, smiling mean, women minus men"
    );
    for ((copy, _), pairs) in COPIES.iter().zip(&copies) {
        print_row(copy, pairs);
    }
    let mut groups: BTreeMap<(usize, &str), Vec<Pair>> = BTreeMap::new();
    for pair in unchanged {
        for (kind, group) in pair.groups.iter().enumerate() {
            groups.entry((kind, group)).or_default().push(*pair);
        }
    }
    for ((_, group), pairs) in groups.iter().filter(|(_, pairs)| pairs.len() > 1) {
        print_row(group, pairs);
    }

    println!(
        "Mean change from the unchanged photo, and figures relative to that photo of the neutral \
         face"
    );
    for ((copy, _), pairs) in COPIES.iter().zip(&copies).skip(1) {
        println!("{copy:18}{:.2?}", mean_change(unchanged, pairs));
        print_row("  relative", &relative(unchanged, pairs)?);
    }
    let views = people.iter().flat_map(|person| person.neutral.iter().chain(&person.smiling));
    println!(
        "{} of all those copies get no value",
        views.filter(|view| !view.is_readable_by(model)).count()
    );
    Ok(())
}

fn mean_change(unchanged: &[Pair], changed: &[Pair]) -> Av {
    let change =
        |before: Av, after: Av| before.zip(after).map(|(before, after)| (after - before).abs());
    let mut changes = Vec::new();
    for (before, after) in unchanged.iter().zip(changed) {
        changes.push(change(before.neutral, after.neutral));
        changes.push(change(before.smiling, after.smiling));
    }
    Av::mean(changes).unwrap_or(Av::NAN)
}

fn relative<'a>(unchanged: &[Pair], changed: &[Pair<'a>]) -> Result<Vec<Pair<'a>>> {
    // Both built-in models have this one's scale.
    let model = Model::starter();
    let mut pairs = Vec::new();
    for (photo, pair) in unchanged.iter().zip(changed) {
        let face = NeutralFace::new(&model, Neutral::Estimate(photo.neutral))?;
        pairs.push(Pair {
            neutral: face.relative(pair.neutral),
            smiling: face.relative(pair.smiling),
            ..*pair
        });
    }
    Ok(pairs)
}
