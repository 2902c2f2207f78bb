//! From several raters' traces to one table of labels, with a report on the raters.

mod fused_before;
mod page;
mod report;

use std::path::{Path, PathBuf};

use avc_core::{Av, Dimension};
use avc_datasets::Options;
use avc_datasets::raters::{Panel, RatedRecording, Traces};
use avc_features::{Cell, safe_file_name, write_table};
use avc_jobs::{Job, Observer, Outputs, message, set, set_to, setting, warn, write_text};
use avc_metrics::{Fusion, Ratings};
use serde::{Deserialize, Serialize};

use crate::Error;
use report::DimensionReport;
pub use report::RaterReport;

/// So many are enough to tell whether subfolders are raters.
const COMPARED_RATERS: usize = 10;

/// How a [`RaterFusion`] makes one series. See [`Fusion`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FusionMethod {
    /// The plain mean.
    #[default]
    Mean,
    /// The median.
    Median,
    /// The evaluator-weighted estimator.
    Ewe,
    /// The mean after aligning the raters to each other.
    Aligned,
}

/// What subfolders stand for. The files in them stand for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Subfolders {
    /// As in `talk1/ann.csv`.
    Recordings,
    /// As in `ann/talk1.csv`.
    Raters,
}

/// Reads raters' traces, says how they agree, and fuses them. Start from the default and set fields.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let traces = folder.path().join("valence.csv");
/// # let fused = folder.path().join("fused.csv");
/// std::fs::write(&traces, "time,ann,bo\n0,0.25,0.75\n1,0.5,1\n2,0,0\n")?;
/// let report = avc_experiments::RaterFusion::default().run(&traces, &fused, &|_| ())?;
/// assert_eq!(report.raters(), 2);
/// assert_eq!(std::fs::read_to_string(fused)?, "time,valence\n0,0.5\n1,0.75\n2,0\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RaterFusion {
    /// Of these, it uses `fps`, `dimension`, `roles` and `hold_labels`.
    #[serde(flatten)]
    pub options: Options,
    /// How the series are fused; by default, by their mean.
    pub method: Option<FusionMethod>,
    /// What the names of the input's subfolders are. By default recordings, unless the data speaks against it.
    pub subfolders: Option<Subfolders>,
    /// The raters to leave out.
    pub drop: Vec<String>,
    /// Also fuses raters who run against the others.
    pub keep_inverted: bool,
    /// The largest delay between raters that is searched, in seconds. The default is 5.
    pub max_delay: Option<f64>,
    /// An HTML page that draws the traces.
    pub report: Option<PathBuf>,
    /// Replaces files that are not this input's earlier results.
    pub overwrite: bool,
}

impl RaterFusion {
    /// `input` is a folder with a file for each rater, a table with a column for each, or a table with a `rater`
    /// column; subfolders or a `file` column tell recordings apart. `out` is one table, or a folder for a table of each
    /// recording if it exists or ends with a slash.
    ///
    /// # Errors
    /// If the input cannot be read, has a single rater or traces that share no time, or would be written over;
    /// if a setting does not suit it; or if an output cannot be written.
    pub fn run(&self, input: &Path, out: &Path, observer: Observer) -> Result<RaterReport, Error> {
        if !(0.0..=600.0).contains(&self.max_delay()) {
            return Err(Error::Unsuitable(message!(
                "{} must lie between 0 and 600 seconds",
                setting("max_delay")
            )));
        }
        self.check_apart(input, out)?;
        let mut traces = Traces::read(input, &self.options)?;
        if traces.is_reversible {
            match self.subfolders {
                Some(Subfolders::Raters) => traces.reverse(),
                Some(Subfolders::Recordings) => {}
                None => self.check_subfolders(input, &mut traces)?,
            }
        }
        for name in &self.drop {
            if !traces.drop_rater(name) {
                let known = Vec::from_iter(traces.raters()).join(", ");
                return Err(Error::Unsuitable(message!(
                    "{}: it has no rater `{name}` to drop, but {known:.300}",
                    input.display()
                )));
            }
        }
        let panel = self.panel_of_raters(input, &mut traces)?;
        let mut outputs = Outputs::new(Job::Raters, &traces.sources, self.overwrite);
        let mut tables = Vec::new();
        for (path, recordings) in tables_of(&panel, out) {
            let is_named = path == out && recordings.iter().any(|own| !own.rated.file.is_empty());
            tables.push((outputs.claim(&path, [input])?, recordings, is_named));
        }
        let page = self.report.as_ref().map(|path| outputs.claim(path, [input])).transpose()?;

        let (arousal, valence) = rayon::join(
            || self.judge(&panel, Dimension::Arousal),
            || self.judge(&panel, Dimension::Valence),
        );
        let judged = Av { arousal: arousal?, valence: valence? };
        let fused = judged.as_ref().map(|own| own.fused.as_slice());
        let dimensions = judged.as_ref().map(|own| own.report.clone());
        let report =
            RaterReport::new(self, &panel, traces.raters().len(), dimensions, traces.warnings);
        report.check_shared_time(input)?;
        for warning in report.warnings() {
            warn(observer, warning);
        }
        for (table, recordings, is_named) in tables {
            table.write(|path| write_fused(path, recordings, is_named, &panel, fused))?;
        }
        if let Some(page) = page {
            page.write(|path| write_text(path, &page::page(&report, input, &panel, fused)))?;
        }
        Ok(report)
    }

