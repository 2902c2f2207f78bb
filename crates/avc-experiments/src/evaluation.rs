use std::collections::BTreeSet;
use std::path::Path;

use avc_core::{AsClip, Av, Origin, Part, Samples};
use avc_datasets::{Dataset, Labels};
use avc_features::{safe_file_name, write_table};
use avc_metrics::{Accumulator, Bootstrap, Grouped, Metric, Pooling};
use avc_models::{Model, Prediction};
use rayon::prelude::*;

use crate::recipe::suited;
use crate::scorecard::{Axis, Rival};
use crate::{Error, Event, Observer, Scorecard};

/// One clip's frames, or one bag's single pair.
#[derive(Clone, Debug)]
pub(crate) struct Scored {
    pub(crate) origin: Origin,
    pub(crate) truth: Vec<Av>,
    pub(crate) predicted: Vec<Av>,
    pub(crate) attention: Vec<f32>,
}

impl Scored {
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Av, Av)> {
        self.truth.iter().copied().zip(self.predicted.iter().copied())
    }
}

/// True and predicted labels side by side, on the true labels' scale.
#[derive(Clone, Debug)]
pub struct Evaluation {
    pub(crate) items: Vec<Scored>,
    pub(crate) has_bags: bool,
    pub(crate) fps: Option<f64>,
}

pub(crate) fn check_fits(model: &Model, data: &Dataset) -> Result<(), Error> {
    let conflict = model.schema().conflict(data.schema());
    conflict.map_or(Ok(()), |conflict| {
        Err(Error::Unsuitable(format!("the data does not suit the model: it has {conflict}")))
    })
}

/// A frame counts only if both its pairs are whole.
pub(crate) fn accumulate(pairs: impl Iterator<Item = (Av, Av)>) -> Av<Accumulator> {
    let whole = pairs.map(|(truth, predicted)| {
        if truth.is_valid() && predicted.is_valid() {
            truth.zip(predicted)
        } else {
            Av::NAN.zip(Av::NAN)
        }
    });
    whole.collect::<Av<Vec<_>>>().map(|pairs| {
        let mut sums = Accumulator::new().skip_nan();
        // Only infinity is an error, and it has just become NaN.
        _ = sums.add_pairs(pairs);
        sums
    })
}

impl Evaluation {
    /// Predicts every clip or bag. An aggregator gets clips as bags of its window.
    pub fn of(model: &Model, data: &Dataset) -> Result<Self, Error> {
        check_fits(model, data)?;
        let (data, fps, scale) =
            (suited(model.network(), data.clone()), data.schema().fps, data.schema().scale);
        let scored = |origin: &Origin, truth, predicted: Vec<Av>, attention| {
            let predicted = predicted
                .into_iter()
                .map(|label| label.map(|value| model.schema().scale.convert(value, scale)))
                .collect();
            Scored { origin: origin.clone(), truth, predicted, attention }
        };
        let items: Result<_, avc_models::Error> = match data.samples() {
            Samples::Clips(clips) => clips
                .par_iter()
                .map(|clip| {
                    let Prediction { frames, attention, .. } =
                        model.predict_at(clip.features(), fps)?;
                    Ok(scored(
                        clip.origin(),
                        clip.as_clip().valid_labels().collect(),
                        frames,
                        attention,
                    ))
                })
                .collect(),
            Samples::Bags(bags) => bags
                .par_iter()
                .map(|bag| {
                    let prediction = model.predict_bag(bag.features())?;
                    Ok(scored(
                        bag.origin(),
                        vec![bag.label()],
                        vec![prediction.overall()],
                        prediction.attention,
                    ))
                })
                .collect(),
        };
        Ok(Self { items: items?, has_bags: matches!(data.samples(), Samples::Bags(_)), fps })
    }

    /// Predicts one part, by the dataset's `split` column or else by the model's record, or all for
    /// `None`. It never draws a split, and warns of people whom the model trained on.
    pub fn of_part(
        model: &Model,
        data: &Dataset,
        part: Option<Part>,
        observer: Observer,
    ) -> Result<Self, Error> {
        let has_column =
            data.samples().origins().any(|origin| data.declared_part(origin).is_some());
        let part_of = |origin: &Origin| {
            if has_column {
                data.declared_part(origin).or_else(|| model.split().part_of(origin))
            } else {
                model.split().part_of(origin)
            }
        };
        let evaluation =
            Self::of(model, &data.filter(|origin| part.is_none() || part_of(origin) == part))?;
        if evaluation.items.is_empty() {
            return Err(Error::Unsuitable(match part {
                Some(part) => format!(
                    "the {part} split is empty: neither the dataset's `split` column nor the model's record puts any of its samples there. Without --split, all are scored"
                ),
                None => format!(
                    "the clips are shorter than the model's bags of {} frames, so there is nothing to score; give each one label, as a bag, or use `avc predict`",
                    model.network().window.unwrap_or(crate::recipe::BAG_FRAMES)
                ),
            }));
        }
        let known: BTreeSet<&str> = evaluation
            .items
            .iter()
            .map(|item| item.origin.subject())
            .filter(|subject| model.trained_on(subject))
            .collect();
        if !known.is_empty() {
            observer(Event::Warning(&format!(
                "the model trained on {}, so these scores are not for new people",
                Vec::from_iter(known).join(", ")
            )));
        }
        Ok(evaluation)
    }

