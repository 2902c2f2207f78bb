//! The page's routes.

use std::io::{Read, Write};
use std::net::TcpStream;

use avc_live::{FaceFinder, FaceModel, Frame, Image, Model, Page, Pipeline, Runtime, Settings};

/// The head and the body of the answer.
fn get(page: &Page, route: &str) -> (String, Vec<u8>) {
    let address = page.address();
    let (host, secret) = address.trim_end_matches('/').split_once('/').unwrap();
    let mut connection = TcpStream::connect(host).unwrap();
    write!(connection, "GET /{secret}{route} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut answer = Vec::new();
    connection.read_to_end(&mut answer).unwrap();
    let end = answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
    let body = answer.split_off(end + 4);
    (String::from_utf8(answer).unwrap(), body)
}

#[test]
fn each_route_answers_with_its_type() {
    let page = Page::serve(0, Model::starter().schema().scale).unwrap();
    for (route, kind) in [
        ("/", "text/html"),
        ("/main.js", "text/javascript"),
        ("/state", "application/octet-stream"),
    ] {
        let (head, _) = get(&page, route);
        assert!(head.starts_with("HTTP/1.1 200") && head.contains(kind), "{route}: {head}");
    }
}

#[test]
#[ignore = "needs the face models"]
fn the_state_is_a_line_of_json_and_a_jpeg() {
    let finder = FaceFinder::load(Runtime::default()).unwrap();
    let extractor = FaceModel::built_in();
    let model = Model::starter();
    let mut pipeline = Pipeline::new(&finder, &extractor, &model, Settings::default()).unwrap();
    let page = Page::serve(0, model.schema().scale).unwrap();
    let frame = Frame::new(0, 0.0, Image::from_rgb(8, 8, vec![0; 192]).unwrap());
    let reading = pipeline.push(&frame).unwrap();
    page.show(frame, reading);

    let (_, body) = get(&page, "/state");
    let (line, picture) = body.split_at(body.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    let state: serde_json::Value = serde_json::from_slice(line).unwrap();
    for key in ["/reading/people", "/features", "/trace", "/seconds", "/scale", "/width"] {
        assert!(state.pointer(key).is_some(), "{key}");
    }
    assert!(picture.starts_with(&[0xff, 0xd8]));
}
