use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use avc_live::{Feed, Pace, Page, Pipeline, Settings, Source};

use super::load_model;
use crate::args::{Common, VisionArgs, finite};
use crate::console::{Console, complain};
use crate::live_view::LiveView;

#[derive(clap::Args)]
pub struct Live {
    /// A camera (0, /dev/video0), a video file, or a stream's URL
    source: OsString,
    /// A model file, or `starter`
    #[arg(long, default_value = "starter")]
    model: PathBuf,
    /// Show a page at http://127.0.0.1:PORT
    #[arg(long, value_name = "PORT")]
    serve: Option<u16>,
    /// Read every frame, as fast as possible, in place of keeping to the clock
    #[arg(long)]
    every_frame: bool,
    /// Hold the estimate of a face that is turned further [default: the model's, or else 50]
    #[arg(long, value_name = "DEGREES")]
    max_angle: Option<f32>,
    /// How long an estimate is held
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().hold, value_parser = finite)]
    hold: f64,
    #[command(flatten)]
    vision: VisionArgs,
}

impl Live {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let model = load_model(&self.model, common)?;
        let (finder, extractor) = self.vision.load(Some(model.schema()), console)?;
        let mut settings = Settings::for_model(&model);
        settings.max_angle = self.max_angle.unwrap_or(settings.max_angle);
        settings.hold = self.hold;
        if let Some((given, learned)) = self.max_angle.zip(model.schema().preparation.max_angle)
            && given > learned
        {
            let limit = settings.max_angle_for(&model);
            console.warn(&format!("the model learned from heads within {learned}°, less than --max-angle; it gets them within {limit}°"));
        }
        let mut pipeline = Pipeline::new(&finder, &*extractor, &model, settings)?;
        let page = self.serve.map(|port| Page::serve(port, model.schema().scale)).transpose()?;
        page.iter().for_each(|page| complain("page", &format!("http://{}", page.address())));

        let feed = Feed::open(
            &Source::named(self.source),
            if self.every_frame { Pace::EveryFrame } else { Pace::Live },
        )?;
        let stopper = feed.stopper();
        ctrlc::set_handler(move || {
            stopper.stop();
            // The loop ends at once, unless it is stuck on a pipe that nobody reads.
            std::thread::sleep(Duration::from_secs(2));
            std::process::exit(130);
        })?;
        let mut view = LiveView::new(model.schema().scale, !common.json);
        for frame in feed {
            let frame = frame?;
            let reading = pipeline.push(&frame)?;
            console.print_either(&view.text(&reading), &reading)?;
            if let Some(page) = &page {
                page.show(frame, reading);
            }
        }
        let times = pipeline.stage_times();
        complain(
            "times",
            &if common.json { serde_json::to_string(&times)? } else { times.to_string() },
        );
        Ok(())
    }
}