    /// The scores over all frames or bags joined.
    pub fn scorecard(&self) -> Scorecard {
        self.pooled(Pooling::Joined)
    }

    /// The scores, pooled as asked.
    pub fn pooled(&self, pooling: Pooling) -> Scorecard {
        let groups = self.grouped();
        let axes = groups.as_ref().map(|groups| Axis {
            scores: groups.scores(pooling),
            ccc_interval: None,
            against: None,
        });
        let mean_ccc = axes
            .arousal
            .scores
            .ccc()
            .zip(axes.valence.scores.ccc())
            .map(|(arousal, valence)| (arousal + valence) / 2.0);
        Scorecard {
            pooling,
            n: axes.arousal.scores.n(),
            subjects: groups.arousal.subjects(),
            mean_ccc,
            has_signs: self.pairs().any(|(truth, _)| truth.arousal.min(truth.valence) < 0.0),
            axes,
        }
    }

    /// The scores with 95% intervals of the CCC, from a bootstrap over subjects, if there are several.
    /// With `against`, other predictions of the same labels, both are scored on the frames that
    /// both have, and compared.
    pub fn with_intervals(
        &self,
        pooling: Pooling,
        against: Option<&Self>,
        seed: u64,
    ) -> Result<Scorecard, Error> {
        let ids = |evaluation: &Self| {
            evaluation
                .items
                .iter()
                .map(|item| (item.origin.id().to_owned(), item.truth.len()))
                .collect::<Vec<_>>()
        };
        if against.is_some_and(|other| ids(other) != ids(self)) {
            return Err(Error::Unsuitable(
                "the two sets of predictions are not for the same files; give both a file for each"
                    .into(),
            ));
        }
        let (own, other) = (
            against.map_or_else(|| self.clone(), |other| self.where_valid(other)),
            against.map(|other| other.where_valid(self).grouped()),
        );
        let (mut card, groups, bootstrap) =
            (own.pooled(pooling), own.grouped(), Bootstrap::new(seed).pooling(pooling));
        let others = other.map_or_else(Av::default, |other| other.map(Some));
        card.axes = card.axes.zip(groups.zip(others)).try_map(
            |(Axis { scores, .. }, (groups, other))| {
                let rival = |other: Grouped| {
                    let theirs = other.scores(pooling);
                    let ccc_difference =
                        scores.ccc().zip(theirs.ccc()).map(|(own, theirs)| own - theirs);
                    bootstrap.compare(&groups, &other, Metric::Ccc).map(|comparison| Rival {
                        scores: theirs,
                        ccc_difference,
                        comparison,
                    })
                };
                Ok::<_, Error>(Axis {
                    scores,
                    ccc_interval: bootstrap.interval(&groups, Metric::Ccc)?,
                    against: other.map(rival).transpose()?,
                })
            },
        )?;
        Ok(card)
    }

    /// Writes a label file for each clip, named by its id; or `predictions.csv`, with a row for each bag.
    /// Refuses to replace label files in a folder that it has not written before.
    pub fn write_predictions(&self, folder: &Path) -> Result<(), Error> {
        let mark = folder.join(".predictions");
        let file = |item: &Scored| folder.join(safe_file_name(item.origin.id()) + ".csv");
        if let Some(taken) = self
            .items
            .iter()
            .map(file)
            .find(|file| !self.has_bags && file.exists() && !mark.exists())
        {
            return Err(Error::Unsuitable(format!(
                "{}: it may hold true labels; name another folder for the predictions",
                taken.display()
            )));
        }
        crate::folder::write_text(&mark, "")?;
        if self.has_bags {
            let row = |item: &Scored| {
                let values = item
                    .predicted
                    .iter()
                    .chain(&item.truth)
                    .flat_map(|label| [label.arousal.into(), label.valence.into()]);
                [item.origin.id().into(), item.origin.subject().into()]
                    .into_iter()
                    .chain(values)
                    .collect()
            };
            let header = ["id", "subject", "arousal", "valence", "true_arousal", "true_valence"];
            return Ok(write_table(
                &folder.join("predictions.csv"),
                &header,
                self.items.iter().map(row),
            )?);
        }
        for item in &self.items {
            let times = self
                .fps
                .map(|fps| (0..item.predicted.len()).map(|frame| frame as f64 / fps).collect());
            Labels::named(folder, item.predicted.clone(), times).write(&file(item))?;
        }
        Ok(())
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Av, Av)> {
        self.items
            .iter()
            .flat_map(Scored::pairs)
            .filter(|(truth, predicted)| truth.is_valid() && predicted.is_valid())
    }

    fn grouped(&self) -> Av<Grouped> {
        let mut groups = Av { arousal: Grouped::new(), valence: Grouped::new() };
        for item in &self.items {
            let sums = accumulate(item.pairs());
            groups.arousal.push(item.origin.subject(), sums.arousal);
            groups.valence.push(item.origin.subject(), sums.valence);
        }
        groups
    }

    fn where_valid(&self, other: &Self) -> Self {
        let mut shared = self.clone();
        for (item, other) in shared.items.iter_mut().zip(&other.items) {
            item.predicted
                .iter_mut()
                .zip(&other.predicted)
                .filter(|(_, other)| !other.is_valid())
                .for_each(|(own, _)| *own = Av::NAN);
        }
        shared
    }
}
