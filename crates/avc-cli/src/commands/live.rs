use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use avc_live::{Capture, Feed, Pace, Page, Pipeline, RtspTransport, Settings, Source};
use avc_vision::{Cancel, Media};

use super::load_model;
use crate::advice::with_flags;
use crate::args::{Common, VisionArgs, finite, one_of};
use crate::backlog::reader_is_behind;
use crate::console::{Console, complain};
use crate::live_view::LiveView;

/// The page stays for this long, however short the source is, so that there is time to open it.
const SHORTEST_SERVING: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Live {
    /// A camera (0, /dev/video0), a video file, a ROS bag, a stream's URL, or - for standard input
    source: OsString,
    /// A model file, `general` or `starter`
    #[arg(long, default_value = "starter")]
    model: PathBuf,
    /// Show a page at http://127.0.0.1:PORT
    #[arg(long, value_name = "PORT")]
    serve: Option<u16>,
    /// Read every frame, as fast as possible, in place of keeping to the clock
    #[arg(long)]
    every_frame: bool,
    /// Play a file again and again
    #[arg(long = "loop")]
    repeats: bool,
    /// Hold the estimate of a face that is turned further [default: the model's, or else 50]
    #[arg(long, value_name = "DEGREES")]
    max_angle: Option<f32>,
    /// How long an estimate is held
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = Settings::default().hold,
        value_parser = finite
    )]
    hold: f64,
    /// Make each person's estimates relative to their first seconds in view, in which their face rests
    #[arg(long, value_name = "SECONDS", value_parser = finite)]
    neutral_seconds: Option<f64>,
    /// The frames a second to ask a camera for [default: its own; 30 on macOS], or those of bare JPEGs on standard input
    #[arg(long, value_name = "FPS", value_parser = finite)]
    camera_fps: Option<f64>,
    /// The size to ask a camera for
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    camera_size: Option<(u32, u32)>,
    /// The topic of a ROS bag's images, if it has several
    #[arg(long)]
    topic: Option<String>,
    /// How an RTSP stream's packets travel [default: udp, or else tcp]
    #[arg(long, value_parser = one_of::<RtspTransport>(&["tcp", "udp"]))]
    rtsp_transport: Option<RtspTransport>,
    #[command(flatten)]
    vision: VisionArgs,
}

fn size(text: &str) -> Result<(u32, u32), &'static str> {
    if let Some((width, height)) = text.split_once('x')
        && let Ok(width) = width.parse()
        && let Ok(height) = height.parse()
    {
        return Ok((width, height));
    }
    Err("write WIDTHxHEIGHT, such as 1280x720")
}

fn linger(started: Instant, interrupted: &Cancel) {
    let is_waiting = || started.elapsed() < SHORTEST_SERVING && !interrupted.is_cancelled();
    if is_waiting() {
        let seconds = SHORTEST_SERVING.saturating_sub(started.elapsed()).as_secs();
        complain(
            "note",
            &format!(
                "the page stays for {seconds} s, or until Ctrl-C; --loop plays a file again and \
                 again"
            ),
        );
    }
    while is_waiting() {
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Live {
    pub fn run(self, common: &Common, console: &Console) -> anyhow::Result<()> {
        let model = load_model(&self.model, common)?;
        let (finder, extractor) = self.vision.load(Some(model.schema()), console)?;
        let mut settings = Settings::for_model(&model);
        settings.max_angle = self.max_angle.unwrap_or(settings.max_angle);
        settings.hold = self.hold;
        settings.neutral_seconds = self.neutral_seconds;
        if let Some(given) = self.max_angle
            && let Some(learned) = model.schema().preparation.max_angle
            && given > learned
        {
            let limit = settings.max_angle_for(&model);
            console.warn(&format!(
                "the model learned from heads within {learned}°, less than --max-angle; it gets \
                 them within {limit}°"
            ));
        }
        let mut pipeline = Pipeline::new(&finder, &*extractor, &model, settings)?;
        let page = self.serve.map(|port| Page::serve(port, model.schema().scale)).transpose()?;
        if let Some(page) = &page {
            page.name_features(&extractor.feature_names());
            complain("page", &format!("http://{}", page.address()));
        }

        let started = Instant::now();
        let mut feed = self.feed(console)?;
        let stopper = feed.stopper();
        let interrupted = Cancel::default();
        let interrupt = interrupted.clone();
        ctrlc::set_handler(move || {
            interrupt.cancel();
            stopper.stop();
            // The loop ends at once, unless it is stuck on a pipe that nobody reads.
            std::thread::sleep(Duration::from_secs(2));
            std::process::exit(130);
        })?;
        let mut view = LiveView::new(model.schema().scale, !common.json);
        let mut unprinted = 0;
        for frame in &mut feed {
            let read = frame.and_then(|frame| Ok((pipeline.push(&frame)?, frame)));
            if let Some(page) = &page
                && let Err(error) = &read
            {
                page.end(Some(&with_flags(&error.to_string())));
            }
            let (reading, frame) = read?;
            if !self.every_frame && reader_is_behind() {
                unprinted += 1;
            } else {
                console.print_either(&view.text(&reading), &reading)?;
            }
            if let Some(page) = &page {
                page.show(frame, reading);
            }
        }
        if let Some(warning) = feed.take_warning() {
            console.warn(&warning.to_string());
        }
        if unprinted > 0 {
            console.warn(&format!(
                "{unprinted} lines were left out because their reader was behind; to keep all, \
                 write to a file"
            ));
        }
        let times = pipeline.stage_times();
        let times = if common.json { serde_json::to_string(&times)? } else { times.to_string() };
        complain("times", &times);
        if let Some(page) = &page {
            page.end(None);
            linger(started, &interrupted);
        }
        Ok(())
    }

    fn feed(&self, console: &Console) -> anyhow::Result<Feed> {
        let source = Source::named(&self.source);
        let mut capture = Capture::default();
        capture.camera_fps = self.camera_fps;
        capture.camera_size = self.camera_size;
        capture.rtsp_transport = self.rtsp_transport;
        capture.topic = self.topic.clone();
        capture.repeats = self.repeats
            && matches!(&source, Source::File(path) if path.is_file() || path.is_dir());
        let is_bag = matches!(Media::at(self.source.as_ref()), Ok(Some(Media::Bag { .. })));
        let is_camera = matches!(source, Source::Camera(_));
        let is_rtsp = matches!(&source, Source::Stream(url) if url.starts_with("rtsp"));
        let takes_a_rate = is_camera || source == Source::StandardInput;
        let idle = [
            ("--camera-fps", self.camera_fps.is_some() && !takes_a_rate),
            ("--loop", self.repeats && !capture.repeats),
            ("--topic", self.topic.is_some() && !is_bag),
            ("--camera-size", self.camera_size.is_some() && !is_camera),
            ("--rtsp-transport", self.rtsp_transport.is_some() && !is_rtsp),
        ];
        console.warn_of_idle(&idle, "on this source");
        let pace = if self.every_frame { Pace::EveryFrame } else { Pace::Live };
        Ok(Feed::open_with(&source, pace, &capture)?)
    }
}
