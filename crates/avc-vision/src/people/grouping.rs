//! Who each tracklet is, with the whole recording in view.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use avc_jobs::{Message, message, set, setting};

use super::tracklet::{SAME_PERSON, Tracklet, View};

/// Each tracklet is compared with so many before it, and with so many of the longest.
const CANDIDATES: usize = 64;
/// Of its links with each of those two kinds, so many of the cheapest are kept.
const KEPT_LINKS: usize = 12;
/// A link that costs at most this is made, however many people there should be.
const CERTAINLY_THE_SAME: f32 = 0.5;
/// Between two people, a link of such a cost may be right or wrong.
const CLOSE_CALL: RangeInclusive<f32> = 0.9..=1.15;
/// A face that is seen for fewer seconds in all is often none.
const BRIEF: f64 = 0.5;

/// The people of a recording.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Grouping {
    /// The numbers of each one's tracklets, in order of first appearance, and then from the left.
    pub(crate) people: Vec<Vec<usize>>,
    /// What the user should know of how they were told apart.
    pub(crate) warnings: Vec<Message>,
}

struct Link {
    cost: f32,
    ends: [usize; 2],
    is_doubtful: bool,
}

/// Tracklets that are one person's.
#[derive(Default)]
struct Cluster {
    tracklets: Vec<usize>,
    /// The last frame of each, by its first.
    spans: BTreeMap<usize, usize>,
    frames: usize,
    has_clear_look: bool,
}

impl Cluster {
    fn overlaps(&self, larger: &Self) -> bool {
        self.spans.iter().any(|(first, last)| {
            larger.spans.range(..=last).next_back().is_some_and(|(_, end)| end >= first)
        })
    }
}

/// Joins the cheapest links first, and never two faces of one frame. The tracklets are in the order of their
/// numbers, and the recording has so many `frames` in so many `seconds`.
pub(super) fn group(
    tracklets: &[Tracklet],
    frames: usize,
    seconds: f64,
    expected: Option<NonZeroUsize>,
) -> Grouping {
    let least_frames = (frames as f64 * (BRIEF / seconds).min(0.25)) as usize;
    let mut clusters = Clusters::new(tracklets, least_frames.max(1));
    let mut is_forced = false;
    let mut close_calls = BTreeSet::new();
    for link in links(tracklets) {
        let Some(places) = clusters.joinable(&link) else { continue };
        let is_alike = link.cost <= SAME_PERSON;
        let joins_people = places.iter().all(|&place| clusters.is_person(&clusters.all[place]));
        let is_wanted = match expected {
            Some(count) if joins_people => {
                link.cost <= CERTAINLY_THE_SAME || clusters.people > count.get()
            }
            _ => is_alike,
        };
        if is_wanted {
            clusters.join(places);
            is_forced |= !is_alike;
        }
        if joins_people && expected.is_none() && CLOSE_CALL.contains(&link.cost) {
            let [_, later] = link.ends;
            close_calls.insert(later);
        }
    }

    let mut warnings = Vec::new();
    if !close_calls.is_empty() {
        let mut times: Vec<String> = close_calls
            .iter()
            .map(|&number| format!("{:.2} s", tracklets[number].first.time))
            .collect();
        times.dedup();
        let more = if times.len() > 8 { " and later" } else { "" };
        times.truncate(8);
        warnings.push(message!(
            "it is a close call whether the face that appears at {}{more} was seen before; check \
             the people's numbers, or {}",
            times.join(", "),
            set("people")
        ));
    }
    let mut people: Vec<&Cluster> =
        clusters.all.iter().filter(|cluster| clusters.is_person(cluster)).collect();
    let glimpses = clusters.all.iter().filter(|cluster| cluster.frames > 0).count() - people.len();
    if glimpses > 0 {
        warnings.push(message!(
            "faces that were seen for less than {BRIEF} s are left out: {glimpses} of them"
        ));
    }
    if is_forced {
        warnings.push(message!(
            "to meet {}, faces that look different count as one person",
            setting("people")
        ));
    }
    let count = expected.map_or(people.len(), NonZeroUsize::get);
    if people.len() != count {
        let outcome = if people.len() > count { "; those seen longest are kept" } else { "" };
        warnings.push(message!(
            "the number of its people is {}, but {} is {count}{outcome}",
            people.len(),
            setting("people")
        ));
        people.sort_by_key(|cluster| Reverse(cluster.frames));
        people.truncate(count);
    }

    let mut people: Vec<Vec<usize>> =
        people.iter().map(|person| person.tracklets.clone()).collect();
    for numbers in &mut people {
        numbers.sort_unstable();
    }
    people.sort_by(|a, b| {
        let a = tracklets[a[0]].first;
        let b = tracklets[b[0]].first;
        a.frame.cmp(&b.frame).then(a.bounds.x.total_cmp(&b.bounds.x))
    });
    Grouping { people, warnings }
}

