//! What is said of the raters.

use std::fmt;
use std::path::Path;

use avc_core::Av;
use avc_datasets::raters::Panel;
use avc_jobs::{Message, message, set};
use avc_metrics::{Agreement, RaterProfile};
use avc_report::{Lines, figure, mean, write_aligned};
use serde::Serialize;

use super::{FusionMethod, RaterFusion};
use crate::Error;

/// Below this Krippendorff's alpha, the raters have too little in common for their mean to be trusted.
const POOR_ALPHA: f64 = 0.2;

#[derive(Clone, Debug, Serialize)]
struct Rater {
    name: String,
    /// The share of all samples that they rated.
    rated: f64,
    /// Seconds after the others.
    delay: Option<f64>,
    offset: Option<f64>,
    /// Their CCC with the mean of the others.
    ccc: Option<f64>,
    pcc: Option<f64>,
    flags: Vec<&'static str>,
    /// Whether they are in the fused labels, the agreement and the ceiling.
    fused: bool,
}

/// How well one rater predicts the mean of the others, on average.
#[derive(Clone, Copy, Debug, Serialize)]
struct Ceiling {
    ccc: Option<f64>,
    pcc: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct DimensionReport {
    ceiling: Ceiling,
    agreement: Agreement,
    by_rater: Vec<Rater>,
}

impl DimensionReport {
    pub(super) fn new(
        panel: &Panel,
        names: &[&str],
        agreement: Agreement,
        profiles: &[RaterProfile],
        is_fused: &[bool],
    ) -> Self {
        let samples: usize = panel.recordings.iter().map(|own| own.samples.len()).sum();
        let rater = |place: usize| {
            let own = &profiles[place];
            let mut flags = Vec::new();
            if own.is_flat {
                flags.push("flat");
            }
            if own.is_inverted {
                flags.push("inverted");
            }
            if own.is_far_off {
                flags.push("far off");
            }
            Rater {
                name: names[place].to_owned(),
                rated: own.rated as f64 / samples as f64,
                delay: own.delay.filter(|_| !panel.is_timeless).map(|delay| delay / panel.fps),
                offset: own.offset,
                ccc: own.against_others.ccc(),
                pcc: own.against_others.pcc(),
                flags,
                fused: is_fused[place],
            }
        };
        let by_rater: Vec<Rater> = (0..names.len()).map(rater).collect();
        let mean_of = |score: fn(&Rater) -> Option<f64>| {
            mean(&Vec::from_iter(by_rater.iter().filter(|rater| rater.fused).filter_map(score)))
        };
        let ceiling = Ceiling { ccc: mean_of(|own| own.ccc), pcc: mean_of(|own| own.pcc) };
        Self { ceiling, agreement, by_rater }
    }

    fn warnings(&self, dimension: &str, method: FusionMethod) -> Vec<Message> {
        let mut warnings = Vec::new();
        for Rater { name, flags, offset, fused, .. } in &self.by_rater {
            if offset.is_none() {
                warnings.push(message!(
                    "the {dimension} of `{name}` shares no time with any other rater's"
                ));
            }
            if !flags.is_empty() {
                let fate = if !fused {
                    message!("is not fused; to use it, {}", set("keep_inverted"))
                } else if flags.contains(&"inverted") && method == FusionMethod::Ewe {
                    "has no weight in this method".into()
                } else {
                    message!("is still used; to leave a rater out, {}", set("drop"))
                };
                warnings.push(message!(
                    "the {dimension} of `{name}` is {}, and {fate}",
                    flags.join(" and ")
                ));
            }
        }
        if self.agreement.complete_moments < 2 {
            warnings.push(message!(
                "no stretch has everybody's {dimension}, so its ICCs are undefined; \
                 Krippendorff's alpha needs none"
            ));
        }
        if let Some(alpha) = self.agreement.krippendorff_alpha
            && alpha < POOR_ALPHA
        {
            warnings.push(message!(
                "the raters hardly agree on {dimension}: Krippendorff's alpha is {alpha:.2}"
            ));
        }
        warnings
    }

    /// How far the fused labels can be trusted, by Koo and Li's (2016) bands for the ICC.
    fn verdict(&self, dimension: &str) -> String {
        let Agreement { icc_2_k, krippendorff_alpha, .. } = self.agreement;
        let Some((name, value)) = icc_2_k
            .map(|icc| ("ICC(2,k)", icc))
            .or(krippendorff_alpha.map(|alpha| ("Krippendorff's alpha", alpha)))
        else {
            return format!("The raters' agreement on {dimension} cannot be measured.");
        };
        let (grade, advice) = match value {
            0.9.. => ("excellent", "can be trusted"),
            0.75.. => ("good", "can be trusted"),
            0.5.. => ("moderate", "is noisy, and more raters would help"),
            _ => ("poor", "should not be trusted"),
        };
        let mut verdict = format!(
            "The reliability of the raters' {dimension} is {grade} ({name} {value:.2}), so their mean {advice}."
        );
        for rater in self.by_rater.iter().filter(|rater| !rater.flags.is_empty()) {
            let fate =
                if rater.fused { "" } else { ", and is in neither that figure nor the mean" };
            verdict += &format!(" {} is {}{fate}.", rater.name, rater.flags.join(" and "));
        }
        verdict
    }

