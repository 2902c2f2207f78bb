use std::sync::Arc;
use std::time::Instant;

use avc_core::{Av, Held};
use avc_models::Model;
use avc_vision::{Extractor, FaceFinder, FaceStream, Follow, Frame, TrackedFace};

use crate::group::{Group, Sighting};
use crate::timing::Totals;
use crate::{Error, Reading, Settings, StageTimes};

/// Detection, tracking, features and prediction, one frame at a time. It keeps no pixels.
/// The slow parts of a joined extractor [rest](FaceStream::rest_slow_parts) between frames.
///
/// ```no_run
/// use avc_live::{FaceFinder, FaceModel, Frame, Image, Model, Pipeline, Runtime, Settings};
///
/// let finder = FaceFinder::load(Runtime::default())?;
/// let extractor = FaceModel::built_in();
/// let model = Model::starter();
/// let mut pipeline = Pipeline::new(&finder, &extractor, &model, Settings::default())?;
///
/// let black = Image::from_rgb(64, 48, vec![0; 64 * 48 * 3]).unwrap();
/// let reading = pipeline.push(&Frame::new(0, 0.0, black))?;
/// assert!(reading.people.is_empty());
/// # Ok::<(), avc_live::Error>(())
/// ```
pub struct Pipeline<'a> {
    faces: FaceStream<'a>,
    group: Group<'a>,
    totals: Totals,
}

impl Pipeline<'static> {
    /// Like [`new`](Self::new), but it keeps its parts alive, so it can live in a struct or a thread.
    ///
    /// ```no_run
    /// use std::sync::Arc;
    /// use avc_live::{FaceFinder, FaceModel, Model, Pipeline, Runtime, Settings};
    ///
    /// let finder = FaceFinder::load(Runtime::default())?;
    /// let extractor = Arc::new(FaceModel::built_in());
    /// let pipeline = Pipeline::owning(finder, extractor, Model::starter(), Settings::default())?;
    /// std::thread::spawn(move || println!("{}", pipeline.stage_times()));
    /// # Ok::<(), avc_live::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`new`](Self::new).
    pub fn owning(
        finder: impl Into<Arc<FaceFinder>>,
        extractor: Arc<dyn Extractor>,
        model: impl Into<Arc<Model>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        let model = model.into();
        let follow = Follow::Everyone { max_angle: settings.max_angle_for(&model) };
        Self::of_parts(FaceStream::owning(finder, extractor, follow), Held::Shared(model), settings)
    }
}

impl<'a> Pipeline<'a> {
    /// Borrows its parts.
    ///
    /// # Errors
    /// If the extractor is not the model's, a setting is out of its range, or the model cannot stream.
    pub fn new(
        finder: &'a FaceFinder,
        extractor: &'a dyn Extractor,
        model: &'a Model,
        settings: Settings,
    ) -> Result<Self, Error> {
        let follow = Follow::Everyone { max_angle: settings.max_angle_for(model) };
        Self::of_parts(FaceStream::new(finder, extractor, follow), Held::Borrowed(model), settings)
    }

    fn of_parts(
        mut faces: FaceStream<'a>,
        model: Held<'a, Model>,
        settings: Settings,
    ) -> Result<Self, Error> {
        if !(settings.max_angle > 0.0 && settings.hold >= 0.0 && settings.hold.is_finite()) {
            return Err(Error::Unsuitable(
                "the setting `max_angle` must be above 0, and the setting `hold` at least 0",
            ));
        }
        faces.extractor().check_suits(model.schema())?;
        faces.rest_slow_parts();
        Ok(Self { faces, group: Group::new(model, settings)?, totals: Totals::default() })
    }

    /// Reads the next frame. Its time must not be before the previous one's.
    ///
    /// # Errors
    /// If a network fails, or if the model refuses someone's frame, as when its time runs backwards.
    pub fn push(&mut self, frame: &Frame) -> Result<Reading, Error> {
        let start = Instant::now();
        let faces = self.faces.push(Some(frame.time), &frame.image)?;
        let count = faces.len();
        let sighting = |tracked: TrackedFace| {
            Some(Sighting {
                id: tracked.person?,
                bounds: tracked.face.bounds(),
                head_angle: tracked.head_angle,
                detection_score: tracked.face.detection_score(),
                face_size: tracked.face.size(),
                features: tracked.features.map(|features| features.values),
            })
        };
        let sightings = faces.into_iter().filter_map(sighting).collect();

        let predicting = Instant::now();
        let people =
            self.group.update(frame.time, sightings, |id| self.faces.remembers_person(id))?;
        self.totals.model += predicting.elapsed();
        self.totals.count(frame.index, count, start.elapsed());
        let group = Av::mean(people.iter().map(|person| person.estimate));
        Ok(Reading { frame: frame.index, time: frame.time, stamp: frame.stamp, group, people })
    }

    /// The mean time of each stage so far.
    pub fn stage_times(&self) -> StageTimes {
        self.totals.means(self.faces.times())
    }
}

impl std::fmt::Debug for Pipeline<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipeline").field("faces", &self.faces).finish_non_exhaustive()
    }
}
