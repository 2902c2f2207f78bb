//! A table in the HRI-AVC paper's shape.

use std::fmt;

use avc_core::Av;
use avc_metrics::Scores;
use serde::{Deserialize, Serialize};

use crate::Lines;

/// A score as reports print it.
pub fn figure(value: Option<f64>) -> String {
    value.map_or("undefined".into(), |value| format!("{:.3}", avc_core::rounded(value, 3)))
}

/// The three scores of the paper's tables. An undefined one is `None`.
///
/// ```
/// use avc_report::{Figures, Scores};
///
/// let figures = Figures::from(Scores::of(&[1.0, 3.0], &[2.0, 2.0])?);
/// assert_eq!(figures.rmse, Some(1.0));
/// assert_eq!(figures.pcc, None);
/// # Ok::<(), avc_report::ScoreError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figures {
    /// Concordance.
    pub ccc: Option<f64>,
    /// Pearson's correlation.
    pub pcc: Option<f64>,
    /// Root mean squared error.
    pub rmse: Option<f64>,
}

impl From<Scores> for Figures {
    fn from(scores: Scores) -> Self {
        Self { ccc: scores.ccc(), pcc: scores.pcc(), rmse: scores.rmse() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Row {
    name: String,
    #[serde(flatten)]
    figures: Av<Figures>,
}

/// A row for each person or fold, with their mean and sample deviation. Both leave undefined scores out.
///
/// ```
/// use avc_report::{Av, Figures, ScoreTable};
///
/// let row = |name: &str, ccc: Option<f64>| {
///     let mut figures = Figures::default();
///     figures.ccc = ccc;
///     (name.to_owned(), Av { arousal: figures, valence: figures })
/// };
/// let table = ScoreTable::new([row("P01", Some(0.25)), row("P02", None), row("P04", Some(0.75))]);
/// assert_eq!(table.mean().arousal.ccc, Some(0.5));
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoreTable {
    rows: Vec<Row>,
    mean: Av<Figures>,
    deviation: Av<Figures>,
}

/// The arithmetic mean. `None` of no values.
pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// `sqrt(sum (value - mean)² / (n - 1))`. `None` of fewer than 2 values.
pub fn deviation(values: &[f64]) -> Option<f64> {
    if values.len() < 2 {
        return None;
    }
    let centre = mean(values)?;
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    Some((squares / (values.len() - 1) as f64).sqrt())
}

/// A statistic of each score, over the rows in which it is defined.
fn summarise(rows: &[Figures], statistic: fn(&[f64]) -> Option<f64>) -> Figures {
    let over = |score: fn(&Figures) -> Option<f64>| {
        let defined: Vec<f64> = rows.iter().filter_map(score).collect();
        statistic(&defined)
    };
    Figures { ccc: over(|row| row.ccc), pcc: over(|row| row.pcc), rmse: over(|row| row.rmse) }
}

impl ScoreTable {
    /// Summarises named rows.
    pub fn new(rows: impl IntoIterator<Item = (String, Av<Figures>)>) -> Self {
        let rows: Vec<Row> =
            rows.into_iter().map(|(name, figures)| Row { name, figures }).collect();
        let by_dimension: Av<Vec<Figures>> = rows.iter().map(|row| row.figures).collect();
        Self {
            rows,
            mean: by_dimension.as_ref().map(|figures| summarise(figures, mean)),
            deviation: by_dimension.as_ref().map(|figures| summarise(figures, deviation)),
        }
    }

    /// Each row's name and scores.
    pub fn rows(&self) -> impl Iterator<Item = (&str, Av<Figures>)> {
        self.rows.iter().map(|row| (row.name.as_str(), row.figures))
    }

    /// The mean of each column.
    pub fn mean(&self) -> Av<Figures> {
        self.mean
    }

    /// The deviation of each column, over n - 1.
    pub fn deviation(&self) -> Av<Figures> {
        self.deviation
    }

    /// The rows, then one named `mean` and one named `deviation`.
    pub fn rows_and_summary(&self) -> impl Iterator<Item = (&str, Av<Figures>)> {
        self.rows().chain([("mean", self.mean), ("deviation", self.deviation)])
    }
}

/// Text in aligned columns, the first to the left and the others to the right.
///
/// # Errors
/// If the formatter fails.
pub fn write_aligned(f: &mut fmt::Formatter<'_>, lines: &[Vec<String>]) -> fmt::Result {
    let width = |column: usize| {
        let cells = lines.iter().filter_map(|line| line.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..lines.first().map_or(0, Vec::len)).map(width).collect();
    for line in lines {
        for (column, (cell, width)) in line.iter().zip(&widths).enumerate() {
            if column == 0 {
                write!(f, "{cell:width$}")?;
            } else {
                write!(f, "  {cell:>width$}")?;
            }
        }
        writeln!(f)?;
    }
    Ok(())
}

/// A header and a line for each named row, with valence first as in the paper. `corner` heads the names.
pub fn score_lines<'a>(corner: &str, rows: impl Iterator<Item = (&'a str, Av<Figures>)>) -> Lines {
    let header = [corner, "valence CCC", "PCC", "RMSE", "arousal CCC", "PCC", "RMSE"];
    let mut lines = vec![header.map(String::from).to_vec()];
    for (name, Av { arousal, valence }) in rows {
        let mut line = vec![name.to_owned()];
        for Figures { ccc, pcc, rmse } in [valence, arousal] {
            line.extend([ccc, pcc, rmse].map(figure));
        }
        lines.push(line);
    }
    lines
}

impl fmt::Display for ScoreTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_aligned(f, &score_lines("", self.rows_and_summary()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn table_2_of_the_paper_summarises_to_its_mean_and_deviation() {
        let rows = [
            ([0.415, 0.485, 0.219], [0.351, 0.424, 0.220]),
            ([0.187, 0.45, 0.199], [-0.055, -0.113, 0.238]),
            ([0.497, 0.565, 0.080], [0.704, 0.791, 0.082]),
            ([0.204, 0.317, 0.240], [0.127, 0.164, 0.128]),
            ([0.045, 0.285, 0.135], [0.033, 0.286, 0.070]),
            ([0.583, 0.701, 0.102], [0.308, 0.659, 0.125]),
            ([0.144, 0.209, 0.073], [0.048, 0.081, 0.054]),
            ([0.201, 0.337, 0.113], [0.365, 0.676, 0.132]),
        ];
        let table = ScoreTable::new(rows.map(|(valence, arousal)| {
            let scores = Av { arousal, valence }.map(|scores| scores.map(Some));
            (String::new(), scores.map(|[ccc, pcc, rmse]| Figures { ccc, pcc, rmse }))
        }));
        let expected = [
            (table.mean().valence, [0.285, 0.418, 0.145]),
            (table.mean().arousal, [0.235, 0.371, 0.131]),
            (table.deviation().valence, [0.189, 0.162, 0.065]),
            (table.deviation().arousal, [0.247, 0.321, 0.067]),
        ];
        for (Figures { ccc, pcc, rmse }, printed) in expected {
            let found = [ccc, pcc, rmse].map(Option::unwrap);
            approx::assert_abs_diff_eq!(&found[..], &printed[..], epsilon = 1e-3);
        }
    }
}
