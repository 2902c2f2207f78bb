use avc_experiments::Inference;

#[derive(clap::Args)]
pub struct InferenceArgs {
    /// Give what `avc live` would have given: the model sees only the past
    #[arg(long)]
    streaming: bool,
    /// bigru: let its windows overlap, so that their borders leave no jumps
    #[arg(long, conflicts_with = "streaming")]
    overlap: bool,
}

impl InferenceArgs {
    pub fn inference(&self) -> Inference {
        if self.streaming {
            Inference::Streaming
        } else if self.overlap {
            Inference::Overlapping
        } else {
            Inference::Offline
        }
    }
}
