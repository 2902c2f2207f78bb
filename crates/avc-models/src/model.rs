use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use avc_core::ndarray::{ArrayView2, s};
use avc_core::{Av, Dimension, LabelScale, SeededRng, Split, usable_rows};
use avc_features::{FrontEnd, Scaling, Schema};
use avc_jobs::message;
use serde::{Deserialize, Serialize};

use crate::backend::Backend;
use crate::kinds::{Batch, Pair};
use crate::network::Shape;
use crate::{Device, Error, Network, Training};

/// All that a model file holds beside the weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) network: Network,
    pub(crate) schema: Schema,
    pub(crate) scaling: Option<Scaling>,
    pub(crate) training: Option<Training>,
    pub(crate) split: Split,
    /// The people whom it trained on before it was fine-tuned.
    pub(crate) earlier_subjects: BTreeSet<String>,
    /// Whether its weights came from a bare state dict or a formula. Such weights keep their scaling, or the lack of one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) imported: bool,
    /// Whether `split` and `earlier_subjects` hold hashes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) names_are_hashed: bool,
}

impl Record {
    pub(crate) fn new(network: Network, schema: Schema) -> Self {
        Self {
            network,
            schema,
            scaling: None,
            training: None,
            split: Split::default(),
            earlier_subjects: BTreeSet::new(),
            imported: false,
            names_are_hashed: false,
        }
    }
}

/// A network with its weights, and with what its inputs and outputs mean.
///
/// ```
/// use avc_models::{Model, Network, Schema, ndarray::Array2};
///
/// let model = Model::new(Network::bigru(), Schema::new(3), 0)?;
/// let mut features = Array2::<f32>::zeros((10, 3));
/// features[[4, 0]] = f32::NAN; // A frame without a face.
///
/// let estimates = model.predict(features.view())?.frames;
/// assert_eq!(estimates.len(), 10);
/// assert!(estimates[3].is_valid());
/// assert!(!estimates[4].is_valid());
/// # Ok::<(), avc_models::Error>(())
/// ```
#[derive(Debug)]
pub struct Model {
    pub(crate) record: Record,
    pub(crate) shape: Shape,
    pub(crate) weights: Vec<f32>,
    pub(crate) device: Device,
    pub(crate) backend: Backend,
    pub(crate) file: Option<PathBuf>,
    pub(crate) built_in: Option<&'static str>,
}

impl Model {
    /// An untrained model, with weights drawn from PyTorch's initial ranges.
    ///
    /// # Errors
    /// If a size of the network is out of its range.
    pub fn new(network: Network, schema: Schema, seed: u64) -> Result<Self, Error> {
        let mut weights = Vec::new();
        for tensor in network.shape(schema.width)?.tensors() {
            let mut rng = SeededRng::new(seed, &tensor.name, 0);
            let bound = if network.architecture.is_frozen(&network, &tensor.name) {
                0.0
            } else {
                tensor.bound
            };
            weights.extend((0..tensor.size()).map(|_| rng.uniform(-bound, bound) as f32));
        }
        Self::from_parts(Record::new(network, schema), weights, Device::Cpu)
    }

    pub(crate) fn from_parts(
        record: Record,
        weights: Vec<f32>,
        device: Device,
    ) -> Result<Self, Error> {
        let shape = record.network.shape(record.schema.width)?;
        let backend = Backend::new(device, shape, &weights)?;
        Ok(Self { backend, record, shape, weights, device, file: None, built_in: None })
    }

    /// A copy that runs on `device`.
    ///
    /// # Errors
    /// If the device is missing, or its feature is off.
    pub fn on_device(&self, device: Device) -> Result<Self, Error> {
        let copy = Self::from_parts(self.record.clone(), self.weights.clone(), device)?;
        Ok(Self { file: self.file.clone(), built_in: self.built_in, ..copy })
    }

    /// Where it runs.
    pub fn device(&self) -> Device {
        self.device
    }