fn has_clear_look(tracklet: &Tracklet) -> bool {
    tracklet.view == View::Clear
}

/// The links that may join two tracklets, from the cheapest up.
fn links(tracklets: &[Tracklet]) -> Vec<Link> {
    let mut longest: Vec<usize> = (0..tracklets.len()).collect();
    longest.sort_by_key(|&number| Reverse((tracklets[number].view, tracklets[number].frames())));
    longest.truncate(CANDIDATES);
    let link = |own: usize, other: usize| {
        let ends = [own.min(other), own.max(other)];
        let [earlier, later] = ends.map(|end| &tracklets[end]);
        let is_doubtful = !(has_clear_look(earlier) && has_clear_look(later));
        earlier.link_cost(later, is_doubtful).map(|cost| Link { cost, ends, is_doubtful })
    };
    let mut links = Vec::new();
    for own in 0..tracklets.len() {
        let recent = Vec::from_iter(own.saturating_sub(CANDIDATES)..own);
        let distant =
            longest.iter().copied().filter(|other| other.abs_diff(own) > CANDIDATES).collect();
        for others in [recent, distant] {
            let mut found: Vec<Link> =
                others.into_iter().filter_map(|other| link(own, other)).collect();
            found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            links.extend(found.into_iter().take(KEPT_LINKS));
        }
    }
    links.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    links
}

struct Clusters {
    all: Vec<Cluster>,
    /// Each tracklet's place in `all`.
    places: Vec<usize>,
    least_frames: usize,
    /// How many clusters have at least `least_frames`.
    people: usize,
}

impl Clusters {
    fn new(tracklets: &[Tracklet], least_frames: usize) -> Self {
        let alone = |tracklet: &Tracklet| Cluster {
            tracklets: vec![tracklet.number],
            spans: [(tracklet.first.frame, tracklet.last.frame)].into(),
            frames: tracklet.frames(),
            has_clear_look: has_clear_look(tracklet),
        };
        Self {
            all: tracklets.iter().map(alone).collect(),
            places: (0..tracklets.len()).collect(),
            least_frames,
            people: tracklets.iter().filter(|own| own.frames() >= least_frames).count(),
        }
    }

    fn is_person(&self, cluster: &Cluster) -> bool {
        cluster.frames >= self.least_frames
    }

    /// The places of a link's two clusters, the smaller first, if they may be one person.
    fn joinable(&self, link: &Link) -> Option<[usize; 2]> {
        let mut places = link.ends.map(|end| self.places[end]);
        places.sort_by_key(|&place| self.all[place].tracklets.len());
        let [smaller_place, larger_place] = places;
        let smaller = &self.all[smaller_place];
        let larger = &self.all[larger_place];
        // Two people who were both seen well are not joined through a poor view between them.
        let is_bridge = link.is_doubtful && smaller.has_clear_look && larger.has_clear_look;
        if smaller_place == larger_place || is_bridge || smaller.overlaps(larger) {
            return None;
        }
        Some(places)
    }

