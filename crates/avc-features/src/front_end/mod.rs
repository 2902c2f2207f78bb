//! The one way from timestamped rows to a model's input.

pub(crate) mod interpolation;
mod preparation;
mod scaling;
mod stream;
mod window;

use std::num::NonZeroUsize;

use avc_core::ndarray::{ArrayView1, ArrayView2, Axis, CowArray, Ix2, aview_mut1};

use crate::{Error, Schema, Track};
pub(crate) use preparation::JAW_NAMES;
pub use preparation::Preparation;
pub use scaling::Scaling;
pub use stream::{Arrival, FrameStream};
pub use window::FrameWindow;

/// Turns rows of features into what a model with this [`Schema`] takes.
///
/// The steps, in order: columns by name, the jaw, clipping, short gaps, the head angle, each person's
/// standardisation, the rate, and the model's own scaling. A [`Track`] remembers which steps it has
/// had, so none is applied twice.
///
/// ```
/// use avc_features::{FrontEnd, Schema, Track, ndarray::array};
///
/// let mut schema = Schema::new(1);
/// schema.preparation.clip_outliers = true;
/// let mut track = Track::named("memory".as_ref(), array![[0.5], [9.0]])?;
/// FrontEnd::new(&schema).prepare(&mut track)?;
/// assert_eq!(track.features(), array![[0.5], [4.0]]);
/// # Ok::<(), avc_features::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct FrontEnd<'a> {
    schema: &'a Schema,
    scaling: Option<&'a Scaling>,
}

impl<'a> FrontEnd<'a> {
    /// A front end with no scaling.
    pub fn new(schema: &'a Schema) -> Self {
        Self { schema, scaling: None }
    }

    /// Adds the scaling that a model learned, if it has one.
    #[must_use]
    pub fn scaled_by(self, scaling: Option<&'a Scaling>) -> Self {
        Self { scaling, ..self }
    }

    /// The steps that need only this track, up to the head angle.
    ///
    /// # Errors
    /// If a named feature or the jaw is missing, or if no usable frame is left.
    pub fn prepare(&self, track: &mut Track) -> Result<(), Error> {
        track.arrange(self.schema.columns())?;
        track.prepare(&self.schema.preparation)
    }

    /// Standardises one person's prepared tracks together, if the schema asks for that.
    pub fn standardise_person<'t>(&self, tracks: impl IntoIterator<Item = &'t mut Track>) {
        if !self.schema.preparation.per_person {
            return;
        }
        let tracks: Vec<&mut Track> =
            tracks.into_iter().filter(|track| !track.applied.per_person).collect();
        let Some(scaling) = Scaling::fit(tracks.iter().map(|track| track.features())) else {
            return;
        };
        for track in tracks {
            scaling.apply(track.features_mut());
            track.applied.per_person = true;
        }
    }

    /// Prepares a bare array, which cannot say what it has had. So it gets the steps that are harmless
    /// to repeat: clipping, and filling gaps unless the head angle may have made them. Where each person
    /// is standardised, the array must be so already.
    pub fn prepare_array<'f>(&self, features: ArrayView2<'f, f32>) -> CowArray<'f, f32, Ix2> {
        let preparation = &self.schema.preparation;
        let mut features = CowArray::from(features);
        if preparation.per_person {
            return features;
        }
        if preparation.clip_outliers {
            preparation.clip(&mut features);
        }
        if preparation.fill_gaps > 0 && preparation.max_angle.is_none() {
            interpolation::fill_gaps(features.view_mut(), preparation.fill_gaps);
        }
        features
    }

    /// Puts a track at the schema's rate, if both are known.
    ///
    /// # Errors
    /// If that would take more frames than the [`limits`](crate::limits) allow.
    pub fn resample(&self, track: &mut Track) -> Result<(), Error> {
        match self.schema.fps {
            Some(fps) => track.resample(fps),
            None => Ok(()),
        }
    }

    /// The last step: adds a valid frame to a network's input, scaled.
    pub fn append_scaled(&self, frame: ArrayView1<'_, f32>, input: &mut Vec<f32>) {
        let start = input.len();
        match frame.as_slice() {
            Some(values) => input.extend_from_slice(values),
            None => input.extend(frame),
        }
        if let Some(scaling) = self.scaling {
            scaling.apply(aview_mut1(&mut input[start..]).insert_axis(Axis(0)));
        }
    }

    /// The steps from clipping to the rate, for rows as they arrive. It keeps the last `frames`.
    /// `None` if each person is standardised, which needs their whole recordings.
    pub fn window(&self, frames: NonZeroUsize) -> Option<FrameWindow> {
        let stream = self.stream(frames)?;
        Some(FrameWindow::new(stream, self.schema.width, frames))
    }

    /// The steps from clipping to the rate, for rows as they arrive, without keeping frames. It starts
    /// anew after a pause of more than `pause_frames`. `None` if each person is standardised.
    pub fn stream(&self, pause_frames: NonZeroUsize) -> Option<FrameStream> {
        (!self.schema.preparation.per_person).then(|| FrameStream::new(self.schema, pause_frames))
    }
}
