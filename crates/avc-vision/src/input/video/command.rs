//! The command line of ffmpeg.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use avc_jobs::FileError;

use super::seek::Seek;
use super::{Capture, RtspTransport, Source, container, probe};
use crate::Error;
use crate::input::image::MOST_PIXELS;

/// Containers whose clock ffmpeg would start at the first picture, unless their sound is read too.
const BROADCAST: [&str; 6] = ["m2ts", "mpeg", "mpg", "mts", "ts", "vob"];

/// A thread for each frame would delay them, and `low_delay` puts B-frames out of order.
const WITHOUT_DELAY: [&str; 4] = ["-thread_type", "slice", "-analyzeduration", "500000"];

/// If we are killed while ffmpeg waits for its source, it never notices. So a shell waits beside it for a
/// line on our pipe, and ends it if the pipe closes without one.
const WATCHED: &str = concat!(
    "exec 3<&0; ",
    "(read -r _ <&3 || kill -9 $$) >/dev/null 2>&1 & ",
    r#"exec ffmpeg "$@" </dev/null 3<&-"#,
);

/// `marker` names the filters that log each frame, once as it is decoded and once as we get it.
pub(super) fn decoding(
    source: &Source,
    capture: &Capture,
    seek: Option<&Seek>,
    marker: &str,
) -> Result<Command, Error> {
    let keep_times = keep_times()?;
    let mut ffmpeg = if *source == Source::StandardInput {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.stdin(Stdio::inherit());
        ffmpeg
    } else if cfg!(unix) && !source.is_stored() {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHED, "ffmpeg"]).stdin(Stdio::piped());
        shell
    } else {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.stdin(Stdio::null());
        ffmpeg
    };
    ffmpeg.args(["-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info"]);
    ffmpeg.args(["-max_pixels", &MOST_PIXELS.to_string()]);
    ffmpeg.args(seek.map(Seek::arguments).unwrap_or_default());
    ffmpeg.args(input(source, capture, std::env::consts::OS)?);

    // Square RGB pixels, and each frame's time in microseconds to the log. `V` passes over cover art.
    let selection = seek.map(Seek::filter).unwrap_or_default();
    let filters = format!(
        "showinfo@decoded{marker}=checksum=0,{selection}scale=trunc(iw*sar):ih,format=rgb24,\
         settb=AVTB,showinfo@{marker}=checksum=0"
    );
    ffmpeg.args(["-map", "0:V:0", "-vf", &filters]);
    ffmpeg.args(keep_times);
    if keeps_sizes() {
        ffmpeg.arg("-noautoscale");
    }
    ffmpeg.args(["-threads", "1", "-f", "rawvideo", "pipe:1"]);
    if source.is_stored() && crate::input::is_one_of(source.name(), &BROADCAST) {
        ffmpeg.args(["-map", "0:V:0", "-map", "0:a?", "-ignore_unknown"]);
        ffmpeg.args(["-c", "copy", "-f", "null", "-"]);
    }
    ffmpeg.env("AV_LOG_FORCE_NOCOLOR", "1").stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(ffmpeg)
}

/// With these flags, no frame is repeated or dropped. ffmpeg 5.1 renamed them.
pub(super) fn keep_times() -> Result<[&'static str; 2], Error> {
    let flag = if help()?.contains("-fps_mode") { "-fps_mode" } else { "-vsync" };
    Ok([flag, "passthrough"])
}

/// The prefix keeps a name with a colon from being read as a protocol.
pub(super) fn file_argument(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

/// Whether a frame of another size than the first comes as it is. Before 4.4, ffmpeg stretches it.
pub(super) fn keeps_sizes() -> bool {
    help().is_ok_and(|help| help.contains("-autoscale"))
}

fn help() -> Result<&'static str, Error> {
    static HELP: OnceLock<String> = OnceLock::new();
    if let Some(help) = HELP.get() {
        return Ok(help);
    }
    let help = probe::ask(["-h", "long"])?;
    Ok(HELP.get_or_init(|| help))
}