    fn max_delay(&self) -> f64 {
        self.max_delay.unwrap_or(5.0)
    }

    /// That delay in samples.
    fn max_shift(&self, panel: &Panel) -> usize {
        if panel.is_timeless { 0 } else { (self.max_delay() * panel.fps) as usize }
    }

    /// Puts the traces on one clock, without tables that were fused from the others.
    fn panel_of_raters(&self, input: &Path, traces: &mut Traces) -> Result<Panel, Error> {
        let warnings = traces.warnings.len();
        let panel = traces.panel(input, &self.options, self.max_delay())?;
        let max_shift = self.max_shift(&panel);
        let Some(name) = fused_before::find(traces, &panel, max_shift) else { return Ok(panel) };
        traces.drop_rater(name);
        traces.warnings.truncate(warnings);
        traces.warnings.push(message!(
            "{}: `{name}` was fused from the others, and is no rater",
            input.display()
        ));
        self.panel_of_raters(input, traces)
    }

    /// A table in the input's folder would be a rater the next time.
    fn check_apart(&self, input: &Path, out: &Path) -> Result<(), Error> {
        let refusal = |cause: &str| Err(Error::Unsuitable(message!("{}: {cause}", out.display())));
        let absolute = std::path::absolute(out).unwrap_or_default();
        let resolved = absolute.ancestors().find_map(|folder| folder.canonicalize().ok());
        if input.is_dir()
            && let Some(resolved) = resolved
            && let Ok(input) = input.canonicalize()
            && resolved.starts_with(input)
        {
            return refusal(
                "it lies in the folder of the raters, where it would be read as one; name a place \
                 outside",
            );
        }

        Ok(())
    }

    /// Traces of one recording agree, and those of one rater do not.
    fn check_subfolders(&self, input: &Path, traces: &mut Traces) -> Result<(), Error> {
        let warnings = traces.warnings.len();
        let as_read = self.best_correlation(input, traces);
        traces.reverse();
        let reversed = self.best_correlation(input, traces);
        traces.reverse();
        traces.warnings.truncate(warnings);
        if reversed.is_some_and(|reversed| reversed > as_read.unwrap_or(0.0) + 0.1) {
            let cause = message!(
                "files of one name agree better than those of one subfolder; if the subfolders are \
                 raters, {}, and else to `recordings`",
                set_to("subfolders", "raters")
            );
            return Err(Error::Unsuitable(message!("{}: {cause}", input.display())));
        }
        Ok(())
    }

    /// The higher of the dimensions' mean PCCs between two raters.
    fn best_correlation(&self, input: &Path, traces: &mut Traces) -> Option<f64> {
        let panel = traces.panel(input, &self.options, 0.0).ok()?;
        let correlations = panel.raters.named().map(|(_, raters)| {
            let series: Vec<Vec<f32>> =
                raters.into_iter().map(|(_, own)| own).take(COMPARED_RATERS).collect();
            Ratings::new(&series).ok()?.agreement().mean_pcc
        });
        correlations.into_iter().flatten().reduce(f64::max)
    }

