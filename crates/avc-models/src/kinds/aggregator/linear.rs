//! An aggregator whose weights are set, and not trained, to compute a linear formula.

use std::num::NonZeroUsize;

use avc_core::Av;
use avc_features::{Scaling, Schema};

use crate::model::Record;
use crate::{Aggregation, Error, Model, Network};

const HIDDEN: usize = 16;
/// The formula's value passes the layer of tanh this much smaller, where that is nearly straight.
const SHRINK: f32 = 0.25;

impl Model {
    /// A per-frame aggregator that gives about `tanh(weights . frame + bias)` in -1..1, and live the mean over
    /// `window` frames. It can be fine-tuned like any other. Each feature is divided by its `inertia` and its weight
    /// multiplied by it, so that the larger that is, the more steps it takes to change what the feature does.
    ///
    /// ```
    /// use avc_models::{Av, Model, Schema, ndarray::array};
    ///
    /// let weights = Av { arousal: vec![0.1, 0.0], valence: vec![0.2, -0.3] };
    /// let bias = Av { arousal: 0.0, valence: 0.1 };
    /// let model = Model::linear(Schema::new(2), &weights, bias, &[10.0; 2], 1.try_into()?)?;
    /// let estimate = model.predict(array![[1.0, 2.0]].view())?.overall();
    /// assert!((estimate.arousal - 0.1f32.tanh()).abs() < 1e-3);
    /// assert!((estimate.valence + 0.3f32.tanh()).abs() < 1e-3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Unless there is a weight and an inertia above 0 for each feature.
    pub fn linear(
        schema: Schema,
        weights: &Av<Vec<f32>>,
        bias: Av,
        inertia: &[f32],
        window: NonZeroUsize,
    ) -> Result<Self, Error> {
        let width = schema.width;
        let network = Network {
            aggregation: Aggregation::PerFrame,
            hidden: HIDDEN,
            window: Some(window),
            ..Network::aggregator()
        };
        // The other units keep their random weights, and have no say until they are trained.
        let mut model = Self::new(network, schema, 0)?;
        model.check_width(weights.arousal.len())?;
        model.check_width(weights.valence.len())?;
        let scaling = Scaling::new(vec![0.0; width], inertia.to_vec());
        model.set_scaling(
            scaling
                .ok_or_else(|| Error::Setting("each feature needs an inertia above 0".into()))?,
        )?;

        let formulas = [(&weights.arousal, bias.arousal), (&weights.valence, bias.valence)];
        for (tensor, place) in model.shape.places() {
            let values = &mut model.weights[place];
            for (unit, (weights, bias)) in formulas.into_iter().enumerate() {
                // GeLU(x) - GeLU(-x) is x, so each formula takes two units of the last layer.
                let [plus, minus] = [2 * unit, 2 * unit + 1];
                match tensor.name.as_str() {
                    "project.weight" => {
                        for (index, value) in values[unit * width..][..width].iter_mut().enumerate()
                        {
                            *value = weights[index] * inertia[index];
                        }
                    }
                    "project.bias" => values[unit] = bias,
                    "key.weight" => set_row(values, unit, &[(unit, SHRINK)]),
                    "key.bias" | "head.bias" => values[unit] = 0.0,
                    "value.weight" => {
                        set_row(values, plus, &[(unit, SHRINK.recip())]);
                        set_row(values, minus, &[(unit, -SHRINK.recip())]);
                    }
                    "value.bias" => values[plus..=minus].fill(0.0),
                    // 2 sigmoid(2 x) - 1 is tanh(x).
                    "head.weight" => set_row(values, unit, &[(plus, 2.0), (minus, -2.0)]),
                    _ => {}
                }
            }
        }
        Self::from_parts(Record { imported: true, ..model.record }, model.weights, model.device)
    }
}

/// Gives a row of a hidden layer's weights these entries, and zeros.
fn set_row(weights: &mut [f32], row: usize, entries: &[(usize, f32)]) {
    let row = &mut weights[row * HIDDEN..][..HIDDEN];
    row.fill(0.0);
    for &(column, weight) in entries {
        row[column] = weight;
    }
}
