//! What a browser is told of the latest frame.

use std::collections::VecDeque;
use std::sync::Arc;

use avc_core::{Av, LabelScale};
use avc_vision::{Avatar, Image, Unreadable};
use serde_json::{Value, json};

use super::movements::Movements;
use crate::Reading;

const TRACE_SECONDS: f64 = 30.0;
const TRACE_STEP: f64 = 0.05;
const PREVIEW_PIXELS: u16 = 960;
const PORTRAIT_PIXELS: u16 = 128;
/// In a crowd, only the first so many people get a portrait.
const MOST_PORTRAITS: usize = 12;
const SHOWN_FEATURES: usize = 50;

#[derive(Debug)]
pub(super) struct Latest {
    pub(super) reading: Reading,
    pub(super) size: [u32; 2],
    /// `None` if faces are hidden.
    pub(super) image: Option<Image>,
}

/// What the curves keep of a reading.
#[derive(Clone, Debug)]
struct Moment {
    time: f64,
    group: Option<Av>,
    /// Each one's id, arousal and valence, and whether those are held.
    people: Vec<(u64, f32, f32, bool)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    latest: Option<Arc<Latest>>,
    trace: VecDeque<Moment>,
    pub(super) movements: Movements,
}

impl State {
    pub(super) fn advance(&mut self, latest: Latest) {
        let Reading { time, group, ref people, .. } = latest.reading;
        self.trace.retain(|moment| (0.0..=TRACE_SECONDS).contains(&(time - moment.time)));
        if self.trace.back().is_none_or(|last| time - last.time >= TRACE_STEP) {
            let people = people
                .iter()
                .map(|own| (own.id, own.estimate.arousal, own.estimate.valence, own.held));
            self.trace.push_back(Moment { time, group, people: people.collect() });
        }
        self.latest = Some(Arc::new(latest));
    }

    /// A line of JSON and then JPEG files, so that the boxes always belong to the picture. The first file is the
    /// picture, and the others are the people's portraits. Before the first frame it has only the status.
    pub(super) fn encode(&self, status: Value, scale: LabelScale) -> Vec<u8> {
        let Some(Latest { reading, size, image }) = self.latest.as_deref() else {
            return format!("{}\n", json!({"status": status})).into_bytes();
        };
        let people = || reading.people.iter();
        let in_view = people().filter(|person| person.reason != Some(Unreadable::NoFace));
        let mut pictures = vec![match image {
            Some(image) => image.preview(PREVIEW_PIXELS),
            None => Avatar::scene(*size, in_view.filter_map(|person| person.avatar.as_ref()))
                .preview(PREVIEW_PIXELS),
        }];
        let avatars = people().map_while(|person| person.avatar.as_ref());
        let portrait = |avatar: &Avatar| avatar.portrait(PORTRAIT_PIXELS).preview(PORTRAIT_PIXELS);
        pictures.extend(avatars.clone().take(MOST_PORTRAITS).map(portrait));

        let state = json!({
            "reading": reading,
            "status": status,
            "features": Vec::from_iter(people().map(|own| &own.features[..own.features.len().min(SHOWN_FEATURES)])),
            "movements": Vec::from_iter(people().map(|own| self.movements.of(&own.features))),
            "poses": Vec::from_iter(avatars.map(Avatar::yaw_pitch_roll)),
            "trace": Vec::from_iter(self.trace.iter().map(|moment| (moment.time, moment.group))),
            "trails": Vec::from_iter(self.trace.iter().map(|moment| (moment.time, &moment.people))),
            "seconds": TRACE_SECONDS,
            "scale": scale,
            "width": size[0],
            "pictures": Vec::from_iter(pictures.iter().map(Vec::len)),
        });
        [format!("{state}\n").into_bytes(), pictures.concat()].concat()
    }
}
