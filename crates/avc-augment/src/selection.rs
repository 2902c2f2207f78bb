//! The paper's choice of sources and targets.

use avc_core::Stream;

use crate::bins::Bins;
use crate::kmeans::kmeans;
use crate::survey::Survey;
use crate::{AugmenterBuilder, Av, Clustering, Granularity, Target};

pub(crate) struct Clusters {
    /// The usable clips, in the order in which they become sources.
    pub(crate) rarest_first: Vec<usize>,
    /// For each clip, the lowest index in its cluster. Frame-based clustering puts each on its own.
    leaders: Vec<usize>,
}

impl Clusters {
    pub(crate) fn of(survey: &Survey, settings: &AugmenterBuilder) -> Self {
        let points_of = |&clip: &usize| {
            let labels = match settings.granularity {
                Granularity::Video => std::slice::from_ref(&survey.means[clip]),
                Granularity::Frame => &survey.labels[clip],
            };
            labels.iter().filter(|label| label.is_valid()).map(move |&label| (clip, label))
        };
        let (owners, points): (Vec<usize>, Vec<Av>) =
            survey.usable.iter().flat_map(points_of).unzip();
        let assigned = match settings.clustering {
            Clustering::KMeans { clusters } => kmeans(&points, clusters, settings.seed),
            Clustering::Bins { per_axis } => {
                let bins = Bins::over(&points, per_axis);
                points.iter().map(|&point| bins.cell(point)).collect()
            }
        };

        let mut clusters =
            vec![(0u64, usize::MAX); assigned.iter().max().map_or(0, |last| last + 1)];
        for (&cluster, &clip) in assigned.iter().zip(&owners) {
            clusters[cluster] = (clusters[cluster].0 + 1, clusters[cluster].1.min(clip));
        }
        let mut leaders: Vec<usize> = (0..survey.labels.len()).collect();
        let mut crowding = vec![(0u64, 0u64); leaders.len()];
        for (&cluster, &clip) in assigned.iter().zip(&owners) {
            crowding[clip] = (crowding[clip].0 + clusters[cluster].0, crowding[clip].1 + 1);
            if settings.granularity == Granularity::Video {
                leaders[clip] = clusters[cluster].1;
            }
        }
        let mean_size = |clip: usize| crowding[clip].0 as f64 / crowding[clip].1 as f64;
        let mut rarest_first = survey.usable.clone();
        rarest_first.sort_by(|&a, &b| {
            mean_size(a).total_cmp(&mean_size(b)).then(leaders[a].cmp(&leaders[b]))
        });
        Self { rarest_first, leaders }
    }

    /// Fewer than asked for, if there are no more. A clip that would leave the blend without a
    /// valid frame is no target.
    pub(crate) fn targets(
        &self,
        source: usize,
        survey: &Survey,
        settings: &AugmenterBuilder,
    ) -> Vec<usize> {
        let anywhere = matches!(settings.target, Target::Random | Target::Similar);
        let is_candidate = |clip: usize| {
            clip != source
                && (anywhere || self.leaders[clip] == self.leaders[source])
                && survey.overlap(source, clip, settings.lengths)
        };
        match settings.target {
            Target::Similar | Target::SimilarInCluster => {
                survey.similarity.most_similar(source, settings.targets, &is_candidate)
            }
            Target::Random | Target::Near => {
                let mut candidates: Vec<_> =
                    survey.usable.iter().copied().filter(|&clip| is_candidate(clip)).collect();
                Stream::new(settings.seed, "targets", source as u64).shuffle(&mut candidates);
                candidates.truncate(settings.targets);
                candidates
            }
        }
    }
}
