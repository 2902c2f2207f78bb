#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::browser::Browser;
use crate::{Desk, number};

fn readings(desk: &Desk, line: &str) -> Vec<Value> {
    desk.run(&format!("live --model starter {line} --json"))
        .0
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn people(reading: &Value) -> &Vec<Value> {
    reading["people"].as_array().unwrap()
}

fn ids(readings: &[Value]) -> BTreeSet<u64> {
    readings.iter().flat_map(people).map(|person| person["id"].as_u64().unwrap()).collect()
}

/// A run on a video of about a minute. It is killed if a test fails.
struct Running {
    child: Child,
    address: String,
    secret: String,
    ffmpeg: String,
}

impl Running {
    fn start(desk: &Desk) -> Self {
        Self::with_flags(desk, "--serve 0")
    }

    fn with_flags(desk: &Desk, flags: &str) -> Self {
        desk.ffmpeg("-i SHARED/faces/three-people.gif -pix_fmt yuv420p short.mp4");
        desk.ffmpeg("-stream_loop 20 -i short.mp4 -c copy long.mp4");
        let mut child = desk
            .command(&format!("live --model starter long.mp4 {flags}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let page = first_line(child.stderr.as_mut().unwrap()).replace("page: http://", "");
        let (address, secret) = page.split_once('/').unwrap_or_default();
        first_line(child.stdout.as_mut().unwrap());
        let ffmpeg = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", child.id()))
            .unwrap()
            .trim()
            .to_owned();
        Self { child, address: address.into(), secret: secret.into(), ffmpeg }
    }

    fn page(&self) -> String {
        format!("http://{}/{}", self.address, self.secret)
    }

    fn ask(&self, request: &str) -> String {
        let mut connection = TcpStream::connect(&self.address).unwrap();
        write!(connection, "{request}\r\n\r\n").unwrap();
        let mut answer = Vec::new();
        connection.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).into_owned()
    }

    fn assert_ends_well(&mut self) {
        assert!(self.child.wait().unwrap().success());
        assert!(
            !std::fs::exists(format!("/proc/{}", self.ffmpeg)).unwrap(),
            "ffmpeg is still running"
        );
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn first_line(pipe: impl Read) -> String {
    BufReader::new(pipe).lines().next().unwrap().unwrap()
}

fn signal(name: &str, process: impl ToString) {
    assert!(
        Command::new("sh")
            .args(["-c", r#"kill -s "$0" "$1""#, name, &process.to_string()])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_hidden_face_is_held_and_keeps_its_id() {
    let desk = Desk::new();
    assert_eq!(ids(&readings(&desk, "SHARED/faces/three-people.gif --every-frame")).len(), 3);
    desk.ffmpeg(
        "-i SHARED/faces/three-people.gif -vf \
         drawbox=180:40:100:110:gray:fill:enable=between(n\\,15\\,26) -fps_mode passthrough -c:v \
         ffv1 painted.mkv",
    );
    let painted = readings(&desk, "painted.mkv --every-frame");
    assert_eq!((painted.len(), ids(&painted).len()), (41, 3));
    let middle = |frame: usize| {
        people(&painted[frame])
            .iter()
            .find(|person| (180.0..280.0).contains(&number(&person["bounds"]["x"])))
            .unwrap()
    };
    assert!(
        (16..27).all(|frame| middle(frame)["held"] == true
            && middle(frame)["valence"] == middle(16)["valence"])
    );
    assert!(
        middle(14)["held"] == false
            && middle(33)["held"] == false
            && middle(33)["id"] == middle(14)["id"]
    );
    let sum: f64 = people(&painted[20]).iter().map(|person| number(&person["arousal"])).sum();
    assert!((sum / 3.0 - number(&painted[20]["group"]["arousal"])).abs() < 1e-6);
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn turning_people_keep_their_ids() {
    let desk = Desk::new();
    let turning = readings(&desk, "SHARED/faces/two-people-turning.gif --every-frame");
    assert!(ids(&turning).len() == 2 && turning.iter().all(|reading| people(reading).len() == 2));
    let strict = readings(&desk, "SHARED/faces/two-people-turning.gif --every-frame --max-angle 5");
    let everyone = || strict.iter().flat_map(people);
    assert!(
        everyone().any(|person| person["held"] == true)
            && everyone().all(|person| person["held"] == (number(&person["head_angle"]) > 5.0))
    );
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn frames_that_come_too_fast_are_dropped() {
    let desk = Desk::new();
    desk.ffmpeg(
        "-i SHARED/faces/three-people.gif -vf fps=100,settb=1/10000,setpts=N -r 10000 -pix_fmt \
         yuv420p -preset ultrafast fast.mp4",
    );
    let fast = readings(&desk, "fast.mp4");
    let last = number(&fast.last().unwrap()["frame"]) as usize;
    assert!(last > 300 && fast.len() < last, "{} of {last}", fast.len());
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn every_ending_stops_ffmpeg() {
    let desk = Desk::new();
    let mut closed_pipe = Running::start(&desk);
    drop(closed_pipe.child.stdout.take());
    closed_pipe.assert_ends_well();

    let mut stalled_source = Running::start(&desk);
    let _stalled_browser = TcpStream::connect(&stalled_source.address).unwrap();
    signal("STOP", &stalled_source.ffmpeg);
    signal("INT", stalled_source.child.id());
    stalled_source.assert_ends_well();

    let mut failing = Running::start(&desk);
    signal("KILL", &failing.ffmpeg);
    assert_eq!(failing.child.wait().unwrap().code(), Some(1));

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    desk.fails(
        &format!("live --model starter long.mp4 --serve {}", taken.local_addr().unwrap().port()),
        "choose another",
    );
    desk.fails("live --model starter missing.mp4", "missing.mp4");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_stream_is_read_until_it_ends() {
    let desk = Desk::new();
    desk.ffmpeg("-i SHARED/faces/three-people.gif -pix_fmt yuv420p -r 12 stream.ts");
    let camera = TcpListener::bind("127.0.0.1:0").unwrap();
    let bytes = desk.bytes("stream.ts");
    let address = camera.local_addr().unwrap();
    std::thread::spawn(move || camera.accept().unwrap().0.write_all(&bytes));
    assert_eq!(ids(&readings(&desk, &format!("tcp://{address} --every-frame"))).len(), 3);
}

#[test]
#[ignore = "needs the face models, ffmpeg, Chromium and ../shared"]
fn only_its_own_page_sees_the_people_and_the_moving_trace() {
    let desk = Desk::new();
    let mut running = Running::start(&desk);
    let mut output = running.child.stdout.take().unwrap();
    std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
    let _stalled_browser = TcpStream::connect(&running.address).unwrap();
    let mut browser = Browser::open(&desk, &running.page());
    browser.wait_for(
        "document.querySelectorAll('#plane circle').length == 3 && \
         document.body.innerText.includes('Person 2: arousal')",
    );
    browser.wait_for("video.getContext('2d').getImageData(9, 9, 1, 1).data[0] > 50");
    let trace = "document.querySelector('#trace .valence').getAttribute('d')";
    let earlier = browser.wait_for(&format!("{trace}.includes('L') && {trace}"));
    browser.wait_for(&format!("{trace} != {earlier}"));

    let own = format!("GET /{}state HTTP/1.1\r\nHost: {}", running.secret, running.address);
    let answer = running.ask(&own);
    assert!(
        answer.starts_with("HTTP/1.1 200")
            && answer.contains("Cross-Origin-Resource-Policy: same-origin")
            && !answer.contains("Access-Control")
    );
    for foreign in [
        own.replace(&running.secret, ""),
        own.replace(&running.address, "other.invalid"),
        format!("{own}\r\nOrigin: http://other.invalid"),
        format!("{own}\r\nSec-Fetch-Site: same-site"),
    ] {
        assert!(running.ask(&foreign).starts_with("HTTP/1.1 403"));
    }
    signal("TERM", running.child.id());
    running.assert_ends_well();
}

#[test]
#[ignore = "needs the face models, ffmpeg, Chromium and ../shared"]
fn the_page_pauses_and_says_when_the_source_stalls_or_fails() {
    let desk = Desk::new();
    let mut running = Running::start(&desk);
    let mut output = running.child.stdout.take().unwrap();
    std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
    let mut browser = Browser::open(&desk, &running.page());
    // On a busy machine so many frames are dropped that someone may get a second number.
    browser.wait_for(
        "document.querySelectorAll('#trace .curve').length >= 6 && \
         document.querySelectorAll('.trail').length >= 3",
    );
    browser.wait_for(
        "[...document.querySelectorAll('#plane circle')].every((one, place, all) =>
            all.slice(0, place).every((other) => 20 <= Math.hypot(
                one.cx.baseVal.value - other.cx.baseVal.value,
                one.cy.baseVal.value - other.cy.baseVal.value)))",
    );
    let says =
        |text: &str| format!("document.getElementById('status').textContent.includes('{text}')");

    ["Tab", "Enter"].into_iter().for_each(|key| browser.press(key));
    browser.wait_for(&says("Paused"));
    let paused_at = browser.wait_for("clock.textContent");
    signal("STOP", &running.ffmpeg);
    browser.wait_for(&format!(
        "{} && getComputedStyle(document.querySelector('main')).filter != 'none'",
        says("stalled")
    ));
    assert_eq!(browser.wait_for("clock.textContent"), paused_at);

    signal("KILL", &running.ffmpeg);
    assert_eq!(running.child.wait().unwrap().code(), Some(1));
    browser.wait_for(&says("has failed: long.mp4"));
}

#[test]
#[ignore = "needs the face models, ffmpeg, Chromium and ../shared"]
fn a_paused_page_downloads_every_frame_of_its_own_run() {
    let desk = Desk::new();
    let mut running = Running::with_flags(&desk, "--serve 0 --json --hide-faces");
    let output = running.child.stdout.take().unwrap();
    let last_line =
        std::thread::spawn(move || BufReader::new(output).lines().last().unwrap().unwrap());
    let mut browser = Browser::open(&desk, &running.page());
    browser.wait_for(
        "document.querySelectorAll('.portrait').length == 3 && people.textContent.includes('yaw')",
    );
    // The footage's corner is bright, and the ground is not.
    browser.wait_for("Math.abs(video.getContext('2d').getImageData(9, 9, 1, 1).data[0] - 52) < 5");
    browser.download_to(&desk);
    ["Tab", "Enter"].into_iter().for_each(|key| browser.press(key));
    std::thread::sleep(std::time::Duration::from_secs(2));
    signal("INT", running.child.id());
    running.assert_ends_well();
    browser.wait_for("document.body.innerText.includes('The run was stopped')");

    let _next_run = Running::with_flags(
        &Desk::new(),
        &format!("--serve {}", running.address.rsplit(':').next().unwrap()),
    );
    ["Tab", "Enter"].into_iter().for_each(|key| browser.press(key));
    std::thread::sleep(std::time::Duration::from_secs(2));
    let mut names = desk
        .path("")
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let frames = desk.column(&names.find(|name| name.starts_with("avc-live-")).unwrap(), "frame");
    let last: Value = serde_json::from_str(&last_line.join().unwrap()).unwrap();
    assert!(
        frames[0] == 0.0
            && frames.is_sorted()
            && frames[frames.len() - 1] == number(&last["frame"])
    );
}

#[test]
#[ignore = "needs the face models, ffmpeg, Chromium and ../shared"]
fn a_source_that_fails_before_its_first_frame_is_named() {
    let desk = Desk::new();
    let mut command = desk.command("live - --model starter --serve 0");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut browser =
        Browser::open(&desk, &first_line(child.stderr.as_mut().unwrap()).replace("page: ", ""));
    browser.wait_for(
        "performance.getEntriesByType('resource').some(({name}) => name.includes('rows'))",
    );
    assert_eq!(child.wait().unwrap().code(), Some(1));
    browser.wait_for("document.body.innerText.includes('has failed: standard input')");
}

#[test]
#[ignore = "needs the face models, ffmpeg, Chromium and ../shared"]
fn a_short_video_can_still_be_seen_or_loops() {
    let desk = Desk::new();
    let start = |flags: &str| {
        let mut command = desk.command(&format!(
            "live --model starter SHARED/faces/three-people.gif --every-frame --json {flags}"
        ));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let mut short = start("--serve 0");
    let mut said = BufReader::new(short.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address = said.next().unwrap().replace("page: ", "");
    assert!(said.any(|line| line.contains("the page stays")));
    Browser::open(&desk, &address).wait_for(
        "document.body.innerText.includes('The source has ended') && \
         document.querySelectorAll('#plane circle').length == 3",
    );
    signal("INT", short.id());
    assert!(short.wait().unwrap().success());

    let mut looping = start("--loop");
    let line = BufReader::new(looping.stdout.take().unwrap()).lines().nth(100).unwrap().unwrap();
    assert!(number(&serde_json::from_str::<Value>(&line).unwrap()["time"]) > 8.0, "{line}");
    assert!(looping.wait().unwrap().success());
}

#[test]
#[ignore = "needs all the face models, ffmpeg, Chromium and ../shared"]
fn the_general_model_has_bars_with_names() {
    let desk = Desk::new();
    let mut running = Running::with_flags(&desk, "--serve 0 --model general");
    let mut output = running.child.stdout.take().unwrap();
    std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
    let mut browser = Browser::open(&desk, &running.page());
    browser.wait_for(
        "document.querySelectorAll('.movements').length == 3 && ['neutral', \
         'smile'].every((name) => people.textContent.includes(name))",
    );
}

#[test]
#[ignore = "needs all the face models, ffmpeg and ../shared"]
fn people_calibrate_and_are_then_relative_to_their_first_second() {
    let line = "SHARED/faces/three-people.gif --every-frame --model general";
    let plain = readings(&Desk::new(), line);
    let relative = readings(&Desk::new(), &format!("{line} --neutral-seconds 1"));
    let last = people(relative.last().unwrap());
    assert_eq!(last.len(), 3);
    for (id, person) in last.iter().enumerate() {
        let plain_valence = |frame: usize| number(&people(&plain[frame])[id]["valence"]);
        let is_calibrating = |&frame: &usize| {
            people(&relative[frame]).get(id).is_some_and(|person| person["calibrating"] == true)
        };
        let first_second: Vec<usize> = (0..plain.len()).filter(is_calibrating).collect();
        assert!((11..=13).contains(&first_second.len()), "the footage has 12 frames a second");
        let is_seen = |&frame: &usize| people(&plain[frame])[id]["held"] == false;
        let neutral: Vec<f64> =
            first_second.into_iter().filter(is_seen).map(plain_valence).collect();
        let expected =
            plain_valence(plain.len() - 1) - neutral.iter().sum::<f64>() / neutral.len() as f64;
        assert!((number(&person["valence"]) - expected).abs() < 1e-5);
        assert_eq!(person["calibrating"], false);
        assert!((0.5..=1.0).contains(&number(&person["detection_score"])));
        assert!((30.0..90.0).contains(&number(&person["face_size"])));
    }
}
