//! Squares what is asked of a dataset with what it records, so that each change is made exactly once.

use std::path::Path;

use avc_core::{AsClip, Av, Bag, Dimension, Samples};
use avc_features::Schema;
use avc_jobs::{Message, message, set, setting};

use crate::layouts::{Applied, Target};
use crate::{Delay, ErrorKind, Layout, Listing, Options, Problem, TURNED_AWAY};

/// What a dataset will have had once it is read, and what that takes.
pub(crate) struct Reading {
    /// Its width, names and rate are still to be found.
    pub(crate) schema: Schema,
    /// The delay that the labels are yet to get.
    pub(crate) delay: f64,
    pub(crate) warnings: Vec<Message>,
}

impl Listing {
    /// What its samples will have had, if their features are newly extracted from its videos or images.
    pub fn media_schema(&self, options: &Options) -> Schema {
        self.schema_after(&Applied::default(), options)
    }

    fn schema_after(&self, applied: &Applied, options: &Options) -> Schema {
        let mut asked = options.preparation();
        if self.has_bags() {
            asked.max_angle = asked.max_angle.or(Some(TURNED_AWAY));
        }
        let mut schema = Schema::new(0);
        schema.scale = self.scale();
        schema.extractor = self.metadata.extractor.clone().or(options.features_from.clone());
        schema.preparation = asked.after(&applied.features);
        schema.delay = if applied.delay != 0.0 || self.has_bags() {
            applied.delay
        } else {
            options.delay_seconds()
        };
        schema.rating = if self.layout == Layout::Sewa {
            options.chosen_rating().recorded()
        } else {
            applied.rating.clone()
        };
        let was_held = options.followed.as_ref().is_some_and(|followed| followed.hold_labels);
        schema.hold_labels = options.hold_labels.unwrap_or(self.metadata.hold_labels || was_held);
        schema.roles = options.roles.over(&self.metadata.roles);
        schema.only = self.lone_dimension();
        schema
    }

    /// Of the labels that it holds itself. Those in files of their own are not read yet.
    fn lone_dimension(&self) -> Option<Dimension> {
        let labels = self.entries.iter().flat_map(|entry| match &entry.target {
            Target::Bag { label, .. } => std::slice::from_ref(label),
            Target::Series(labels) => labels.values(),
            _ => &[],
        });
        Dimension::lone_among(labels.copied())
    }

    pub(crate) fn has_bags(&self) -> bool {
        self.entries.iter().any(|entry| entry.bag_label().is_some())
    }

    pub(crate) fn reading(&self, source: &Path, options: &Options) -> Result<Reading, Problem> {
        let applied = self.metadata.applied.clone().unwrap_or_default();
        self.check_settings(source, options)?;
        let schema = self.schema_after(&applied, options);
        let delay = schema.delay - applied.delay;
        Ok(Reading { schema, delay, warnings: self.warnings_of_reading(source, options) })
    }

    /// Labels of no declared range that also fit the range of the model, or of the first dataset, may be on either.
    pub(crate) fn check_scale(
        &self,
        source: &Path,
        samples: &Samples,
        options: &Options,
    ) -> Result<(), Problem> {
        let Some(followed) = &options.followed else { return Ok(()) };
        let is_declared = self.layout != Layout::Manifest || self.metadata.label_range.is_some();
        let of_clips = samples.clips().iter().flat_map(|clip| clip.as_clip().valid_labels());
        let mut labels = of_clips.chain(samples.bags().iter().map(Bag::label));
        let fits = |label: Av| {
            !label.is_valid()
                || (followed.scale.contains(label.arousal)
                    && followed.scale.contains(label.valence))
        };
        if is_declared || followed.scale == self.scale() || !labels.all(fits) {
            return Ok(());
        }
        let cause = message!(
            "it declares no label range, and its labels may be in {} or in {}; {}",
            self.scale(),
            followed.scale,
            set("label_range")
        );
        Err(Problem::new(ErrorKind::Mismatch, source, cause))
    }

    pub(crate) fn check_settings(&self, source: &Path, options: &Options) -> Result<(), Problem> {
        if let Some(cause) = self.contradiction(options) {
            return Err(Problem::new(ErrorKind::Mismatch, source, cause));
        }
        Ok(())
    }

    /// A setting of the user's own that the stored values cannot meet any more.
    fn contradiction(&self, options: &Options) -> Option<Message> {
        let Some(applied) = &self.metadata.applied else { return self.unrecorded_delay(options) };
        if applied.delay != 0.0
            && let Some(delay) = options.given_delay()
            && delay != applied.delay
        {
            return Some(message!(
                "its labels were stored with a delay of {} s, and {} asks for {} \
                 s; leave it out, or make the dataset again",
                applied.delay,
                setting("delay"),
                delay
            ));
        }
        if options.followed.is_some() {
            return None;
        }
        let asked = options.preparation();
        let result = asked.after(&applied.features);
        let refusal = |name: &str, stored: &str| {
            Some(message!(
                "its features were stored {stored}, so {} cannot take \
                 effect; leave it out, or make the dataset again",
                setting(name)
            ))
        };
        if asked.max_angle.is_some() && asked.max_angle != result.max_angle {
            let stored = format!("without the frames beyond {}°", result.max_angle?);
            return refusal("max_angle", &stored);
        }
        if asked.fill_gaps > 0 && asked.fill_gaps != result.fill_gaps {
            let stored = format!("with gaps of up to {} frames filled", result.fill_gaps);
            return refusal("fill_gaps", &stored);
        }
        if asked.clip_outliers && !result.clip_outliers {
            return refusal("clip_outliers", "standardised");
        }
        None
    }

    /// The first release stored blends with their labels delayed, and did not record by how much.
    fn unrecorded_delay(&self, options: &Options) -> Option<Message> {
        let has_blends = self.entries.iter().any(|entry| !entry.origin.parents().is_empty());
        // A job that finds the delay itself reads with one of 0.
        let may_delay = options.given_delay().is_some() || options.delay_seconds() != 0.0;
        (has_blends && may_delay).then(|| {
            message!(
                "its blends do not record whether their labels are delayed already, so {} may delay \
                 them twice; blend again, or end its dataset.toml with the lines `[applied]` and \
                 `delay = SECONDS`, which is the delay that they were made with, or 0",
                setting("delay")
            )
        })
    }

    fn warnings_of_reading(&self, source: &Path, options: &Options) -> Vec<Message> {
        let mut warnings = Vec::new();
        if self.has_bags() && options.given_delay().is_some_and(|seconds| seconds != 0.0) {
            warnings.push(message!(
                "a bag has one label in all, so {} has no effect",
                setting("delay")
            ));
        }
        if let Some(stored) = self.metadata.applied.as_ref().map(|applied| &applied.features)
            && let Some(limit) = stored.max_angle
            && options.preparation().fill_gaps > stored.fill_gaps
        {
            warnings.push(message!(
                "its frames beyond {limit}° were stored as gaps, so {} fills none; to fill the \
                 others, set it when you extract",
                setting("fill_gaps")
            ));
        }
        if options.delay == Some(Delay::Auto) {
            warnings.push(message!(
                "{} finds a delay only for training; a model's recorded one is still used",
                setting("delay")
            ));
        }

        warnings.into_iter().map(|warning| message!("{}: {warning}", source.display())).collect()
    }
}