fn input(source: &Source, capture: &Capture, system: &str) -> Result<Vec<OsString>, Error> {
    let mut args: Vec<String> = Vec::new();
    let mut add = |flag: &str, value: &str| args.extend([flag.to_owned(), value.to_owned()]);
    match source {
        Source::File(path) => {
            std::fs::metadata(path).map_err(FileError::at(path))?;
            if capture.repeats {
                add("-stream_loop", "-1");
            }
            if let Some(fps) = capture.camera_fps {
                add("-r", &fps.to_string());
            }
            // Read by its index, an AVI keeps its later frames' times where damage has cost some.
            if crate::input::is_one_of(path, &["avi"]) && container::is_whole(path) == Some(true) {
                add("-fflags", "+sortdts");
            }
            // A file's name need not be Unicode.
            let mut args: Vec<OsString> = args.into_iter().map(OsString::from).collect();
            args.extend(["-i".into(), file_argument(path)]);
            return Ok(args);
        }
        Source::Camera(name) if system == "windows" && !name.starts_with("video=") => {
            let cause = "on Windows, name a camera as video=NAME; \
                         `ffmpeg -list_devices true -f dshow -i dummy` lists the names";
            return Err(Error::media(source.name(), cause));
        }
        Source::Camera(name) => {
            let (driver, usual_fps) = match system {
                "macos" => ("avfoundation", Some(30.0)),
                "windows" => ("dshow", None),
                _ => ("v4l2", None),
            };
            add("-f", driver);
            if let Some(fps) = capture.camera_fps.or(usual_fps) {
                add("-framerate", &fps.to_string());
            }
            if let Some((width, height)) = capture.camera_size {
                add("-video_size", &format!("{width}x{height}"));
            }
            if let Some(format) = &capture.camera_format {
                let flag = match system {
                    "windows" if format == "mjpeg" => "-vcodec",
                    "windows" | "macos" => "-pixel_format",
                    _ => "-input_format",
                };
                add(flag, format);
            }
            add("-i", name);
        }
        Source::Stream(url) => {
            if let Some(transport) = capture.rtsp_transport
                && url.starts_with("rtsp")
            {
                add("-rtsp_transport", if transport == RtspTransport::Tcp { "tcp" } else { "udp" });
            }
            args.extend(WITHOUT_DELAY.map(String::from));
            args.extend(["-i", url].map(String::from));
        }
        Source::Topic(_) => {
            return Err(Error::media(
                source.name(),
                "a ROS 2 topic is read by a live session alone",
            ));
        }
        Source::StandardInput => {
            if let Some(fps) = capture.camera_fps {
                add("-r", &fps.to_string());
            }
            args.extend(WITHOUT_DELAY.map(String::from));
            args.extend(["-copyts", "-i", "pipe:0"].map(String::from));
        }
    }
    Ok(args.into_iter().map(OsString::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(source: &Source, capture: &Capture, system: &str) -> String {
        match input(source, capture, system) {
            Ok(args) => args.join(" ".as_ref()).into_string().unwrap(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn cameras_and_streams_are_asked_for_what_the_user_set() {
        let camera = Source::Camera("0".into());
        let usual = Capture::default();
        let own = Capture {
            camera_fps: Some(15.0),
            camera_size: Some((640, 480)),
            rtsp_transport: Some(RtspTransport::Tcp),
            ..Capture::default()
        };
        assert_eq!(line(&camera, &usual, "macos"), "-f avfoundation -framerate 30 -i 0");
        assert_eq!(
            line(&camera, &own, "macos"),
            "-f avfoundation -framerate 15 -video_size 640x480 -i 0"
        );
        let compressed = Capture { camera_format: Some("mjpeg".into()), ..Capture::default() };
        assert_eq!(line(&camera, &compressed, "linux"), "-f v4l2 -input_format mjpeg -i 0");
        assert!(
            !own.is_past_usb_2()
                && Capture { camera_size: Some((1280, 720)), ..Capture::default() }.is_past_usb_2()
        );
        assert!(line(&camera, &usual, "windows").contains("video=NAME"));
        assert!(
            line(&Source::named("rtsp://localhost/a"), &own, "linux")
                .starts_with("-rtsp_transport tcp")
        );
    }
}
