//! The levels of one column of a study, compared with the subject as the unit.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use avc_core::{Av, Dimension};
use avc_datasets::{Events, StudyEvent};
use avc_features::person_key;
use avc_jobs::{Message, message, setting};
use avc_metrics::{TTest, holm};
use serde::Serialize;

use super::summary::Row;
use crate::Error;

/// Each pair of levels is a test, so a column with more is likely a measurement.
const MOST_LEVELS: usize = 12;

/// One dimension's difference between two levels.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// `event`, or another column of the study's tables.
    pub column: String,
    /// In the order in which the tables first have them.
    pub levels: [String; 2],
    /// What is compared.
    pub dimension: Dimension,
    /// Each level's mean over the subjects.
    pub means: [f64; 2],
    /// The second level's mean less the first's.
    pub difference: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// Two-sided. With more than two levels, it has Holm's correction for all pairs of this dimension.
    pub p: f64,
    /// Cohen's d, as pingouin gives it, with the sign of the difference.
    pub effect_size: f64,
    /// The subjects in the test.
    pub subjects: usize,
    /// Whether it is a paired t-test, and not Welch's.
    pub paired: bool,
    /// The test's statistic.
    pub t: f64,
    /// That of its t.
    pub degrees_of_freedom: f64,
}

impl Comparison {
    pub(super) fn test_name(&self) -> &'static str {
        if self.paired { "paired t-test" } else { "Welch's t-test" }
    }

    /// As a paper prints it: `= 0.032` or `< 0.001`.
    pub(super) fn p_in_print(&self) -> String {
        if self.p < 0.001 { "< 0.001".into() } else { format!("= {:.3}", self.p) }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { dimension, difference, effect_size, subjects, .. } = self;
        let [first, second] = &self.levels;
        let [first_mean, second_mean] = self.means;
        let [low, high] = self.interval;
        write!(
            f,
            "{dimension}, {second} ({second_mean:.3}) minus {first} ({first_mean:.3}): {difference:+.3} \
             (95% interval {low:.3} to {high:.3}), p {}, d = {effect_size:.2}; {} of {subjects} subjects",
            self.p_in_print(),
            self.test_name()
        )
    }
}

/// The column whose levels are compared.
#[derive(Clone, Debug)]
pub(super) struct Factor {
    pub(super) name: String,
    /// Its place among the carried columns; `None` for the event.
    column: Option<usize>,
    pub(super) levels: Vec<String>,
    /// Each level's [`person_key`], so that `Calm` and `calm` are one.
    keys: Vec<String>,
    /// The level that is also the baseline.
    baseline: Option<usize>,
}

/// Each subject's rows in each level.
pub(super) type Subjects<'a> = Vec<Vec<Vec<&'a Row>>>;

impl Factor {
    /// A fault shows before the long work.
    pub(super) fn find(name: &str, study: &Events, baseline: Option<&str>) -> Result<Self, Error> {
        let refusal =
            |cause: Message| Err(Error::Unsuitable(message!("{}: {cause}", setting("compare"))));
        let column = study.column(name);
        if column.is_none() && !Events::is_name_of_events(name) {
            let known = Vec::from_iter(
                ["event"].into_iter().chain(study.columns.iter().map(String::as_str)),
            );
            return refusal(message!(
                "`{name}` is no column of conditions in the events; they have {:.300}",
                known.join(", ")
            ));
        }
        let recordings = study.of_recordings.iter().filter(|events| !events.is_empty()).count();
        if recordings > 1
            && study.of_recordings.iter().flatten().all(|event| event.subject.is_none())
        {
            return refusal(message!(
                "nothing says who is in the {recordings} recordings, and someone who is in several \
                 would count as several subjects; give the events a `subject` column"
            ));
        }
        let level_of = |event: &StudyEvent| match column {
            Some(column) => event.cells.get(&column).cloned(),
            None => event.name.clone(),
        };
        let of_subjects =
            study.of_subjects.values().filter_map(|cells| cells.get(&column?).cloned());
        let of_events = study.of_recordings.iter().flatten().filter_map(level_of);
        let mut factor = Self {
            name: name.to_owned(),
            column,
            levels: Vec::new(),
            keys: Vec::new(),
            baseline: None,
        };
        for level in of_events.chain(BTreeSet::from_iter(of_subjects)) {
            let key = person_key(&level);
            if !factor.keys.contains(&key) && factor.keys.len() <= MOST_LEVELS {
                factor.keys.push(key);
                factor.levels.push(level);
            }
        }
        if let (None, Some(baseline)) = (column, baseline) {
            factor.baseline = factor.keys.iter().position(|key| *key == person_key(baseline));
        }
        match factor.levels.len() {
            0 | 1 => refusal(message!("`{name}` has fewer than two levels")),
            2..=MOST_LEVELS => Ok(factor),
            _ => refusal(message!("`{name}` has more than {MOST_LEVELS} levels")),
        }
    }

