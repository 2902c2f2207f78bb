//! A first pass through a bag, for its topics of images and their clocks. A file that is cut off has no index.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avc_jobs::{message, setting};

use super::clock::Ticks;
use super::messages::{Damage, for_each_message};
use super::parts::are_vouched_for;
use crate::{Error, RosImage};

/// Parts that no recorder vouches for must follow each other within so many nanoseconds.
const LONGEST_GAP: i64 = 5_000_000_000;

/// The one topic that is read.
pub(super) struct Survey {
    pub(super) topic: String,
    pub(super) ticks: Vec<Ticks>,
    pub(super) damage: Damage,
}

/// Whether two names are of one topic, with or without the leading slash.
pub(super) fn is_same_topic(one: &str, other: &str) -> bool {
    one.trim_start_matches('/') == other.trim_start_matches('/')
}

impl Survey {
    pub(super) fn of(files: &[PathBuf], wanted: Option<&str>) -> Result<Self, Error> {
        let name = files.first().map_or(Path::new(""), |file| file);
        if let Some(missing) = files.iter().find(|file| files.len() > 1 && !file.exists()) {
            return Err(Error::media(missing, "this part of the bag is missing"));
        }
        let (mut topics, damage) = image_topics(files)?;
        let known = Vec::from_iter(topics.keys().map(|topic| format!("`{topic}`"))).join(", ");
        topics.retain(|topic, _| wanted.is_none_or(|wanted| is_same_topic(wanted, topic)));
        let cause = match (topics.pop_first(), wanted) {
            (Some((topic, ticks)), _) if topics.is_empty() => {
                return Ok(Self { topic, ticks, damage });
            }
            _ if known.is_empty() => {
                let damage = damage.endings.iter().chain(&damage.holes);
                let damage: String = damage.map(|cause| format!("; {cause}")).collect();
                message!("it has no colour or grey sensor_msgs/Image or CompressedImage{damage}")
            }
            (_, Some(wanted)) => {
                message!("it has no images on the topic `{wanted}`, but on {known:.500}")
            }
            (_, None) => message!(
                "it has images on several topics, {known:.500}; choose one with {}",
                setting("topic")
            ),
        };
        Err(Error::media(name, cause))
    }
}

/// Those that have any image in colour or grey.
fn image_topics(files: &[PathBuf]) -> Result<(BTreeMap<String, Vec<Ticks>>, Damage), Error> {
    let mut topics: BTreeMap<String, (Vec<Ticks>, bool)> = BTreeMap::new();
    let mut damage = Damage::default();
    let mut latest: Option<i64> = None;
    let is_one_recording = are_vouched_for(files);
    for file in files {
        let earlier_end = latest;
        let mut start = None;
        let own = for_each_message(
            std::slice::from_ref(file),
            |_, kind| RosImage::is_kind(kind),
            |recorded| {
                let image = RosImage::parse(recorded.message).ok();
                let (ticks, shows_faces) = topics.entry(recorded.topic.to_owned()).or_default();
                *shows_faces |= image.as_ref().is_some_and(|image| !image.is_depth());
                let stamp = image.map(|image| image.header.stamp_in_nanoseconds());
                ticks.push(Ticks { stamp, log_time: recorded.log_time });
                start.get_or_insert(recorded.log_time);
                latest = Some(recorded.log_time);
                Ok(())
            },
        )?;
        let follows = |(end, start): (i64, i64)| {
            (-LONGEST_GAP / 10..LONGEST_GAP).contains(&start.saturating_sub(end))
        };
        if !is_one_recording && !earlier_end.zip(start).is_none_or(follows) {
            let cause = "it is named like the next part of one bag, but does not follow the part before it; name the \
                         files in place of their folder";
            return Err(Error::media(file, cause));
        }
        damage.endings.extend(own.endings);
        damage.holes.extend(own.holes);
    }
    let with_faces = topics.into_iter().filter(|(_, (_, shows_faces))| *shows_faces);
    Ok((with_faces.map(|(topic, (ticks, _))| (topic, ticks)).collect(), damage))
}
