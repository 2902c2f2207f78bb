//! A series is one person's, and a person is one series.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Desk, number};

const H264: &str = "-pix_fmt yuv420p";
const FOR_A_WHILE: &str = "enable='between(t,1.5,3.5)'";

/// `wall.mp4` has this footage, and a larger poster to its right.
fn beside_a_poster(footage: &str) -> Desk {
    let desk = Desk::new();
    desk.ffmpeg(&format!(
        "-i SHARED/faces/{footage}.gif -i SHARED/london/images/001-neutral.jpg -filter_complex \
         [1]scale=270:270[p];[0]pad=750:270[v];[v][p]overlay=480,noise=alls=6:allf=t {H264} wall.mp4"
    ));
    desk
}

/// Each fresh estimate's time and id, offline and live.
fn sightings(desk: &Desk, video: &str) -> [Vec<(f64, u64)>; 2] {
    desk.run(&format!("predict starter {video} --everyone --out all.csv --overwrite"));
    let [times, people, values] =
        ["time", "person", "valence"].map(|name| desk.column("all.csv", name));
    let usable = (0..times.len()).filter(|&row| values[row].is_finite());
    let offline = usable.map(|row| (times[row], people[row] as u64)).collect();

    let mut live = Vec::new();
    for line in desk.run(&format!("live --model starter {video} --every-frame --json")).0.lines() {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        let fresh =
            line["people"].as_array().unwrap().iter().filter(|person| person["held"] == false);
        live.extend(fresh.map(|person| (number(&line["time"]), person["id"].as_u64().unwrap())));
    }
    [offline, live]
}

#[test]
#[ignore = "needs the face models, ffmpeg and the London portraits"]
fn strangers_in_turn_never_share_an_id() {
    let desk = Desk::new();
    desk.ffmpeg(&format!(
        "-framerate 1 -pattern_type glob -i SHARED/london/images/*-neutral.jpg -vf fps=10 {H264} queue.mp4"
    ));
    for seen in sightings(&desk, "queue.mp4") {
        let mut people_of: BTreeMap<u64, BTreeSet<u64>> = BTreeMap::new();
        for (time, id) in seen {
            people_of.entry(id).or_default().insert((time + 0.01) as u64);
        }
        assert!(
            people_of.len() == 51 && people_of.values().all(|own| own.len() == 1),
            "{people_of:?}"
        );
    }
    desk.run("predict starter queue.mp4 --out one.csv");
    let usable = desk.column("one.csv", "valence").into_iter().filter(|value| value.is_finite());
    assert_eq!(usable.count(), 10);
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn blur_dim_light_and_a_hand_do_not_split_a_person() {
    let desk = Desk::new();
    for (change, least_frames) in [
        ("gblur=sigma=4", 62),
        ("eq=brightness=-0.25", 62),
        ("drawbox=x=245:y=80:w=35:h=50:c=0xb08878:t=fill", 37),
    ] {
        desk.ffmpeg(&format!(
            "-i SHARED/faces/one-person-smiling.gif -vf {change}:{FOR_A_WHILE} {H264} one.mp4"
        ));
        for seen in sightings(&desk, "one.mp4") {
            assert!(
                seen.len() >= least_frames && seen.iter().all(|(_, id)| *id == 0),
                "{change}: {seen:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn a_person_is_followed_in_place_of_a_larger_poster() {
    let desk = beside_a_poster("one-person-smiling");
    desk.run("predict starter wall.mp4 --out wall.csv");
    assert!(desk.column("wall.csv", "x").iter().all(|&x| x < 480.0));
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn a_poster_is_neither_labelled_nor_compared_unless_a_row_picks_it() {
    let desk = beside_a_poster("two-people-turning");
    let extract = "extract --extractor mesh wall.mp4 --everyone --labels labels.csv --out data";
    let compare = "predict starter wall.mp4 --everyone --events events.csv --compare event";
    let subjects = || desk.json(compare)["comparisons"][0]["subjects"].take();
    let labels = "file,person,arousal,valence\nwall,,0,0.5\n";
    let events = "person,start,end,event\n,0,2,rest\n,2,4,task\n";

    desk.write("labels.csv", labels);
    desk.warns(extract, "as still as a picture (person 2)");
    assert_eq!(desk.texts("data/manifest.csv", "id"), ["wall_person0", "wall_person1"]);
    desk.write("events.csv", events);
    assert_eq!(subjects(), 2);

    desk.write("labels.csv", format!("{labels}wall,2,0,0\n"));
    assert_eq!(desk.json(extract)["samples"], 3);
    desk.write("events.csv", format!("{events}2,0,1,rest\n"));
    assert_eq!(subjects(), 3);
}