    /// The file that it was loaded from.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Which built-in model it is, such as `general-2`. The number rises whenever that model's values change.
    pub fn built_in(&self) -> Option<&'static str> {
        self.built_in
    }

    /// What turns rows of features into its input.
    pub fn front_end(&self) -> FrontEnd<'_> {
        FrontEnd::new(self.schema()).scaled_by(self.record.scaling.as_ref())
    }

    /// Makes this what its features go through, for a model that was trained on features that had been.
    ///
    /// # Errors
    /// If it is for another number of features.
    pub fn set_scaling(&mut self, scaling: Scaling) -> Result<(), Error> {
        self.check_width(scaling.means().len())?;
        self.record.scaling = Some(scaling);
        Ok(())
    }

    /// Records what the data that it was fine-tuned on says: how its labels were read, and whatever the
    /// model did not know of its features.
    pub fn record_training_data(&mut self, data: &Schema) {
        let own = &mut self.record.schema;
        if own.names.is_empty() {
            own.names.clone_from(&data.names);
        }
        own.fps = own.fps.or(data.fps);
        if own.extractor.is_none() {
            own.extractor.clone_from(&data.extractor);
        }
        own.preparation = own.preparation.after(&data.preparation);
        own.delay = data.delay;
        own.rating.clone_from(&data.rating);
        own.hold_labels = data.hold_labels;

        own.roles = data.roles.over(&own.roles);
    }

    /// From now on, it gives its estimates on this scale.
    pub fn set_scale(&mut self, scale: LabelScale) {
        self.record.schema.scale = scale;
    }

    /// From now on, it learns and gives only this dimension, or both.
    pub fn set_only(&mut self, only: Option<Dimension>) {
        self.record.schema.only = only;
    }

    /// Its form.
    pub fn network(&self) -> &Network {
        &self.record.network
    }

    /// The features that it takes, their rate, and the scale of its outputs.
    pub fn schema(&self) -> &Schema {
        &self.record.schema
    }

    /// How it was last trained.
    pub fn training(&self) -> Option<&Training> {
        self.record.training.as_ref()
    }

    pub(crate) fn inputs(&self) -> usize {
        self.network().inputs(self.schema().width)
    }

    pub(crate) fn check_width(&self, width: usize) -> Result<(), Error> {
        let own = self.schema().width;
        if width != own {
            let cause = message!("{width} features in a frame, but the model takes {own}");
            return Err(Error::Data(cause));
        }
        Ok(())
    }

    /// Adds a window or bag, scaled. A network that sees gaps gets zeros for an invalid frame, and any
    /// other only the valid ones. Gives the number of frames added.
    pub(crate) fn add_to(&self, batch: &mut Batch, features: ArrayView2<'_, f32>) -> usize {
        let inputs = self.inputs();
        let network = self.network();
        let start = batch.frames.len();
        let keeps_time = network.architecture.keeps_time();
        let front_end = self.front_end();
        let leading = features.slice(s![.., ..inputs]);
        for (frame, usable) in leading.rows().into_iter().zip(usable_rows(features)) {
            if usable {
                front_end.append_scaled(frame, &mut batch.frames);
            } else if network.architecture.sees_gaps() {
                batch.frames.resize(batch.frames.len() + inputs, 0.0);
            }
        }
        let added = (batch.frames.len() - start) / inputs;
        if !keeps_time && network.labels_frames() {
            batch.lengths.extend(std::iter::repeat_n(1, added));
        } else if added > 0 {
            batch.lengths.push(added);
        }
        added
    }

    pub(crate) fn to_label(&self, [arousal, valence]: Pair) -> Result<Av, Error> {
        if !(arousal.is_finite() && valence.is_finite()) {
            let cause = "the features are so large that the model's output is not finite";
            return Err(Error::Data(cause.into()));
        }
        let own = self.network().scale();
        let scale = self.schema().scale;
        let on_label_scale = |value| own.convert(value, scale).clamp(scale.low(), scale.high());
        Ok(Av { arousal, valence }.map(on_label_scale))
    }
}
