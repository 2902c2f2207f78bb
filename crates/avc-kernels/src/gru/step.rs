//! A one-way GRU, a frame at a time.

use super::Gru;
use super::direction::DirectionTape;
use crate::grid::Grid;
use crate::layout::{OUTPUTS, ShapeError};

/// What a one-way [`Gru`] remembers of one sequence. The default is the state before any frame.
#[derive(Debug, Default)]
pub struct GruState {
    input: Grid,
    layers: Vec<DirectionTape>,
    head: Grid,
}

impl GruState {
    /// Goes back to the state before any frame.
    pub fn reset(&mut self) {
        self.layers.iter_mut().for_each(DirectionTape::forget);
    }
}

impl Gru {
    /// Moves `state` on by one frame, and gives that frame's outputs: the same bits as
    /// [`forward`](Self::forward) gives for it in the whole sequence. Only a state's first step allocates.
    ///
    /// # Errors
    /// If the network is bidirectional, or the frame has another width.
    pub fn step(&self, frame: &[f32], state: &mut GruState) -> Result<[f32; OUTPUTS], ShapeError> {
        ShapeError::check("directions", 1, self.shape.directions)?;
        ShapeError::check("features", self.shape.inputs, frame.len())?;
        state.layers.resize_with(self.shape.layers, DirectionTape::default);
        state.input.resize(1, frame.len());
        state.input.row_mut(0).copy_from_slice(frame);

        let mut input = &state.input;
        for (layer, tape) in self.layers.iter().zip(&mut state.layers) {
            layer[0].step(input, tape);
            input = &tape.output;
        }
        state.head.resize(1, OUTPUTS);
        self.head.apply(self.isa, input.matrix(), state.head.output(0));
        let mut outputs = [0.0; OUTPUTS];
        outputs.copy_from_slice(state.head.row(0));
        Ok(outputs)
    }
}
