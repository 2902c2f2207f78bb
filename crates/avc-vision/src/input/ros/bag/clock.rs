//! Each image's time, from two clocks that may both be set while a bag is recorded.

const SECOND: f64 = 1e9;
/// A step that is off by more seconds than this is no jitter.
const JUMP: f64 = 0.5;
/// No recording pauses for so many seconds.
const LONGEST_PAUSE: f64 = 100_000.0;
/// Over so many images, at least one reaches the recorder without a queue.
const NEIGHBOURS: usize = 50;

/// One image's two times, in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ticks {
    /// That of its header, unless the message is damaged.
    pub(super) stamp: Option<i64>,
    /// That of the recorder.
    pub(super) log_time: i64,
}

/// When each image of a topic was taken.
#[derive(Debug, Default)]
pub(in crate::input) struct Timeline {
    /// Seconds from the first. They never run backwards.
    pub(in crate::input) times: Vec<f64>,
    /// Each header's own seconds, or the recorder's if the stamps are of no use.
    pub(in crate::input) stamps: Vec<f64>,
    /// Whether each is older than the one before it, and so has that one's time.
    pub(super) is_late: Vec<bool>,
    pub(super) warnings: Vec<String>,
}

impl Timeline {
    pub(super) fn of(ticks: &[Ticks]) -> Self {
        let mut timeline = Self::default();
        let logged: Vec<i64> = ticks.iter().map(|own| own.log_time).collect();
        let mut stamps = filled_stamps(ticks);
        let recorder = seconds_from_first(&logged);
        if ticks.len() > 1 && usual_step(&seconds_from_first(&stamps)) <= 0.0 {
            timeline.warnings.push(
                "its images' stamps are empty or repeat, so the times are those of the recorder"
                    .into(),
            );
            stamps = logged;
        }
        let whole_and_rest =
            |stamp: &i64| (stamp / 1_000_000_000) as f64 + (stamp % 1_000_000_000) as f64 / SECOND;
        timeline.stamps = stamps.iter().map(whole_and_rest).collect();
        timeline.follow(&seconds_from_first(&stamps), &recorder);
        timeline
    }

    /// Follows the camera's clock, and bridges its jumps with the recorder's.
    fn follow(&mut self, camera: &[f64], recorder: &[f64]) {
        let usual = usual_step(camera);
        // A bag that a script wrote has no clock to check against.
        let has_witness = (0.2..5.0).contains(&(usual_step(recorder) / usual));
        let mut shift = 0.0;
        let mut jumps = 0;
        for image in 0..camera.len() {
            let latest = self.times.last().copied().unwrap_or(0.0);
            let step = camera[image] + shift - latest;
            let goes_on = camera.get(image + 1).is_none_or(|next| next + shift > latest);
            let is_late = (-JUMP..0.0).contains(&step) && goes_on;
            // The camera's lead over the recorder is greatest where nothing was queued.
            let gained_lead = || {
                let before = (image.saturating_sub(NEIGHBOURS)..image)
                    .map(|own| self.times[own] - recorder[own]);
                camera[image] + shift - recorder[image] - before.fold(f64::NEG_INFINITY, f64::max)
            };
            let leaps = step > LONGEST_PAUSE
                || (has_witness && step > usual + JUMP && gained_lead() > JUMP);
            if leaps || (step < 0.0 && !is_late) {
                let recorded = recorder[image] - recorder[image - 1];
                let is_sound = has_witness && recorded > 0.0 && recorded < LONGEST_PAUSE;
                shift += if is_sound { recorded } else { usual } - step;
                jumps += 1;
            }
            let in_microseconds = ((camera[image] + shift) * 1e6).round() / 1e6;
            self.times.push(latest.max(in_microseconds));
            self.is_late.push(is_late && step < -1e-6);
        }
        if jumps > 0 {
            self.warnings.push(format!("its images' stamps jump {jumps} times, and those steps are taken from the recorder's clock"));
        }
    }
}

/// A damaged message gets a stamp between its neighbours'.
fn filled_stamps(ticks: &[Ticks]) -> Vec<i64> {
    let known = Vec::from_iter(
        ticks.iter().enumerate().filter_map(|(place, own)| Some((place, own.stamp?))),
    );
    let stamp_at = |place: usize| {
        let next = known.partition_point(|(own, _)| *own < place);
        match (next.checked_sub(1).map(|before| known[before]), known.get(next).copied()) {
            (Some((before, early)), Some((after, late))) if after != place => {
                early + (late - early) / (after - before) as i64 * (place - before) as i64
            }
            (_, Some((nearest, stamp))) | (Some((nearest, stamp)), None) => {
                stamp.saturating_add(ticks[place].log_time.saturating_sub(ticks[nearest].log_time))
            }
            (None, None) => ticks[place].log_time,
        }
    };
    (0..ticks.len()).map(stamp_at).collect()
}

fn seconds_from_first(nanoseconds: &[i64]) -> Vec<f64> {
    nanoseconds.iter().map(|own| own.saturating_sub(nanoseconds[0]) as f64 / SECOND).collect()
}

/// The median.
fn usual_step(times: &[f64]) -> f64 {
    let mut steps: Vec<f64> =
        times.array_windows().map(|[earlier, later]| later - earlier).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both clocks are in tenths of a second, and so is the result.
    fn timeline(stamps: [i64; 8], logged: [i64; 8]) -> ([i64; 8], usize) {
        let tenth = 100_000_000;
        let tick = |place: usize| Ticks {
            stamp: Some(stamps[place] * tenth),
            log_time: logged[place] * tenth,
        };
        let found = Timeline::of(&Vec::from_iter((0..8).map(tick)));
        (
            std::array::from_fn(|place| (found.times[place] * 10.0).round() as i64),
            found.warnings.len(),
        )
    }

    const EVEN: [i64; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

    #[test]
    fn a_step_in_the_stamps_alone_is_bridged() {
        for stamps in [
            [0, 1, 2, 3, 24, 25, 26, 27],
            [50, 51, 52, 53, 4, 5, 6, 7],
            [50, 51, 52, 0, 54, 55, 56, 57],
            [0; 8],
        ] {
            assert_eq!(timeline(stamps, EVEN), (EVEN, 1), "{stamps:?}");
        }
    }

    #[test]
    fn a_true_pause_stays_also_behind_a_queue() {
        let paused = [0, 1, 2, 3, 34, 35, 36, 37];
        assert_eq!(timeline(paused, paused), (paused, 0));
        assert_eq!(timeline(paused, [0, 1, 2, 33, 34, 35, 36, 37]), (paused, 0));
        assert_eq!(timeline(EVEN, paused), (EVEN, 0));
    }

    #[test]
    fn a_late_image_moves_no_other() {
        assert_eq!(timeline([0, 1, 3, 2, 4, 5, 6, 7], EVEN).0, [0, 1, 3, 3, 4, 5, 6, 7]);
    }
}
