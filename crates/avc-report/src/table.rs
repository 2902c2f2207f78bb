//! A table in the HRI-AVC paper's shape.

use std::fmt;

use avc_core::Av;
use avc_metrics::Scores;
use serde::{Deserialize, Serialize};

/// A score as reports print it.
pub fn figure(value: Option<f64>) -> String {
    value.map_or("undefined".into(), |value| format!("{value:.3}"))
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

/// A row for each person or fold, with their mean and sample deviation. Those leave undefined scores out.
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

/// `None` of no values.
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
    /// The names of the columns of [`lines`](Self::lines).
    #[doc(hidden)]
    pub const HEADER: [&str; 6] = [
        "valence_ccc",
        "valence_pcc",
        "valence_rmse",
        "arousal_ccc",
        "arousal_pcc",
        "arousal_rmse",
    ];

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

    /// The rows, then the mean and the deviation, in the order of `HEADER`.
    #[doc(hidden)]
    pub fn lines(&self) -> impl Iterator<Item = (&str, [Option<f64>; 6])> {
        self.rows()
            .chain([("mean", self.mean), ("deviation", self.deviation)])
            .map(|(name, figures)| (name, columns(figures)))
    }
}

/// In the order of the paper's tables.
pub fn columns(Av { arousal, valence }: Av<Figures>) -> [Option<f64>; 6] {
    [valence.ccc, valence.pcc, valence.rmse, arousal.ccc, arousal.pcc, arousal.rmse]
}

/// Text in aligned columns, the first to the left and the others to the right.
///
/// # Errors
/// The formatter's.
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

/// A header and a line of text for each row of figures.
pub fn as_text<'a>(
    corner: &str,
    lines: impl Iterator<Item = (&'a str, [Option<f64>; 6])>,
) -> Vec<Vec<String>> {
    let header = [corner, "valence CCC", "PCC", "RMSE", "arousal CCC", "PCC", "RMSE"];
    let mut text = vec![header.map(String::from).to_vec()];
    for (name, values) in lines {
        let mut line = vec![name.to_owned()];
        line.extend(values.map(figure));
        text.push(line);
    }
    text
}

impl fmt::Display for ScoreTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_aligned(f, &as_text("", self.lines()))
    }
}
