//! From a folder of a study's recordings to the comparison of its conditions.

use crate::{Desk, number};

const PAIRS: [[&str; 2]; 6] = [
    ["001", "004"],
    ["009", "019"],
    ["003", "036"],
    ["041", "017"],
    ["011", "021"],
    ["024", "014"],
];

/// Six pairs of portraits, in a recording for each condition with its BIDS log. Each rests for a second, and then shows
/// that condition's expression. Every other pair changes sides for the second recording.
fn study(expressions: [&str; 2]) -> Desk {
    let desk = Desk::new();
    for (pair, people) in PAIRS.iter().enumerate() {
        for (visit, condition) in ["control", "praise"].into_iter().enumerate() {
            let [left, right] =
                if visit == 1 && pair % 2 == 1 { [people[1], people[0]] } else { *people };
            let name = format!("study/pair{pair}_task-{condition}");
            let rows = [("left", left), ("right", right)].map(|(side, subject)| {
                format!("0\t1\trest\t{side}\tp{subject}\tn/a\n1\t1\ttalk\t{side}\tp{subject}\t{condition}\n")
            });
            let header = "onset\tduration\ttrial_type\tperson\tsubject\tcondition\n";
            desk.write(&format!("{name}_events.tsv"), header.to_owned() + &rows.concat());

            let inputs = ["neutral", expressions[visit]].map(|face| {
                [left, right]
                    .map(|who| format!("-i SHARED/london/images/{who}-{face}.jpg"))
                    .join(" ")
            });
            let still = "hstack,scale=640:-2,loop=4:1,setpts=N/5/TB";
            let seed = 2 * pair + visit;
            desk.ffmpeg(&format!(
                "{} -filter_complex [0][1]{still}[rest];[2][3]{still}[talk];[rest][talk]concat,setpts=N/5/TB,\
                 noise=alls=8:allf=t:all_seed={seed} -r 5 -pix_fmt yuv420p -preset ultrafast {name}.mp4",
                inputs.join(" ")
            ));
        }
    }
    desk
}

#[test]
#[ignore = "needs the face models, ffmpeg and the London portraits"]
fn a_known_effect_is_found_in_one_command() {
    let desk = study(["neutral", "smiling"]);
    let found = desk.json("predict starter study --everyone --compare condition --summary means.csv --report study.html");
    let valence = &found["comparisons"][1];
    assert_eq!(valence["levels"], serde_json::json!(["control", "praise"]));
    assert!(
        valence["dimension"] == "valence" && valence["subjects"] == 12 && valence["paired"] == true
    );
    assert!(number(&valence["interval"][0]) > 0.1 && number(&valence["p"]) < 0.001, "{valence}");

    // A subject who was mistaken for their partner would rest at another level in one of their recordings.
    let [subjects, events] = ["subject", "event"].map(|name| desk.texts("means.csv", name));
    let means = desk.column("means.csv", "valence_mean");
    for subject in &subjects {
        let rests =
            (0..means.len()).filter(|&row| subjects[row] == *subject && events[row] == "rest");
        let [first, second] = Vec::from_iter(rests.map(|row| means[row]))[..] else {
            panic!("{subject}")
        };
        assert!((first - second).abs() < 0.08, "{subject}: {first}, {second}");
    }
    let page = desk.read("study.html");
    assert!(page.find("higher").unwrap() < page.find("<svg").unwrap());
    let parts = desk.path("study.files").read_dir().unwrap().map(|file| file.unwrap().path());
    let kinds = Vec::from_iter(parts.filter_map(|path| Some(path.extension()?.to_owned())));
    assert!(["svg", "csv", "tex"].iter().all(|kind| kinds.contains(&kind.into())), "{kinds:?}");
}

#[test]
#[ignore = "needs the face models, ffmpeg and the London portraits"]
fn the_same_study_without_an_effect_shows_none() {
    let found =
        study(["smiling", "smiling"]).json("predict starter study --everyone --compare condition");
    for comparison in found["comparisons"].as_array().unwrap() {
        assert!(
            number(&comparison["p"]) > 0.05 && number(&comparison["difference"]).abs() < 0.02,
            "{comparison}"
        );
    }
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn an_excerpt_has_the_frames_and_times_of_the_whole() {
    let desk = Desk::new();
    desk.ffmpeg("-i SHARED/faces/one-person-smiling.gif -pix_fmt yuv420p -g 12 one.mp4");
    desk.run("predict starter one.mp4 --out whole.csv");
    desk.run("predict starter one.mp4 --start 2 --end 4 --step 0.5 --out part.csv");
    let [times, values] = ["time", "valence"].map(|name| desk.column("whole.csv", name));
    let [frames, own_times, own_values] =
        ["frame", "time", "valence"].map(|name| desk.column("part.csv", name));
    assert_eq!(frames.len(), 4);
    for (place, frame) in frames.iter().map(|&frame| frame as usize).enumerate() {
        assert!(
            times[frame] == own_times[place]
                && (times[frame] - 2.0 - place as f64 / 2.0).abs() < 0.1
        );
        assert!((values[frame] - own_values[place]).abs() < 0.1);
    }
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn pose_and_movements_join_the_table_and_the_summary() {
    let desk = Desk::new();
    desk.ffmpeg("-i SHARED/london/images/009-smiling.jpg -vf rotate=20*PI/180 tilted.png");
    desk.run(
        "predict starter tilted.png --with pose,movements --out frames.csv --summary means.csv",
    );
    let [yaw, roll, smile] =
        ["yaw", "roll", "mouthSmileLeft"].map(|name| desk.column("frames.csv", name)[0]);
    assert!(yaw.abs() < 8.0 && (roll - 20.0).abs() < 4.0 && smile > 0.3, "{yaw} {roll} {smile}");
    assert_eq!(desk.column("means.csv", "roll_mean"), [roll]);
}

#[test]
#[ignore = "needs the face models, ffmpeg and the London portraits"]
fn a_baseline_that_is_compared_leaves_the_effect_size_as_it_is() {
    let desk = study(["smiling", "smiling"]);
    let [plain, relative] = ["", " --baseline rest"].map(|flag| {
        let line = format!("predict starter study --everyone --out tables --compare event{flag}");
        number(&desk.json(&line)["comparisons"][1]["effect_size"])
    });
    assert!(plain > 0.5 && (plain - relative).abs() < 1e-6, "{plain}, {relative}");
}

#[test]
fn a_study_that_trains_new_models_refuses_an_initial_one() {
    let desk = Desk::new();
    desk.run("sample --out .");
    desk.fails("study folds sewa --init general --out folds", "`finetune` does");
}

#[test]
#[ignore = "needs the face models, ffmpeg and the London portraits"]
fn people_of_several_recordings_are_compared_only_by_name() {
    let desk = study(["smiling", "smiling"]);
    let of_file = |file: &str| format!("{file},0,1,rest\n{file},1,2,talk\n");
    let rows = ["pair0_task-control", "pair0_task-praise"].map(of_file).concat();
    desk.write("events.csv", format!("file,start,end,event\n{rows}"));
    let compare = "--everyone --events events.csv --compare event";
    desk.fails(&format!("predict starter study {compare}"), "a `subject` column");

    desk.write("events.csv", format!("file,start,end,event\n{}", of_file("pair0_task-control")));
    let found = desk.json(&format!("predict starter study/pair0_task-control.mp4 {compare}"));
    assert_eq!(found["comparisons"][0]["subjects"], 2);
}
