use avc_core::SeededRng;

use crate::nearest::FrameIndex;
use crate::selection::Clusters;
use crate::survey::Survey;
use crate::{
    AsClip, AugmenterBuilder, Blend, BlendRecipe, Clip, Error, Granularity, Plan, Selection,
    balanced,
};

/// Checked settings, which turn clips into a [`Plan`] of blends.
#[derive(Clone, Debug, PartialEq)]
pub struct Augmenter {
    pub(crate) settings: AugmenterBuilder,
}

impl Augmenter {
    /// The paper's final method: video-based, k-means sources, similar targets, full weighted blending.
    pub fn paper(seed: u64) -> Self {
        Self { settings: AugmenterBuilder::default().seed(seed) }
    }

    /// Starts from the paper's final method.
    pub fn builder() -> AugmenterBuilder {
        AugmenterBuilder::default()
    }

    /// Plans the blends and renders them all. Pass training clips only.
    ///
    /// # Errors
    /// If fewer than two clips have a valid frame, or the clips differ in their number of features.
    pub fn run(&self, clips: &[Clip]) -> Result<Vec<Clip>, Error> {
        self.run_in_place_of(Vec::new(), clips)
    }

    /// Like [`run`](Self::run), in the memory of earlier blends, such as the last epoch's. That saves most of the
    /// time, which goes to the operating system's new pages.
    ///
    /// # Errors
    /// Those of [`run`](Self::run).
    pub fn run_in_place_of(&self, earlier: Vec<Clip>, clips: &[Clip]) -> Result<Vec<Clip>, Error> {
        let plan = self.plan(clips)?;
        let mut spare: Vec<Vec<f32>> = earlier.into_iter().filter_map(Clip::into_memory).collect();
        spare.sort_by_key(Vec::capacity);
        let render = |index: usize| {
            let size = plan.values_in(index);
            let smallest_that_fits = spare.partition_point(|memory| memory.capacity() < size);
            let memory = if smallest_that_fits < spare.len() {
                spare.remove(smallest_that_fits)
            } else {
                Vec::new()
            };
            plan.clip_in(memory, index, clips)
        };
        (0..plan.recipes().len()).map(render).collect()
    }

    /// Chooses the blends without rendering any. A clip without valid frames takes no part.
    ///
    /// # Errors
    /// If fewer than two clips have a valid frame, or the clips differ in their number of features.
    pub fn plan(&self, clips: &[impl AsClip]) -> Result<Plan, Error> {
        let settings = &self.settings;
        let survey = Survey::of(clips)?;
        // The paper takes 100 sources from 430 clips.
        let papers_share = (survey.usable.len() * 100 + 215) / 430;
        let sources = settings.sources.unwrap_or(papers_share.max(1));
        let mut plan = Plan::empty(&survey, settings, sources.saturating_mul(settings.targets));
        if settings.selection == Selection::Balanced {
            for (source, target, weight) in balanced::choose(&survey, settings, plan.shortfall()) {
                self.add(&mut plan, source, Some(target), Some(weight));
            }
            return Ok(plan);
        }

        let clusters = Clusters::of(&survey, settings);
        let sources = &clusters.rarest_first[..sources.min(survey.usable.len())];
        match (settings.selection, settings.granularity) {
            (Selection::Repeat, _) => {
                for &source in sources {
                    plan.recipes.extend(vec![BlendRecipe::copy_of(source); settings.targets]);
                }
            }
            (_, Granularity::Frame) => {
                let index = FrameIndex::new(&survey.labels);
                for &source in sources {
                    let nearest = |&label| index.nearest(label, source);
                    plan.partners
                        .insert(source, survey.labels[source].iter().map(nearest).collect());
                    for _ in 0..settings.targets {
                        self.add(&mut plan, source, None, None);
                    }
                }
            }
            (_, Granularity::Video) => {
                for &source in sources {
                    for target in clusters.targets(source, &survey, settings) {
                        self.add(&mut plan, source, Some(target), None);
                    }
                }
            }
        }
        Ok(plan)
    }

    fn add(&self, plan: &mut Plan, source: usize, target: Option<usize>, weight: Option<f32>) {
        let AugmenterBuilder { seed, blend, weights: (low, high), kept_share, .. } = self.settings;
        let mut rng = SeededRng::new(seed, "blend", plan.recipes.len() as u64);
        let weight = weight.unwrap_or(rng.uniform(low.into(), high.into()) as f32);
        let mut kept = Vec::new();
        if blend != Blend::FullWeighted {
            kept.extend(0..plan.width);
            rng.shuffle(&mut kept);
            kept.truncate((kept_share * plan.width as f32).round() as usize);
            kept.sort_unstable();
        }
        let recipe = if blend == Blend::Random {
            BlendRecipe { source, target, weight: kept_share, feature_weight: 0.0, kept }
        } else {
            BlendRecipe { source, target, weight, feature_weight: weight, kept }
        };
        plan.recipes.push(recipe);
    }
}
