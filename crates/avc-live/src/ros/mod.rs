//! A ROS 2 node that needs no ROS installation.

mod inputs;
mod network;
mod outputs;

use avc_core::LabelScale;
use avc_jobs::Observer;
use avc_pipeline::Pipeline;
use avc_vision::Stopper;

use crate::{Error, MarkedEstimates, Page, Update};
use inputs::{Input, Inputs};
use network::Network;
use outputs::Outputs;

pub(crate) struct Node {
    inputs: Inputs,
    outputs: Outputs,
    network: Network,
    /// Those since the last mark.
    frames: usize,
}

impl Node {
    /// It listens on the topics of `images` and `marks`. `scale` is that of the model's labels.
    pub(crate) fn start(images: &str, marks: &str, scale: LabelScale) -> Result<Self, Error> {
        let network = Network::join()?;
        let outputs = Outputs::new(&network, scale)?;
        Ok(Self { inputs: Inputs::new(images, marks), outputs, network, frames: 0 })
    }

    pub(crate) fn stopper(&self) -> Stopper {
        self.inputs.stopper.clone()
    }

    /// Waits for the next image or mark, and publishes what the pipeline makes of it.
    pub(crate) fn step(
        &mut self,
        pipeline: &mut Pipeline,
        page: Option<&Page>,
        observer: Observer,
    ) -> Result<Option<Update>, Error> {
        let Some(input) = self.inputs.next(&self.network, observer)? else { return Ok(None) };
        let header = &self.inputs.header;
        Ok(Some(match input {
            Input::Frame(frame) => {
                page.inspect(|page| page.expect_reading());
                let reading = pipeline.push(&frame)?;
                self.outputs.publish(&self.network, header, &frame.image, &reading)?;
                self.frames += 1;
                Update::Frame(frame, reading)
            }
            Input::Mark(mark) => {
                let people = pipeline.next_stretch()?;
                let event = mark.event().unwrap_or_default().to_owned();
                let frames = std::mem::take(&mut self.frames);
                self.outputs.publish_stretch(header, &event, frames, &people);
                Update::Stretch(MarkedEstimates { event, frames, people })
            }
        }))
    }
}

impl std::fmt::Debug for Node {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Node").finish_non_exhaustive()
    }
}
