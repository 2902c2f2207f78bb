//! Getting the open networks, from disk and from a server on this machine.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::mpsc::{Receiver, channel};

use crate::{Desk, assert_failed, shared};

const TASK: &str = "face_landmarker.task";
const SIGLIP: &str = "siglip-base-vision.weights";
const DINOV2: &str = "dinov2-small.safetensors";

fn cached(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("AVC_HOME").expect("AVC_HOME has the models")).join(name)
}

fn range_in(request: &[String]) -> Option<RangeInclusive<usize>> {
    let (first, last) =
        request.iter().find_map(|line| line.strip_prefix("range: bytes="))?.split_once('-')?;
    Some(first.parse().ok()?..=last.parse().ok()?)
}

/// Serves these files after a redirect, as both hosts do, and gives its address. Only of SigLIP does it serve parts.
fn serve(files: Vec<(&'static str, Vec<u8>)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut connection in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&connection).lines().map(Result::unwrap);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = request[0].split(' ').nth(1).unwrap();
            let file = |path: &str| files.iter().find(|(name, _)| *name == path);
            let (status, body) = match path.strip_prefix("/moved").map(file) {
                None => (format!("302 Found\r\nLocation: /moved{path}"), &[][..]),
                Some(None) => ("404 Not Found".into(), &[][..]),
                Some(Some((_, bytes))) => {
                    match range_in(&request).filter(|_| path.contains("siglip")) {
                        Some(range) => ("206 Partial Content".into(), &bytes[range]),
                        None => ("200 OK".into(), &bytes[..]),
                    }
                }
            };
            let head = format!(
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            _ = connection.write_all(&[head.as_bytes(), body].concat());
        }
    });
    address
}

/// Its `home` has the networks that find faces.
fn with_face_finders() -> Desk {
    let desk = Desk::new();
    for name in [
        "face_detection_short_range.tflite",
        "face_detection_full_range_sparse.tflite",
        "face_landmark.tflite",
    ] {
        desk.write(&format!("home/{name}"), std::fs::read(cached(name)).unwrap());
    }
    desk
}

/// Its `home` has what plain `avc setup` gets.
fn after_plain_setup() -> Desk {
    let desk = with_face_finders();
    std::fs::copy(cached(SIGLIP), desk.path("home").join(SIGLIP)).unwrap();
    desk
}

fn run(desk: &Desk, server: &str, line: &str) -> Output {
    command(desk, server, line).output().unwrap()
}

fn command(desk: &Desk, server: &str, line: &str) -> Command {
    let mut command = desk.command(line);
    command
        .env("AVC_HOME", desk.path("home"))
        .env("HF_HOME", desk.path("hub"))
        .env("NO_PROXY", "*");
    command.env_remove("HF_HUB_CACHE").env_remove("HF_TOKEN");
    command.env("HF_ENDPOINT", server).env("AVC_LANDMARKER_URL", format!("{server}/task"));
    command
}

