//! Whom a recording is about, where one person is asked for.

use std::collections::HashSet;
use std::path::Path;

use avc_features::ErrorKind;
use avc_jobs::{Message, message, set, set_to};

use crate::Error;

/// The place of the person who is seen longest and largest: their face's sizes have the greatest sum. Each person
/// is a list of frames and sizes. If there are others, it also gives a warning.
pub fn main_person(people: Vec<Vec<(usize, f32)>>, frames: usize) -> (usize, Option<Message>) {
    let presence =
        |place: &usize| people[*place].iter().map(|(_, size)| f64::from(*size)).sum::<f64>();
    let Some(main) = (0..people.len()).max_by(|a, b| presence(a).total_cmp(&presence(b))) else {
        return (0, None);
    };
    let own: HashSet<usize> = people[main].iter().map(|(frame, _)| *frame).collect();
    let others = people.iter().enumerate().filter(|(place, _)| *place != main);
    let of_others: HashSet<usize> =
        others.flat_map(|(_, seen)| seen).map(|(frame, _)| *frame).collect();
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
