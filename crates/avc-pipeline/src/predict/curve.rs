//! One person's estimates over one event, thinned so that a whole study's fit in memory.

use avc_core::Av;

const MOST_POINTS: usize = 150;

#[derive(Clone, Debug)]
pub(super) struct Curve {
    /// The seconds that each point stands for, from the event's start on.
    step: f64,
    /// NaN in a gap.
    means: Vec<Av>,
}

impl Curve {
    /// Of estimates with their rising seconds from the event's start.
    pub(super) fn of(points: &[(f64, Av)]) -> Self {
        let length = points.last().map_or(0.0, |(time, _)| *time);
        let times = Vec::from_iter(points.iter().map(|(time, _)| *time));
        let frame = avc_features::usual_rate(&times).map_or(1.0, f64::recip);
        // With two frames in a step, none is empty for the rounding of times.
        let step = (length / MOST_POINTS as f64).max(2.0 * frame);
        let place_of = |time: f64| (time / step) as usize;
        let mut means = vec![Av::NAN; if points.is_empty() { 0 } else { place_of(length) + 1 }];
        for within in points.chunk_by(|(a, _), (b, _)| place_of(*a) == place_of(*b)) {
            let (time, _) = within[0];
            means[place_of(time)] = Av::mean_of_each(within.iter().map(|(_, estimate)| *estimate));
        }
        Self { step, means }
    }

    pub(super) fn at(&self, seconds: f64) -> Av {
        self.means.get((seconds / self.step) as usize).copied().unwrap_or(Av::NAN)
    }
}