    fn sections(&self, dimension: &str) -> [(String, Lines); 2] {
        let Self { ceiling, agreement, by_rater } = self;
        let figures = [
            ("mean CCC of two raters", agreement.mean_ccc),
            ("mean PCC of two raters", agreement.mean_pcc),
            ("ICC(2,1), one rater", agreement.icc_2_1),
            ("ICC(2,k), their mean", agreement.icc_2_k),
            ("ICC(3,k), without offsets", agreement.icc_3_k),
            ("Cronbach's alpha", agreement.cronbach_alpha),
            ("Krippendorff's alpha", agreement.krippendorff_alpha),
            ("ceiling: CCC of one rater with the rest", ceiling.ccc),
            ("ceiling: PCC of one rater with the rest", ceiling.pcc),
        ];
        let mut overall = vec![vec!["measure".to_owned(), "value".to_owned()]];
        overall.extend(figures.map(|(name, value)| vec![name.to_owned(), figure(value)]));
        overall.push(vec![
            "samples that all rated, for the ICCs".into(),
            agreement.complete_moments.to_string(),
        ]);

        let header = ["rater", "rated", "delay (s)", "offset", "CCC", "PCC", "flags"];
        let mut raters = vec![header.map(String::from).to_vec()];
        for rater in by_rater {
            let delay = match rater.delay {
                Some(delay) => format!("{delay:+.2}"),
                None => figure(None),
            };
            raters.push(vec![
                rater.name.clone(),
                format!("{:.0}%", 100.0 * rater.rated),
                delay,
                figure(rater.offset),
                figure(rater.ccc),
                figure(rater.pcc),
                rater.flags.join(", "),
            ]);
        }
        [
            (format!("Agreement on {dimension}"), overall),
            (format!("Each rater's {dimension} against the others'"), raters),
        ]
    }
}

/// What a [`RaterFusion`] found. Print it, or serialise it.
#[derive(Clone, Debug, Serialize)]
pub struct RaterReport {
    raters: usize,
    recordings: usize,
    /// `None` if each recording or picture has one rating in all.
    fps: Option<f64>,
    method: FusionMethod,
    dropped: Vec<String>,
    #[serde(flatten)]
    dimensions: Av<Option<DimensionReport>>,
    warnings: Vec<Message>,
}

impl RaterReport {
    pub(super) fn new(
        fusion: &RaterFusion,
        panel: &Panel,
        raters: usize,
        dimensions: Av<Option<DimensionReport>>,
        mut warnings: Vec<Message>,
    ) -> Self {
        for (name, own) in dimensions.as_ref().named() {
            if let Some(own) = own {
                warnings.extend(own.warnings(name, fusion.method.unwrap_or_default()));
            }
        }
        Self {
            raters,
            recordings: panel.recordings.len(),
            fps: (!panel.is_timeless).then_some(panel.fps),
            method: fusion.method.unwrap_or_default(),
            dropped: fusion.drop.clone(),
            dimensions,
            warnings,
        }
    }

    /// The number of raters, without those who were dropped.
    pub fn raters(&self) -> usize {
        self.raters
    }

    /// What was concluded of the files, and which raters stand out.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Rows may interleave and still have no moment in common.
    pub(super) fn check_shared_time(&self, input: &Path) -> Result<(), Error> {
        let Av { arousal, valence } = &self.dimensions;
        for dimension in arousal.iter().chain(valence) {
            if dimension.by_rater.iter().any(|rater| rater.offset.is_some()) {
                return Ok(());
            }
        }
        let cause = message!(
            "the traces share no time; if an empty cell means that the value did not change, {}",
            set("hold_labels")
        );
        Err(Error::Unsuitable(message!("{}: {cause}", input.display())))
    }

    pub(super) fn verdict(&self) -> String {
        let dimensions = self.dimensions.as_ref().named().into_iter();
        Vec::from_iter(dimensions.filter_map(|(name, own)| Some(own.as_ref()?.verdict(name))))
            .join(" ")
    }

    pub(super) fn headline(&self) -> String {
        let method = match self.method {
            FusionMethod::Mean => "their mean",
            FusionMethod::Median => "their median",
            FusionMethod::Ewe => "the evaluator-weighted estimator",
            FusionMethod::Aligned => "their mean after aligning them",
        };
        let recordings = if self.recordings > 1 {
            format!(" of {} recordings", self.recordings)
        } else {
            String::new()
        };
        let dropped = if self.dropped.is_empty() {
            String::new()
        } else {
            format!(", without {}", self.dropped.join(", "))
        };
        let Some(fps) = self.fps else {
            return format!(
                "{} raters of {} files{dropped}, fused by {method}.",
                self.raters, self.recordings
            );
        };
        format!(
            "{} raters{recordings}{dropped}, fused by {method} at {fps} samples a second. The delay \
             that they share is still in the labels.",
            self.raters
        )
    }

    pub(super) fn sections(&self) -> Vec<(String, Lines)> {
        let mut sections = Vec::new();
        for (name, report) in self.dimensions.as_ref().named() {
            if let Some(report) = report {
                sections.extend(report.sections(name));
            }
        }
        sections
    }
}

impl fmt::Display for RaterReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.headline(), self.verdict())?;
        for (title, lines) in self.sections() {
            writeln!(f, "\n{title}")?;
            write_aligned(f, &lines)?;
        }
        Ok(())
    }
}
