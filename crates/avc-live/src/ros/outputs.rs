//! The estimates as ROS4HRI's messages: REP-155, with `hri_msgs` 2.0. No picture is ever published.

use std::collections::BTreeMap;

use avc_core::{Av, LabelScale};
use avc_pipeline::{Reading, StretchEstimate};
use avc_vision::{Bounds, Image, RosHeader, Unreadable};
use rustdds::no_key::DataWriterCdr;
use serde::Serialize;

use super::network::Network;
use crate::Error;

const EXPRESSION: &str = "hri_msgs/msg/Expression";
/// Seconds for which a face's topics outlast it, since clients take a second or two to find new ones.
const LINGER: f64 = 30.0;

#[derive(Serialize)]
struct IdsList {
    header: RosHeader,
    ids: Vec<String>,
}

#[derive(Serialize)]
struct Expression {
    header: RosHeader,
    expression: String,
    valence: f32,
    arousal: f32,
    confidence: f32,
}

#[derive(Serialize)]
struct Region {
    header: RosHeader,
    xmin: f32,
    ymin: f32,
    xmax: f32,
    ymax: f32,
    confidence: f32,
}

struct FaceTopics {
    expression: DataWriterCdr<Expression>,
    region: DataWriterCdr<Region>,
    last_seen: f64,
}

pub(super) struct Outputs {
    scale: LabelScale,
    tracked: DataWriterCdr<IdsList>,
    group: DataWriterCdr<Expression>,
    stretch: DataWriterCdr<Expression>,
    faces: BTreeMap<u64, FaceTopics>,
}

/// A topic's parts must not start with a digit.
fn name_of(id: u64) -> String {
    format!("f{id}")
}

/// What a slow reader has no room for is dropped.
fn send<M: Serialize>(topic: &DataWriterCdr<M>, message: M) {
    _ = topic.write(message, Some(rustdds::Timestamp::now()));
}

impl Outputs {
    pub(super) fn new(network: &Network, scale: LabelScale) -> Result<Self, Error> {
        Ok(Self {
            scale,
            tracked: network.advertise("/humans/faces/tracked", "hri_msgs/msg/IdsList")?,
            group: network.advertise("/avc/group", EXPRESSION)?,
            stretch: network.advertise("/avc/stretch", EXPRESSION)?,
            faces: BTreeMap::new(),
        })
    }

    /// A held estimate is an earlier image's, and is not published again.
    pub(super) fn publish(
        &mut self,
        network: &Network,
        header: &RosHeader,
        image: &Image,
        reading: &Reading,
    ) -> Result<(), Error> {
        let mut in_view: Vec<(u64, Bounds, f32, Option<Av>)> = Vec::new();
        for person in
            reading.people.iter().filter(|person| person.reason != Some(Unreadable::NoFace))
        {
            in_view.push((
                person.id,
                person.bounds,
                person.detection_score,
                (!person.held).then_some(person.estimate),
            ));
        }
        in_view.extend(
            reading.unread.iter().map(|face| (face.id, face.bounds, face.detection_score, None)),
        );
        in_view.sort_by_key(|(id, ..)| *id);
        let ids = in_view.iter().map(|(id, ..)| name_of(*id)).collect();
        send(&self.tracked, IdsList { header: header.clone(), ids });

        for (id, bounds, confidence, estimate) in in_view {
            let topics = match self.faces.remove(&id) {
                Some(topics) => FaceTopics { last_seen: reading.time, ..topics },
                None => FaceTopics::new(network, id, reading.time)?,
            };
            if let Some(estimate) = estimate {
                send(&topics.expression, self.expression(header, estimate, confidence));
            }
            send(&topics.region, Region::of(header, bounds, image, confidence));
            self.faces.insert(id, topics);
        }
        self.faces.retain(|_, topics| reading.time - topics.last_seen <= LINGER);

        if let Some(mean) = reading.group {
            let scores: f32 = reading.people.iter().map(|person| person.detection_score).sum();
            send(&self.group, self.expression(header, mean, scores / reading.people.len() as f32));
        }
        Ok(())
    }

    /// The header names the face as ROS4HRI names its coordinate frame. The confidence is the share of usable frames.
    pub(super) fn publish_stretch(
        &self,
        header: &RosHeader,
        event: &str,
        frames: usize,
        people: &[StretchEstimate],
    ) {
        for person in people {
            let header =
                RosHeader { frame_id: format!("face_{}", name_of(person.id)), ..header.clone() };
            let message = self.expression(
                &header,
                person.estimate,
                person.usable_frames as f32 / frames as f32,
            );
            send(&self.stretch, Expression { expression: event.to_owned(), ..message });
        }
    }

    fn expression(&self, header: &RosHeader, estimate: Av, confidence: f32) -> Expression {
        let Av { arousal, valence } =
            estimate.map(|value| self.scale.convert(value, LabelScale::default()).clamp(-1.0, 1.0));
        Expression {
            header: header.clone(),
            expression: String::new(),
            valence,
            arousal,
            confidence,
        }
    }
}

impl FaceTopics {
    fn new(network: &Network, id: u64, time: f64) -> Result<Self, Error> {
        let face = format!("/humans/faces/{}", name_of(id));
        Ok(Self {
            expression: network.advertise(&format!("{face}/expression"), EXPRESSION)?,
            region: network
                .advertise(&format!("{face}/roi"), "hri_msgs/msg/NormalizedRegionOfInterest2D")?,
            last_seen: time,
        })
    }
}

impl Region {
    fn of(header: &RosHeader, bounds: Bounds, image: &Image, confidence: f32) -> Self {
        let share = |place: f32, side: u32| (place / side as f32).clamp(0.0, 1.0);
        Self {
            header: header.clone(),
            xmin: share(bounds.x, image.width()),
            ymin: share(bounds.y, image.height()),
            xmax: share(bounds.x + bounds.width, image.width()),
            ymax: share(bounds.y + bounds.height, image.height()),
            confidence,
        }
    }
}