    fn join(&mut self, places: [usize; 2]) {
        self.people -= places.iter().filter(|&&place| self.is_person(&self.all[place])).count();
        let [smaller_place, larger_place] = places;
        let smaller = std::mem::take(&mut self.all[smaller_place]);
        for &tracklet in &smaller.tracklets {
            self.places[tracklet] = larger_place;
        }
        let joined = &mut self.all[larger_place];
        joined.tracklets.extend(smaller.tracklets);
        joined.spans.extend(smaller.spans);
        joined.frames += smaller.frames;
        joined.has_clear_look |= smaller.has_clear_look;
        if joined.frames >= self.least_frames {
            self.people += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn grouped(visits: &[(Range<usize>, [f32; 2], f32)], expected: usize) -> Grouping {
        let tracklets: Vec<Tracklet> = (0..)
            .zip(visits.iter().cloned())
            .map(|(number, (frames, places, look))| Tracklet::example(number, frames, places, look))
            .collect();
        group(&tracklets, 1000, 100.0, NonZeroUsize::new(expected))
    }

    #[test]
    fn looks_beat_places_and_numbers_start_from_the_left() {
        let swapped = [
            (0..50, [900.0; 2], 0.0),
            (0..50, [0.0; 2], 1.5),
            (700..750, [0.0; 2], 0.2),
            (700..750, [900.0; 2], 1.7),
        ];
        assert_eq!(
            grouped(&swapped, 0),
            Grouping { people: vec![vec![1, 3], vec![0, 2]], warnings: vec![] }
        );
    }

    #[test]
    fn twins_who_cross_are_told_apart_by_their_motion() {
        let crossing = [
            (0..20, [0.0, 400.0], 0.0),
            (0..20, [1000.0, 600.0], 0.0),
            (30..50, [400.0, 0.0], 0.0),
            (30..50, [600.0, 1000.0], 0.0),
        ];
        assert_eq!(grouped(&crossing, 0).people, [[0, 3], [1, 2]]);
    }

    #[test]
    fn a_glimpse_neither_counts_as_a_person_nor_joins_two() {
        let mut handover = [
            Tracklet::example(0, 0..50, [0.0; 2], 0.0),
            Tracklet::example(1, 51..53, [0.0; 2], 1.1),
            Tracklet::example(2, 54..99, [0.0; 2], 2.3),
            Tracklet::example(3, 60..62, [900.0; 2], 9.0),
        ];
        handover[1].view = View::Poor;
        let found = group(&handover, 1000, 100.0, None);
        assert_eq!(found.people, [vec![0, 1], vec![2]]);
        assert!(found.warnings[0].to_string().ends_with("left out: 1 of them"));
    }

    #[test]
    fn the_expected_number_joins_and_parts_and_says_what_it_cannot_meet() {
        let visits = |look| [(0..50, [0.0; 2], 0.0), (700..760, [900.0; 2], look)];
        let assert_warns = |found: &Grouping, text: &str| {
            assert!(found.warnings[0].to_string().contains(text), "{found:?}");
        };
        assert_eq!(grouped(&visits(0.8), 0).people.len(), 1);
        assert_warns(&grouped(&visits(1.1), 0), "appears at 70.00 s was seen before");
        assert_eq!(grouped(&visits(0.8), 2), grouped(&visits(1.5), 0));
        let forced = grouped(&visits(1.5), 1);
        assert_eq!(forced.people.len(), 1);
        assert_warns(&forced, "look different");
        assert_warns(&grouped(&visits(0.1), 2), "its people is 1,");
        let together = grouped(&[(0..50, [0.0; 2], 0.0), (0..60, [900.0; 2], 0.0)], 1);
        assert_eq!(together.people, [[1]]);
        assert_warns(&together, "seen longest");
    }
}