    fn judge(&self, panel: &Panel, dimension: Dimension) -> Result<Judged, Error> {
        let raters = dimension.of(panel.raters.as_ref());
        let names: Vec<&str> = raters.iter().map(|(name, _)| name.as_str()).collect();
        let series: Vec<&[f32]> = raters.iter().map(|(_, own)| own.as_slice()).collect();
        if series.len() < 2 {
            return Ok(Judged { fused: series.concat(), report: None });
        }
        let ratings = Ratings::new(&series)?;
        let max_shift = self.max_shift(panel);
        let fusion = match self.method.unwrap_or_default() {
            FusionMethod::Mean => Fusion::Mean,
            FusionMethod::Median => Fusion::Median,
            FusionMethod::Ewe => Fusion::Weighted,
            FusionMethod::Aligned => Fusion::Aligned { max_shift },
        };
        let mut profiles = ratings.profiles(max_shift);
        let is_fused =
            Vec::from_iter(profiles.iter().map(|own| self.keep_inverted || !own.is_inverted));
        let places = Vec::from_iter((0..series.len()).filter(|&place| is_fused[place]));
        let used = Vec::from_iter(places.iter().map(|&place| series[place]));
        if 2 * used.len() <= series.len() {
            return Err(Error::Unsuitable(message!(
                "the raters of {dimension} run against each other, and no majority says who is \
                 right; to leave some out, {}, or to fuse them all, {}",
                set("drop"),
                set("keep_inverted")
            )));
        }
        let used_ratings = Ratings::new(&used)?;
        // The report judges the fused labels, so those who are fused are measured only against each other.
        if used.len() < series.len() {
            for (&place, profile) in places.iter().zip(used_ratings.profiles(max_shift)) {
                profiles[place] = profile;
            }
        }
        let (fused, agreement) =
            rayon::join(|| used_ratings.fuse(fusion), || used_ratings.agreement());
        Ok(Judged {
            fused: fused.into_iter().map(|value| value as f32).collect(),
            report: Some(DimensionReport::new(panel, &names, agreement, &profiles, &is_fused)),
        })
    }
}

/// One dimension's result.
struct Judged {
    /// Empty if nobody rated it.
    fused: Vec<f32>,
    /// `None` without two raters.
    report: Option<DimensionReport>,
}

fn tables_of<'a>(panel: &'a Panel, out: &Path) -> Vec<(PathBuf, &'a [RatedRecording])> {
    if !out.is_dir() && !out.to_string_lossy().ends_with(['/', '\\']) {
        return vec![(out.to_owned(), &panel.recordings)];
    }
    let own_table = |own: &'a RatedRecording| {
        let name = own.rated.name();
        let name = if name.is_empty() { "fused" } else { &name };
        (out.join(safe_file_name(name) + ".csv"), std::slice::from_ref(own))
    };
    panel.recordings.iter().map(own_table).collect()
}

fn write_fused(
    out: &Path,
    recordings: &[RatedRecording],
    is_named: bool,
    panel: &Panel,
    fused: Av<&[f32]>,
) -> Result<(), Error> {
    let dimensions: Vec<(&str, &[f32])> =
        fused.named().into_iter().filter(|(_, own)| !own.is_empty()).collect();
    let has_people = is_named && recordings.iter().any(|own| own.rated.person.is_some());
    let has_subjects = is_named && recordings.iter().all(|own| own.subject.is_some());
    let mut header = Vec::new();
    if is_named {
        header.push("file");
    }
    if has_people {
        header.push("person");
    }
    if has_subjects {
        header.push("subject");
    }
    if !panel.is_timeless {
        header.push("time");
    }
    header.extend(dimensions.iter().map(|(name, _)| name));
    let row = |recording: &RatedRecording, sample: usize| {
        let mut row: Vec<Cell> = Vec::new();
        if is_named {
            row.push(recording.rated.file.as_str().into());
        }
        if has_people {
            row.push(recording.rated.person.as_deref().into());
        }
        if has_subjects {
            row.push(recording.subject.as_deref().into());
        }
        if !panel.is_timeless {
            row.push(recording.time_of(sample, panel.fps).into());
        }
        row.extend(dimensions.iter().map(|(_, own)| Cell::from(own[sample])));
        row
    };
    let rows =
        recordings.iter().flat_map(|own| own.samples.clone().map(move |sample| row(own, sample)));
    Ok(write_table(out, &header, rows)?)
}