#[track_caller]
fn succeeds(output: Output) -> String {
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

#[test]
#[ignore = "needs all the face models and ../shared"]
fn what_is_missing_is_downloaded_once_by_the_command_that_needs_it() {
    let desk = with_face_finders();
    // Zeros stand for the network for text.
    let ours = std::fs::read(cached(SIGLIP)).unwrap();
    let (header, for_pictures) = ours.split_at(48_440);
    let mut published = vec![0; 812_672_320];
    published[..header.len()].copy_from_slice(header);
    published[441_135_424..].copy_from_slice(for_pictures);
    let server = serve(vec![
        ("/google/siglip-base-patch16-224/resolve/main/model.safetensors", published),
        ("/task", std::fs::read(shared("face-landmarker").join(TASK)).unwrap()),
        (
            "/facebook/dinov2-small/resolve/main/model.safetensors",
            std::fs::read(cached(DINOV2)).unwrap(),
        ),
    ]);
    let predict = "predict SHARED/faces/astronaut.png";
    assert_failed(run(&desk, &serve(vec![]), predict), "give it to `avc setup` as --from");
    assert_eq!(
        succeeds(run(&desk, &server, predict)),
        format!("downloading: {SIGLIP}, 371.59 MB, once\n")
    );
    let said = succeeds(run(&desk, &server, "setup --all"));
    assert!(said.contains(TASK) && said.contains(DINOV2), "{said}");
    assert_eq!(succeeds(run(&desk, &serve(vec![]), "setup --all")), "");

    let mut damaged = ours;
    damaged[200_000_000] ^= 1;
    desk.write(&format!("home/{SIGLIP}"), damaged);
    assert_failed(run(&desk, &server, predict), "run `avc setup` again");
}

#[test]
#[ignore = "needs all the face models and ../shared"]
fn a_wrong_download_is_not_kept_and_files_on_disk_take_its_place() {
    let desk = after_plain_setup();
    let server = serve(vec![("/task", b"<html>".into())]);
    assert_failed(run(&desk, &server, "setup --all"), "its SHA-256 is wrong");
    assert!(!desk.path("home").join(TASK).exists());
    assert_failed(run(&desk, &server, "setup --all --from SHARED/face-landmarker"), "404");
    assert!(desk.path("home").join(TASK).exists());

    desk.write("saved/notes.txt", "");
    assert_failed(run(&desk, &server, "setup --all --from saved"), "it has none of the models");
    desk.write(&format!("saved/{DINOV2}"), "another model");
    assert_failed(run(&desk, &server, "setup --all --from saved"), "its SHA-256 is wrong");
    desk.write("saved/model (1).safetensors", std::fs::read(cached(DINOV2)).unwrap());
    succeeds(run(&desk, &server, "setup --all --from saved --from SHARED/face-landmarker"));
}

#[test]
#[ignore = "needs all the face models and ../shared"]
fn hugging_faces_cache_is_used() {
    let desk = after_plain_setup();
    let repository = "hub/hub/models--facebook--dinov2-small";
    desk.write(&format!("{repository}/refs/main"), "abc");
    desk.write(
        &format!("{repository}/snapshots/abc/model.safetensors"),
        std::fs::read(cached(DINOV2)).unwrap(),
    );
    succeeds(run(&desk, &serve(vec![]), "setup --all --from SHARED/face-landmarker"));
}

/// It answers 503, then breaks off in the middle, and then gives the rest. Gives its address and the requests.
fn serve_badly(file: Vec<u8>) -> (String, Receiver<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let (sender, requests) = channel();
    std::thread::spawn(move || {
        for (count, mut connection) in listener.incoming().map(Result::unwrap).enumerate() {
            let lines = BufReader::new(&connection).lines().map(Result::unwrap);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let body = &file[range_in(&request).unwrap()];
            sender.send(request).unwrap();
            let (status, sent) = match count {
                0 => ("503 Service Unavailable", 0),
                1 => ("206 Partial Content", body.len() / 2),
                _ => ("206 Partial Content", body.len()),
            };
            let head = format!(
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            _ = connection.write_all(&[head.as_bytes(), &body[..sent]].concat());
        }
    });
    (address, requests)
}

#[test]
#[ignore = "needs all the face models and ../shared"]
fn downloads_keep_the_hubs_variables_and_go_on_after_failures() {
    let desk = after_plain_setup();
    let (server, requests) = serve_badly(std::fs::read(cached(DINOV2)).unwrap());
    let setup = || command(&desk, &server, "setup --all --from SHARED/face-landmarker");
    assert_failed(setup().env("HF_HUB_OFFLINE", "1").output().unwrap(), "HF_HUB_OFFLINE forbids");
    assert!(requests.try_recv().is_err());

    succeeds(setup().env("HF_TOKEN", "made-up").output().unwrap());
    let requests = Vec::from_iter(requests.try_iter());
    assert!(requests.len() == 3 && *range_in(&requests[2]).unwrap().start() > 40_000_000);
    assert!(requests[0].contains(&"authorization: Bearer made-up".into()), "{requests:?}");
}

#[test]
#[ignore = "needs all the face models and ../shared"]
fn a_socks_proxy_is_used() {
    let desk = after_plain_setup();
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut setup = command(&desk, &serve(vec![]), "setup --all --from SHARED/face-landmarker");
    for name in ["NO_PROXY", "no_proxy"] {
        setup.env_remove(name);
    }
    let mut child = setup
        .env("ALL_PROXY", format!("socks5://{}", proxy.local_addr().unwrap()))
        .spawn()
        .unwrap();
    let mut version = [0];
    std::io::Read::read_exact(&mut proxy.accept().unwrap().0, &mut version).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(version, [5]);
}
