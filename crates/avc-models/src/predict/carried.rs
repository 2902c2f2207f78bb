//! The causal model's state, carried from frame to frame and across gaps.

use avc_core::Av;
use avc_core::ndarray::aview1;
use avc_features::Arrival;

use crate::backend::State;
use crate::{Error, Model};

#[derive(Debug)]
pub(super) struct Carried {
    state: State,
    /// A gap of more frames than this resets the state. A shorter one leaves it as it is.
    longest_gap: usize,
    gap: usize,
    scaled: Vec<f32>,
    /// The pair of the latest valid frame since the state was reset.
    pub(super) latest: Option<Av>,
}

impl Carried {
    pub(super) fn new(longest_gap: usize) -> Self {
        Self { state: State::default(), longest_gap, gap: 0, scaled: Vec::new(), latest: None }
    }

    pub(super) fn receive(&mut self, model: &Model, arrival: Arrival) -> Result<(), Error> {
        let Arrival::Frame(frame) = arrival else {
            self.reset();
            return Ok(());
        };
        if !frame.iter().all(|value| value.is_finite()) {
            self.gap = self.gap.saturating_add(1);
            if self.gap > self.longest_gap {
                self.reset();
            }
            return Ok(());
        }
        self.gap = 0;
        self.scaled.clear();
        model.front_end().append_scaled(aview1(&frame[..model.inputs()]), &mut self.scaled);
        let outputs = model.backend.step(&self.scaled, &mut self.state)?;
        // A state that is not finite would spoil every later frame.
        let label = model.to_label(outputs).inspect_err(|_| self.reset())?;
        self.latest = Some(label);
        Ok(())
    }

    fn reset(&mut self) {
        self.state.reset();
        self.latest = None;
    }
}
