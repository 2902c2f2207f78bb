//! Scenes that are composed of portraits, so that everybody's identity is known.

use std::ops::Range;

use image::{Rgb, RgbImage, imageops};

use crate::shared;

pub const FPS: f64 = 10.0;

/// One portrait, which moves evenly from one `x` to another.
pub struct Actor {
    pub person: usize,
    pub frames: Range<usize>,
    path: [f32; 2],
    picture: RgbImage,
}

impl Actor {
    /// Where the portrait's centre is in this frame.
    pub fn x(&self, frame: usize) -> f32 {
        let share = (frame - self.frames.start) as f32 / self.frames.len() as f32;
        self.path[0] + share * (self.path[1] - self.path[0])
    }
}

/// Later actors stand in front.
pub struct Scene(pub Vec<Actor>);

impl Scene {
    pub fn frames(&self) -> usize {
        self.0.iter().map(|actor| actor.frames.end).max().unwrap()
    }

    pub fn render(&self, frame: usize) -> RgbImage {
        let mut stage = RgbImage::from_pixel(720, 270, Rgb([200; 3]));
        for actor in self.0.iter().filter(|actor| actor.frames.contains(&frame)) {
            let left = actor.x(frame) as i64 - i64::from(actor.picture.width() / 2);
            imageops::replace(&mut stage, &actor.picture, left, 10 + frame as i64 % 3);
        }
        stage
    }
}

/// The numbers of London's people, in order.
pub fn london() -> Vec<String> {
    let files = avc_features::list_folder(&shared("london/images")).unwrap();
    files
        .iter()
        .filter_map(|(name, _)| Some(name.strip_suffix("-neutral.jpg")?.to_owned()))
        .collect()
}

/// The middle of a photo, so many pixels high and in so much of its light.
pub fn portrait(number: &str, expression: &str, height: u32, light: f32) -> RgbImage {
    let photo = image::open(shared(&format!("london/images/{number}-{expression}.jpg"))).unwrap();
    let middle = photo.crop_imm(90, 0, 360, 540).into_rgb8();
    let mut small =
        imageops::resize(&middle, height * 2 / 3, height, imageops::FilterType::Triangle);
    small.iter_mut().for_each(|value| *value = (f32::from(*value) * light) as u8);
    small
}

/// Three people leave for 6 s. They come back in each other's places: smiling, smaller and in dimmer light.
pub fn returning(people: &[String]) -> Scene {
    let places = [120.0, 360.0, 600.0];
    let mut actors = Vec::new();
    for (person, number) in people.iter().enumerate() {
        let first = places[person];
        let later = places[(person + 1) % 3];
        let picture = portrait(number, "neutral", 250, 1.0);
        actors.push(Actor { person, frames: 0..15, path: [first; 2], picture });
        let picture = portrait(number, "smiling", 200, 0.8);
        actors.push(Actor { person, frames: 75..95, path: [later; 2], picture });
    }
    Scene(actors)
}

/// Two people walk past each other, and one hides the other.
pub fn crossing(people: &[String]) -> Scene {
    let actor = |person: usize, path| Actor {
        person,
        frames: 0..50,
        path,
        picture: portrait(&people[person], "neutral", 250, 1.0),
    };
    Scene(vec![actor(0, [120.0, 600.0]), actor(1, [600.0, 120.0])])
}

/// Somebody else takes a person's place from one frame to the next, and a third after 2 s. Then the first is back.
pub fn replacing(people: &[String]) -> Scene {
    let actor = |person: usize, frames, expression| Actor {
        person,
        frames,
        path: [360.0; 2],
        picture: portrait(&people[person], expression, 250, 1.0),
    };
    Scene(vec![
        actor(0, 0..15, "neutral"),
        actor(1, 15..30, "neutral"),
        actor(2, 50..65, "neutral"),
        actor(0, 65..80, "smiling"),
    ])
}