    /// Pictures are left out. So are people without a name, unless nobody has one and all are of one file, where they surely differ.
    pub(super) fn subjects<'a>(
        &self,
        rows: &[&'a Row],
        warnings: &mut Vec<Message>,
    ) -> Subjects<'a> {
        let needs_names = rows.iter().any(|row| row.subject.is_some() || row.file != rows[0].file);
        let mut subjects: BTreeMap<String, Vec<Vec<&Row>>> = BTreeMap::new();
        let mut unnamed = BTreeSet::new();
        let mut pictures = BTreeSet::new();
        for &row in rows {
            let level = self.column.map_or(Some(&row.event), |column| row.cells.get(&column));
            let Some(key) = level.map(|level| person_key(level)) else { continue };
            let Some(level) = self.keys.iter().position(|own| *own == key) else { continue };
            let place = || format!("person {} of {}", row.person, row.file);
            let subject = match &row.subject {
                Some(name) => person_key(name),
                None if row.is_picture => {
                    pictures.insert(place());
                    continue;
                }
                None if needs_names => {
                    unnamed.insert(place());
                    continue;
                }
                None => place(),
            };
            subjects.entry(subject).or_insert_with(|| vec![Vec::new(); self.levels.len()])[level]
                .push(row);
        }
        if let Some(first) = unnamed.first() {
            warnings.push(message!(
                "{} people have no `subject`, and are not compared; the first is {first}",
                unnamed.len()
            ));
        }
        if let Some(first) = pictures.first() {
            warnings.push(message!(
                "{} faces are as still as pictures, and are not compared unless `person` picks \
                 them; the first is {first}",
                pictures.len()
            ));
        }
        subjects.into_values().collect()
    }

    /// Each pair of levels that has enough subjects, for each dimension.
    pub(super) fn compare(
        &self,
        subjects: &Subjects,
        warnings: &mut Vec<Message>,
    ) -> Vec<Comparison> {
        let mut all = Vec::new();
        for dimension in [Dimension::Arousal, Dimension::Valence] {
            let means = means_of(subjects, dimension);
            if !means.iter().flatten().any(|mean| mean.is_finite()) {
                continue;
            }
            let count = self.levels.len();
            let pairs =
                (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second]));
            let absolute = means_by(subjects, |row| {
                Some(dimension.of(row.statistics).mean? + dimension.of(row.baseline)?)
            });
            let mut own = Vec::new();
            for pair in pairs {
                let Some(mut comparison) = self.test(pair, dimension, &means, warnings) else {
                    continue;
                };
                // The baseline is 0 for everybody, and without its spread d would be far too large.
                if self.baseline.is_some_and(|level| pair.contains(&level))
                    && let Some(plain) = self.test(pair, dimension, &absolute, warnings)
                {
                    comparison.effect_size = plain.effect_size;
                }
                own.push(comparison);
            }
            let corrected = holm(&Vec::from_iter(own.iter().map(|comparison| comparison.p)));
            for (comparison, p) in own.iter_mut().zip(corrected) {
                comparison.p = p;
            }
            all.extend(own);
        }
        all
    }

    /// It is paired, unless the subjects with both levels are fewer than those with only the first, and than those
    /// with only the second.
    fn test(
        &self,
        places: [usize; 2],
        dimension: Dimension,
        means: &[Vec<f64>],
        warnings: &mut Vec<Message>,
    ) -> Option<Comparison> {
        let pairs = means.iter().map(|own| places.map(|level| own[level]));
        let (both, others): (Vec<[f64; 2]>, Vec<[f64; 2]>) =
            pairs.partition(|pair| pair.iter().all(|mean| mean.is_finite()));
        let [first, second] = [0, 1].map(|level| {
            Vec::from_iter(others.iter().map(|pair| pair[level]).filter(|mean| mean.is_finite()))
        });
        let paired = both.len() >= first.len().min(second.len()).max(2);
        let (test, subjects) = if paired {
            (TTest::paired(&both), both.len())
        } else {
            (TTest::welch(&first, &second), first.len() + second.len())
        };

        let levels = places.map(|level| self.levels[level].clone());
        let names = format!("`{}` and `{}`", levels[0], levels[1]);
        let unused = both.len() + first.len() + second.len() - subjects;
        let warning = match test {
            None => {
                Some(message!("{names} are not compared: each needs two subjects with a value"))
            }
            Some(_) if unused == 0 => None,
            Some(_) if paired => Some(message!(
                "{unused} subjects lack one of {names}, and are left out of that test"
            )),
            Some(_) => Some(message!(
                "{unused} subjects have both {names}, and are left out of the test between groups"
            )),
        };
        if let Some(warning) = warning.filter(|warning| !warnings.contains(warning)) {
            warnings.push(warning);
        }
        let test = test?;
        Some(Comparison {
            column: self.name.clone(),
            levels,
            dimension,
            means: test.means,
            difference: test.difference.estimate,
            interval: [test.difference.low, test.difference.high],
            p: test.p,
            effect_size: test.effect_size,
            subjects,
            paired,
            t: test.t,
            degrees_of_freedom: test.freedom,
        })
    }
}

/// For each subject and level, the mean of their rows' means; NaN where they have none.
pub(super) fn means_of(subjects: &Subjects, dimension: Dimension) -> Vec<Vec<f64>> {
    means_by(subjects, |row| dimension.of(row.statistics).mean)
}

fn means_by(subjects: &Subjects, value_of: impl Fn(&Row) -> Option<f64>) -> Vec<Vec<f64>> {
    let mean_of = |rows: &Vec<&Row>| {
        let means = rows.iter().filter_map(|row| value_of(row));
        avc_report::mean(&Vec::from_iter(means)).unwrap_or(f64::NAN)
    };
    subjects.iter().map(|levels| levels.iter().map(mean_of).collect()).collect()
}

pub(super) fn both_means_of(subjects: &Subjects) -> Vec<Vec<Av<f64>>> {
    let Av { arousal, valence } = Dimension::BOTH.map(|dimension| means_of(subjects, dimension));
    let joined = |(arousal, valence): (Vec<f64>, Vec<f64>)| {
        arousal.into_iter().zip(valence).map(|(arousal, valence)| Av { arousal, valence }).collect()
    };
    arousal.into_iter().zip(valence).map(joined).collect()
}
