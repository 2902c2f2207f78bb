//! The paper's choice of sources and targets.

use avc_core::SeededRng;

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

#[derive(Clone, Copy)]
struct Cluster {
    points: u64,
    /// The lowest index among the clips that have a point in it.
    leader: usize,
}

/// How common one clip's labels are.
#[derive(Clone, Copy, Default)]
struct Crowding {
    /// The size of each of its points' clusters, summed.
    cluster_sizes: u64,
    points: u64,
}

impl Clusters {
    pub(crate) fn of(survey: &Survey, settings: &AugmenterBuilder) -> Self {
        // A point is a clip's mean label or a frame's label, and its owner is that clip.
        let mut owners: Vec<usize> = Vec::new();
        let mut points: Vec<Av> = Vec::new();
        for &clip in &survey.usable {
            let labels = match settings.granularity {
                Granularity::Video => std::slice::from_ref(&survey.means[clip]),
                Granularity::Frame => &survey.labels[clip],
            };
            for &label in labels.iter().filter(|label| label.is_valid()) {
                owners.push(clip);
                points.push(label);
            }
        }
        let assigned = match settings.clustering {
            Clustering::KMeans { clusters } => kmeans(&points, clusters, settings.seed),
            Clustering::Bins { per_axis } => {
                let bins = Bins::over(&points, per_axis);
                points.iter().map(|&point| bins.cell(point)).collect()
            }
        };

        let count = assigned.iter().max().map_or(0, |last| last + 1);
        let mut clusters = vec![Cluster { points: 0, leader: usize::MAX }; count];
        for (&cluster, &clip) in assigned.iter().zip(&owners) {
            let cluster = &mut clusters[cluster];
            cluster.points += 1;
            cluster.leader = cluster.leader.min(clip);
        }
        let mut leaders: Vec<usize> = (0..survey.labels.len()).collect();
        let mut crowding = vec![Crowding::default(); leaders.len()];
        for (&cluster, &clip) in assigned.iter().zip(&owners) {
            crowding[clip].cluster_sizes += clusters[cluster].points;
            crowding[clip].points += 1;
            if settings.granularity == Granularity::Video {
                leaders[clip] = clusters[cluster].leader;
            }
        }
        let mean_size =
            |clip: usize| crowding[clip].cluster_sizes as f64 / crowding[clip].points as f64;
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
                SeededRng::new(settings.seed, "targets", source as u64).shuffle(&mut candidates);
                candidates.truncate(settings.targets);
                candidates
            }
        }
    }
}
