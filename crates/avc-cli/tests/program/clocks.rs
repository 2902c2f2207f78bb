//! Times that may be on another clock than they seem. The data is synthetic.

use crate::{Desk, QUICK};

const FRAMES: u16 = 100;

fn table(header: &str, rows: u16, times: impl Fn(f64) -> String) -> String {
    let row = |row: u16| format!("{},0.{},0.{}\n", times(row.into()), row % 3, row % 7);
    format!("{header}\n{}", (0..rows).map(row).collect::<String>())
}

fn desk_with(features: String, labels: String) -> Desk {
    let desk = Desk::new();
    desk.write("data/manifest.csv", "id,subject,split,features,labels\na,p,train,x.csv,y.csv");
    desk.write("data/x.csv", features);
    desk.write("data/y.csv", labels);
    desk
}

fn time_of_day(frame: f64, fps: f64) -> f64 {
    1.7e9 + frame / fps
}

fn stamped_features(fps: f64) -> String {
    table("frame,time,smile,frown", FRAMES, |frame| format!("{frame},{}", time_of_day(frame, fps)))
}

#[test]
fn the_time_of_day_beside_frame_numbers_is_the_clock_only_where_something_says_so() {
    let by_frame = table("frame,arousal,valence", FRAMES, |frame| frame.to_string());
    let desk = desk_with(stamped_features(8.0), by_frame);
    let train = format!("train data {QUICK} --overwrite --out run");
    desk.fails(&train, "pass --role time=time");
    assert_eq!(desk.json("inspect data --fps 25")["frames"], FRAMES);
    assert_eq!(desk.json("inspect data --role time=time-s")["frames"], FRAMES);
    // With the role, a rate resamples.
    assert_eq!(desk.json("inspect data --role time=time-s --fps 4")["frames"], 51);

    let stamp = |frame| time_of_day(frame, 8.0).to_string();
    desk.write("data/y.csv", table("time,arousal,valence", FRAMES, stamp));
    desk.run(&train);
    let predict = "predict run/model.safetensors data/x.csv";
    desk.fails(predict, "is the time of day");
    desk.run(&format!("{predict} --fps 8"));
    desk.write("data/x.csv", stamped_features(29.97));
    desk.run(predict);

    let without_date = |frame: f64| format!("{frame},14:03:{:06.3}", frame / 8.0);
    desk.write("data/x.csv", table("frame,time,smile,frown", FRAMES, without_date));
    desk.fails(predict, "is the time of day");
    desk.warns(&format!("{predict} --fps 25"), "taken to be at 25 fps");
    desk.write(
        "data/manifest.csv",
        "id,subject,split,features,arousal,valence\na,p,train,x.csv,0,0",
    );
    desk.fails(&train, "is the time of day");
}

#[test]
fn labels_in_another_unit_are_refused_and_a_rated_part_is_not() {
    let features = table("time,smile,frown", FRAMES, |frame| (frame / 25.0).to_string());
    let labels =
        |rows, step: f64| table("time,arousal,valence", rows, |row| (row * step).to_string());
    let desk = desk_with(features, labels(20, 0.1));
    let train = format!("train data {QUICK} --overwrite --out run");
    desk.warns(&train, "only the time that they share is used");
    desk.write("truth.csv", labels(FRAMES, 0.04));
    for (rows, step, heading) in [
        (80, 1.0, "frame"),
        (30, 0.1 / 60.0, "time (min)"),
        (20, 40.0, "time (ms)"),
        (FRAMES, 40_000.0, "time (us)"),
    ] {
        desk.write("data/y.csv", labels(rows, step));
        desk.fails(&train, heading);
        desk.fails("score truth.csv data/y.csv", heading);
        desk.run(&format!("{train} --trim"));
        desk.write("data/y.csv", labels(rows, step).replacen("time", heading, 1));
        desk.run(&format!("{train} --trim"));
    }
}

#[test]
fn a_stated_rate_is_refused_if_the_labels_have_a_row_for_each_frame_at_another() {
    let features = table("frame,smile,frown", FRAMES, |frame| frame.to_string());
    let labels = table("time,arousal,valence", FRAMES, |frame| (frame / 30.0).to_string());
    let desk = desk_with(features, labels);
    let train = format!("train data {QUICK} --overwrite --out run");
    desk.fails(&format!("{train} --fps 25"), "at 30.00 fps, and those are said to be at 25.00");
    desk.run(&format!("{train} --fps 25 --trim"));
    desk.run(&format!("{train} --fps 29.97"));
}
