//! The command that follows a source in real time.

use std::time::{Duration, Instant};

use avc_jobs::{Cancel, Message};
use avc_live::{Ending, LiveSettings, Source, Update};
use avc_vision::Stopper;
use serde_json::json;

use super::{Command, FEATURES, OPTIONS, one};
use crate::backlog::reader_is_behind;
use crate::console::{Console, complain, with_flags};
use crate::flag::{Flag, Kind, choice, flag, number, path, switch, text};
use crate::invocation::Invocation;
use crate::live_view::LiveView;
use crate::shared_flags::{NEUTRAL_SECONDS, TOPIC};

/// The page stays for this long, however short the source is, so that there is time to open it.
const SHORTEST_SERVING: Duration = Duration::from_secs(20);

pub const LIVE: Command = Command {
    name: "live",
    about: "Follow everyone in a camera's view, a video or a stream",
    arguments: &[one(
        "SOURCE",
        "A camera (0, /dev/video0), a video file, a ROS bag, ros2:TOPIC, a stream's URL, or - for standard input",
    )],
    flags: &[(OPTIONS, FLAGS), FEATURES],
    usual: "model serve hide-faces every-frame",
    example: "0 --serve 8765",
    run: live,
};

const FLAGS: &[Flag] = &[
    path("model", "MODEL", "A model file, `general` or `starter` [default: general]"),
    number("serve", "PORT", "Show a page on this machine; its address holds a secret"),
    switch(
        "hide-faces",
        "With --serve: show 3D faces on a plain ground, with no pixel of the source",
    ),
    switch(
        "every-frame",
        "Read every frame, as fast as possible, in place of keeping to the clock",
    ),
    switch("loop", "Play a file again and again"),
    number(
        "max-angle",
        "DEGREES",
        "Hold the estimate of a face that is turned further [default: the model's, or else 50]",
    ),
    number("hold", "SECONDS", "How long an estimate is held [default: 2]"),
    NEUTRAL_SECONDS,
    number(
        "camera-fps",
        "FPS",
        "The frames a second to ask a camera for [default: its own; 30 on macOS], or those of a stream that states none",
    ),
    flag("camera-size", Kind::Numbers('x'), "WIDTHxHEIGHT", "The size to ask a camera for"),
    text(
        "camera-format",
        "NAME",
        "The format to ask a camera for [default: on Linux, mjpeg where the size and rate need it]",
    ),
    TOPIC,
    text(
        "marks",
        "TOPIC",
        "With ros2:TOPIC, a message on this topic ends a stretch [default: /avc/marks]",
    ),
    choice(
        "rtsp-transport",
        &["tcp", "udp"],
        "How an RTSP stream's packets travel [default: udp, or else tcp]",
    ),
];

fn live(invocation: &Invocation, console: &Console) -> anyhow::Result<()> {
    let settings: LiveSettings = invocation.settings()?;
    let source = Source::named(invocation.argument("SOURCE"));
    let observer = console.observer();
    let mut session = settings.start(&source, &observer)?;
    if let Some(page) = &session.page {
        complain("page", format!("http://{}", page.address()));
    }
    let started = Instant::now();
    let interrupted = stop_on_ctrl_c(session.stopper())?;

    let mut view = LiveView::new(session.engine.model().schema().scale, !console.json);
    let mut unprinted = 0;
    loop {
        let update = session.step(&observer);
        if let Some(page) = &session.page
            && let Err(error) = &update
        {
            page.end(Ending::Failed(with_flags(&Message::of(error))));
        }
        match update? {
            Some(Update::Frame(frame, reading)) => {
                if !settings.every_frame && reader_is_behind() {
                    unprinted += 1;
                } else {
                    console.print_either(view.text(&reading), &reading)?;
                }
                if let Some(page) = &session.page {
                    page.show(frame, reading);
                }
            }
            Some(Update::Stretch(stretch)) => {
                console.print_either(view.stretch_text(&stretch), json!({"stretch": stretch}))?;
            }
            None => break,
        }
    }

    if unprinted > 0 {
        console.warn(format!(
            "{unprinted} lines were left out because their reader was behind; to keep all, write \
             to a file"
        ));
    }
    let times = session.stage_times();
    complain(
        "times",
        if console.json { serde_json::to_string(&times)? } else { times.to_string() },
    );
    if let Some(page) = &session.page {
        page.end(if interrupted.is_cancelled() { Ending::Stopped } else { Ending::Ended });
        linger(started, &interrupted);
    }
    Ok(())
}

/// Gives the switch that says whether it was pressed.
fn stop_on_ctrl_c(stopper: Stopper) -> anyhow::Result<Cancel> {
    let interrupted = Cancel::default();
    let interrupt = interrupted.clone();
    ctrlc::set_handler(move || {
        interrupt.cancel();
        stopper.stop();
        // The loop ends at once, unless it is stuck on a pipe that nobody reads.
        std::thread::sleep(Duration::from_secs(2));
        std::process::exit(130);
    })?;
    Ok(interrupted)
}

fn linger(started: Instant, interrupted: &Cancel) {
    let is_waiting = || started.elapsed() < SHORTEST_SERVING && !interrupted.is_cancelled();
    if is_waiting() {
        let seconds = SHORTEST_SERVING.saturating_sub(started.elapsed()).as_secs();
        let advice = "--loop plays a file again and again";
        complain("note", format!("the page stays for {seconds} s, or until Ctrl-C; {advice}"));
    }
    while is_waiting() {
        std::thread::sleep(Duration::from_millis(50));
    }
}
