//! The stretches that a topic of marks cuts a bag into.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

use super::clock::Timeline;
use super::messages::for_each_message;
use super::survey::{Survey, is_same_topic};
use crate::{Error, Media, RosMark};

/// The images that were recorded between two marks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MarkedStretch {
    /// On the images' clock. The first starts at 0.
    pub seconds: Range<f64>,
    /// The message that ends it.
    pub mark: RosMark,
}

/// The stretch before each message of a topic. Other media than ROS bags have none.
///
/// # Errors
/// If the bag cannot be read, lacks that topic, or has a damaged message on it.
pub fn marked_stretches(media: &Media, topic: &str) -> Result<Vec<MarkedStretch>, Error> {
    let Media::RosBag { files, topic: images } = media else { return Ok(Vec::new()) };
    let Survey { ticks, .. } = Survey::of(files, images.as_deref())?;
    let Timeline { times, .. } = Timeline::of(&ticks);
    let last = times.last().copied().unwrap_or(0.0);
    let end = last + last / (times.len() - 1).max(1) as f64;

    let known = RefCell::new(BTreeSet::new());
    let is_wanted = |own: &str, _: &str| {
        known.borrow_mut().insert(format!("`{own}`"));
        is_same_topic(own, topic)
    };
    let mut marks = Vec::new();
    for_each_message(files, is_wanted, |recorded| {
        marks.push((recorded.log_time, RosMark::parse(recorded.message)));
        Ok(())
    })?;
    if marks.is_empty() {
        let known = Vec::from_iter(known.into_inner()).join(", ");
        return Err(Error::media(
            media.name(),
            format!("it has no marks on `{topic}`; its topics are {known:.500}"),
        ));
    }

    let mut stretches = Vec::new();
    let mut seconds = 0.0..0.0;
    for (number, (log_time, mark)) in (1..).zip(marks) {
        let mark = mark.ok_or_else(|| {
            Error::media(media.name(), format!("mark {number} on `{topic}` is damaged"))
        })?;
        let next_image = ticks.partition_point(|own| own.log_time < log_time);
        let border = times.get(next_image).copied().unwrap_or(end);
        // Marks that come together, such as one for each person, end the same stretch.
        if border > seconds.end {
            seconds = seconds.end..border;
        }
        stretches.push(MarkedStretch { seconds: seconds.clone(), mark });
    }
    Ok(stretches)
}
