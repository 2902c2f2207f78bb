//! Whom a recording is about, where one person is asked for.

use std::collections::HashSet;
use std::path::Path;

use avc_features::ErrorKind;
use avc_jobs::{Message, message, set, set_to};

use super::{Presence, pictures_among};
use crate::Error;

/// People who are seen for this share of the longest time are there equally long.
const AS_LONG: f64 = 0.95;

/// The place of the person who is seen longest, and of several such the largest. A [picture](pictures_among) is
/// nobody. If there are others, it also gives a warning.
pub fn main_person(people: &[Presence], frames: usize) -> (usize, Option<Message>) {
    let pictures = pictures_among(people);
    let living = || (0..people.len()).filter(|place| !pictures.contains(place));
    let frames_of = |place: usize| people[place].frames().len() as f64;
    let longest = living().map(frames_of).fold(0.0, f64::max);
    let candidates = living().filter(|&place| frames_of(place) >= AS_LONG * longest);
    let by_size = |a: &usize, b: &usize| people[*a].mean_size().total_cmp(&people[*b].mean_size());
    let Some(main) = candidates.max_by(by_size) else { return (0, None) };

    let own: HashSet<usize> = people[main].frames().collect();
    let others = people.iter().enumerate().filter(|(place, _)| *place != main);
    let of_others: HashSet<usize> = others.flat_map(|(_, other)| other.frames()).collect();
    let Some(mut warning) = other_faces(of_others.len(), frames) else { return (main, None) };
    if own.is_disjoint(&of_others) {
        let advice = set_to("people", 1);
        warning =
            message!("{warning}. Those frames get no value; if all show one person, {advice}");
    }
    (main, Some(warning))
}

/// The warning for one face that is followed, if others were `seen` in any frames.
pub(super) fn other_faces(seen: usize, frames: usize) -> Option<Message> {
    (seen > 0).then(|| {
        message!(
            "one face is followed, but other faces were seen in {seen} of its {frames} frames; \
             for all of them, {}",
            set("everyone")
        )
    })
}

/// The error for a recording without a face. The `warnings` may say why.
pub fn nobody_in(source: &Path, warnings: &[Message]) -> Error {
    let mut cause = Message::from("no face was found");
    for warning in warnings {
        cause = message!("{cause}; {warning}");
    }
    let cause = message!("{cause}; for very small faces, {}", set("min_face"));
    avc_features::Error::new(ErrorKind::NoUsableFrames, source, cause).into()
}
