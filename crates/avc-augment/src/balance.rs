use std::fmt;

use crate::bins::Bins;
use crate::{AsClip, Av, Error, Plan};

/// How many clips have their mean label in each cell of a square grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    per_axis: usize,
    counts: Vec<usize>,
}

impl Histogram {
    /// The clips in one cell. Bins count from 0 at the low end; there are none outside the grid.
    pub fn count(&self, bin: Av<usize>) -> usize {
        let inside = bin.arousal.max(bin.valence) < self.per_axis;
        if inside { self.counts[bin.arousal * self.per_axis + bin.valence] } else { 0 }
    }

    /// The normalised entropy `-sum p ln p / ln cells`, where `p` is a cell's share of the clips: 0 with
    /// all clips in one cell, 1 with as many in each.
    pub fn entropy(&self) -> f64 {
        let total = self.counts.iter().sum::<usize>() as f64;
        let cells = self.counts.len() as f64;
        let mut entropy = 0.0;
        for &count in &self.counts {
            let share = count as f64 / total;
            if share > 0.0 && share < 1.0 {
                entropy -= share * share.log(cells);
            }
        }
        entropy
    }
}

/// The label space before and after a plan's blends are added. The grid spans the clips' observed
/// mean labels, with the bins of [`Clustering::Bins`](crate::Clustering::Bins), or 4 x 4.
///
/// ```
/// use avc_augment::{Augmenter, Av, Clip, Origin, Selection, ndarray::Array2};
///
/// // Three calm clips and an excited one.
/// let mut clips = Vec::new();
/// for (id, value) in [("a", 0.0), ("b", 0.0), ("c", 0.0), ("d", 1.0f32)] {
///     let labels = Av { arousal: vec![value; 5], valence: vec![value; 5] };
///     clips.push(Clip::new(Origin::new(id, "p1"), Array2::from_elem((5, 2), value), labels)?);
/// }
/// let repeat = Augmenter::builder().selection(Selection::Repeat).sources(1).targets(2).build()?;
/// let balance = repeat.plan(&clips)?.balance(&clips)?;
///
/// let excited = Av { arousal: 3, valence: 3 };
/// assert_eq!(balance.before().count(excited), 1);
/// assert_eq!(balance.after().count(excited), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Balance {
    bins: Bins,
    originals: Vec<Av>,
    blends: Vec<Av>,
}

impl Plan {
    /// Measures what the blends do for the labels' balance. It renders one blend at a time.
    ///
    /// # Errors
    /// If the plan was made for other clips.
    pub fn balance(&self, clips: &[impl AsClip]) -> Result<Balance, Error> {
        let originals: Vec<Av> =
            clips.iter().filter_map(|clip| Av::mean(clip.as_clip().valid_labels())).collect();
        let mut blends = Vec::new();
        for index in 0..self.recipes.len() {
            let Av { arousal, valence } = self.render(index, clips)?.labels;
            let labels =
                arousal.into_iter().zip(valence).map(|(arousal, valence)| Av { arousal, valence });
            if let Some(mean) = Av::mean(labels) {
                blends.push(mean);
            }
        }
        let bins = Bins::over(&originals, self.cells_per_axis.clamp(1, 64));
        Ok(Balance { bins, originals, blends })
    }
}

impl Balance {
    /// The clips alone.
    pub fn before(&self) -> Histogram {
        Histogram { per_axis: self.bins.per_axis, counts: self.bins.counts(&self.originals) }
    }

    /// The clips and their blends.
    pub fn after(&self) -> Histogram {
        let counts = self.bins.counts(&[&self.originals[..], &self.blends].concat());
        Histogram { per_axis: self.bins.per_axis, counts }
    }

    /// The mean label of each clip that has one.
    pub fn originals(&self) -> &[Av] {
        &self.originals
    }

    /// The mean label of each blend.
    pub fn blends(&self) -> &[Av] {
        &self.blends
    }
}

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before = self.before();
        let after = self.after();
        let bins = self.bins.per_axis;
        let lower_edge =
            |(low, high): (f32, f32), bin: usize| low + (high - low) * bin as f32 / bins as f32;
        writeln!(f, "Clips in each cell, before -> after; a cell is named by its lower edges")?;
        write!(f, "arousal \\ valence")?;
        for valence in 0..bins {
            write!(f, "{:>13.2}", lower_edge(self.bins.range.valence, valence))?;
        }
        for arousal in (0..bins).rev() {
            write!(f, "\n{:>17.2}", lower_edge(self.bins.range.arousal, arousal))?;
            for valence in 0..bins {
                let cell = Av { arousal, valence };
                let counts = format!("{} -> {}", before.count(cell), after.count(cell));
                write!(f, "{counts:>13}")?;
            }
        }
        let clips = self.originals.len();
        let blends = self.blends.len();
        write!(
            f,
            "\n{clips} clips, {blends} blends; normalised entropy {:.3} -> {:.3}",
            before.entropy(),
            after.entropy()
        )
    }
}
