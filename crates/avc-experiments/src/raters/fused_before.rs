//! Finding, among the raters, a table that an earlier run fused from the others. It may have any name.

use avc_datasets::raters::{Panel, Traces};
use avc_features::Table;
use avc_metrics::{Fusion, Ratings, Scores};

/// All the columns that a fused table may have.
const OUR_COLUMNS: [&str; 6] = ["file", "person", "subject", "time", "arousal", "valence"];
/// No person comes this much nearer to the others' consensus than the nearest of them does.
const NEARER: f64 = 0.03;
/// Among so few, it is also found if one rater was dropped from it, or came later.
const FEW_RATERS: usize = 12;

/// Its name as a rater.
pub(super) fn find<'a>(traces: &Traces, panel: &'a Panel, max_shift: usize) -> Option<&'a str> {
    let has_our_columns = |name: &str| {
        let table = traces.source_of(name).and_then(|path| Table::read(path, &OUR_COLUMNS).ok());
        table.is_some_and(|table| {
            table.names().iter().all(|column| OUR_COLUMNS.contains(&column.as_str()))
        })
    };
    for (_, raters) in panel.raters.as_ref().named() {
        let series: Vec<&[f32]> = raters.iter().map(|(_, own)| own.as_slice()).collect();
        let Some(suspect) = nearest_to_the_mean(&series) else { continue };
        let (name, own) = &raters[suspect];
        let others = without(&series, suspect);
        if has_our_columns(name) && is_fused_from(own, &others, max_shift) {
            return Some(name);
        }
    }
    None
}

fn nearest_to_the_mean(series: &[&[f32]]) -> Option<usize> {
    let mean = fused(series, Fusion::Mean)?;
    let distances = series.iter().map(|own| distance(own, &mean)).enumerate();
    distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(rater, _)| rater)
}

fn is_fused_from(own: &[f32], others: &[&[f32]], max_shift: usize) -> bool {
    // Raters who differ only in level or range have a mean that any of them could be.
    let is_alike =
        |other: &&[f32]| scores(own, other).and_then(|scores| scores.pcc()) > Some(0.9999);
    if others.iter().all(is_alike) {
        return false;
    }
    let mut groups = vec![others.to_vec()];
    if others.len() <= FEW_RATERS {
        groups.extend((0..others.len()).map(|rater| without(others, rater)));
    }
    let mut methods = vec![Fusion::Mean, Fusion::Median, Fusion::Weighted];
    // Of three who differ only in their delay, the middle one is the other two aligned.
    if others.len() > 2 {
        methods.push(Fusion::Aligned { max_shift });
    }
    let gives_it = |group: &[&[f32]], method: Fusion| {
        let Some(fused) = fused(group, method) else { return false };
        // Another copy of the table is no measure of how near a person comes.
        let distances = group.iter().map(|other| distance(other, &fused));
        let nearest = distances.filter(|&distance| distance > 1e-5).reduce(f64::min);
        nearest
            .is_some_and(|nearest| nearest.is_finite() && distance(own, &fused) < NEARER * nearest)
    };
    groups
        .iter()
        .any(|group| group.len() > 1 && methods.iter().any(|&method| gives_it(group, method)))
}

fn without<'a>(series: &[&'a [f32]], rater: usize) -> Vec<&'a [f32]> {
    [&series[..rater], &series[rater + 1..]].concat()
}

fn fused(series: &[&[f32]], method: Fusion) -> Option<Vec<f32>> {
    Some(Ratings::new(series).ok()?.fuse(method).into_iter().map(|value| value as f32).collect())
}

fn distance(first: &[f32], second: &[f32]) -> f64 {
    scores(first, second).and_then(|scores| scores.rmse()).unwrap_or(f64::INFINITY)
}

/// Over the moments at which both have a value.
fn scores(first: &[f32], second: &[f32]) -> Option<Scores> {
    let shared = first.iter().zip(second).filter(|(a, b)| !a.is_nan() && !b.is_nan());
    let (first, second): (Vec<f32>, Vec<f32>) = shared.unzip();
    Scores::of(&first, &second).ok()
}
