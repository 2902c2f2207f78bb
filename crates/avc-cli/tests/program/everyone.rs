//! Everyone in a recording, from a folder of videos to a table for statistics.

use std::process::Command;

use crate::{Desk, number};

const PAIR: &str = "SHARED/faces/two-people-turning.gif";
const H264: &str = "-pix_fmt yuv420p -preset ultrafast";

/// A column of one person's rows.
fn own(desk: &Desk, file: &str, name: &str, person: usize) -> Vec<f64> {
    let rows = desk.column(file, name).into_iter().zip(desk.column(file, "person"));
    rows.filter(|(_, owner)| *owner == person as f64).map(|(value, _)| value).collect()
}

fn mean(values: &[f64]) -> f64 {
    let known: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    known.iter().sum::<f64>() / known.len() as f64
}

/// One, two and three people.
fn study() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("videos/late")).unwrap();
    desk.ffmpeg(&format!("-i SHARED/faces/one-person-smiling.gif {H264} videos/one.mp4"));
    desk.ffmpeg(&format!("-i {PAIR} {H264} videos/two.mp4"));
    desk.ffmpeg(&format!("-i SHARED/faces/three-people.gif {H264} videos/late/three.mp4"));
    desk
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn a_pair_keeps_its_numbers_after_a_minute_away_and_a_change_of_sides() {
    let desk = Desk::new();
    let swap = "[0]fps=5,split[a][b];[a]tpad=stop_duration=60[early];\
        [b]hflip,reverse[late];[early][late]concat";
    desk.ffmpeg(&format!("-i {PAIR} -filter_complex {swap} -pix_fmt yuv420p swap.mp4"));
    let found = desk.json("predict starter swap.mp4 --everyone --out swap.csv");
    assert_eq!(found["files"][0]["people"].as_array().unwrap().len(), 2);
    assert!(desk.read("swap.csv").starts_with(
        "frame,time,person,arousal,valence,detection_score,face_size,x,y,width,height,reason,model\n"
    ));
    let [woman, man] = [0, 1].map(|person| own(&desk, "swap.csv", "x", person));
    let last = woman.len() - 1;
    assert!(woman[0] < man[0] && woman[last] > man[last] && woman[last / 2].is_nan());

    let (lines, _) = desk.run("live --model starter swap.mp4 --every-frame --json");
    let end: serde_json::Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
    assert_eq!([&end["people"][0]["id"], &end["people"][1]["id"]], [0, 1]);
    assert!(number(&end["people"][0]["bounds"]["x"]) > number(&end["people"][1]["bounds"]["x"]));

    desk.write("sides.csv", "file,subject,person,arousal,valence\nswap,a,left,0,0\n");
    desk.fails(
        "extract --extractor mesh swap.mp4 --everyone --labels sides.csv --out data",
        "change sides",
    );
    assert!(!desk.path("data/people").exists());
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn one_face_is_a_group_of_one() {
    let desk = study();
    let leaving = "drawbox=w=240:t=fill:enable='gt(t,2)'";
    desk.ffmpeg(&format!("-stream_loop 1 -i {PAIR} -vf {leaving} {H264} two.mp4"));
    desk.warns("predict starter two.mp4 --out main.csv", "other faces were seen");
    desk.run("predict starter two.mp4 --everyone --out both.csv");
    let both = desk.read("both.csv");
    let is_in_both = |row: &str| both.contains(&row.splitn(4, ',').last().unwrap().to_owned());
    assert!(desk.read("main.csv").lines().all(is_in_both));
    assert_eq!(desk.json("score both.csv both.csv")["subjects"], 2);
    desk.write("labels.csv", "time,arousal,valence\n0,0,0\n9,1,1\n");
    desk.fails("score labels.csv both.csv", "nothing says who is who");
    desk.run("score labels.csv main.csv");

    let (_, said) = desk.run("predict starter videos/one.mp4 --out alone.csv");
    assert_eq!(said, "");
    desk.run("predict starter videos/one.mp4 --everyone --out all.csv");
    assert_eq!(desk.read("alone.csv"), desk.read("all.csv"));

    let engine = avc_pipeline::Engine::load("starter").unwrap();
    let video = desk.path("videos/one.mp4");
    let estimates = std::thread::spawn(move || engine.predict(video)).join().unwrap();
    estimates.unwrap().write_csv(desk.path("library.csv")).unwrap();
    assert_eq!(desk.read("library.csv"), desk.read("alone.csv"));
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn a_folder_goes_on_past_bad_files_and_resumes() {
    let desk = study();
    desk.write("videos/broken.mp4", "no video");
    desk.ffmpeg(&format!("-f lavfi -i color=gray:d=1 {H264} videos/empty.mp4"));
    let command = "predict starter videos --everyone --out tables --summary all.csv";
    let (found, _) = desk.partly(command);
    assert!(found["left_out"][1].as_str().unwrap().contains("empty.mp4: no face was found"));
    assert_eq!(desk.column("all.csv", "person"), [0.0, 1.0, 2.0, 0.0, 0.0, 1.0]);
    assert!(desk.read("all.csv").contains("\nlate/three.mp4,2,all,0,"));

    let written = |name| std::fs::metadata(desk.path(name)).unwrap().modified().unwrap();
    let summary = desk.read("all.csv");
    let table = desk.read("tables/two.csv");
    let time = written("tables/one.csv");
    desk.write("tables/two.csv", &table[..500]);
    desk.fails(command, "it was changed after it was written");
    std::fs::remove_file(desk.path("tables/two.csv")).unwrap();
    assert_eq!(desk.partly(command).0, found);
    assert_eq!(
        (desk.read("all.csv"), desk.read("tables/two.csv"), written("tables/one.csv")),
        (summary, table, time)
    );

    desk.partly("predict starter videos --everyone --summary alone.csv");
    assert_eq!(desk.read("alone.csv"), desk.read("all.csv"));
    desk.fails("predict starter videos --out tables", "differs in `everyone`");
    desk.fails("predict starter videos --out all.csv", "need a folder");
    desk.fails("predict starter videos/empty.mp4 --everyone --out none.csv", "no face was found");
    desk.write("videos/one.csv", "time,arousal,valence\n0,0,0\n");
    desk.fails("predict starter videos --out videos", "would be written over");
    desk.run("predict starter videos/one.mp4 videos/late/three.mp4 --out chosen");
    assert!(desk.read("chosen/late/three.csv").starts_with("frame,time,person,arousal"));
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn the_summary_describes_each_event_relative_to_the_baseline() {
    let desk = study();
    desk.write(
        "events.csv",
        "file,start,end,event\ntwo.mp4,0,1.5,rest\ntwo.mp4,1.5,4,=task<b>\ntwo.mp4,90,99,late\n",
    );
    desk.write(
        "saved.csv",
        "Study 1\n\nFile;Start;End;Event\nTWO;0;1,5;rest\nTWO;1,5;0:04;=task<b>\n;;;\n\
         TWO;90;99;late\n",
    );
    let command = "predict starter videos/two.mp4 --everyone --out two.csv --baseline Rest \
        --report page.html";
    desk.warns(&format!("{command} --events events.csv --summary a.csv"), "has 0 frames of `late`");
    desk.run(&format!("{command} --events saved.csv --summary b.csv"));
    assert_eq!(desk.read("a.csv"), desk.read("b.csv"));
    assert!(
        desk.read("a.csv").contains(",'=task<b>,")
            && desk.read("a.csv").contains("late,90,99,0,0,,,,,,,")
    );
    let page = desk.read("page.html");
    assert!(
        page.contains("=task&lt;b&gt;")
            && page.matches("<svg").count() == 5
            && !page.contains("src=")
    );

    let times = own(&desk, "two.csv", "time", 1);
    let values = own(&desk, "two.csv", "valence", 1);
    let [start, end] = [1.5, 4.0].map(|border| times.partition_point(|&time| time < border));
    let expected = mean(&values[start..end]) - mean(&values[..start]);
    let means = own(&desk, "a.csv", "valence_mean", 1);
    assert!(means[0] == 0.0 && (means[1] - expected).abs() < 1e-6, "{means:?}");
    assert_eq!(own(&desk, "a.csv", "frames", 1)[1], (end - start) as f64);

    desk.write(
        "bids.tsv",
        "onset\tduration\ttrial_type\n0\t1.5\trest\n1.5\t2.5\t=task<b>\n90\t9\tlate\n",
    );
    desk.run(&format!("{command} --events bids.tsv --summary b.csv"));
    assert_eq!(desk.read("a.csv"), desk.read("b.csv"));

    desk.write("turns.csv", "file,person,start,end,event\ntwo,,0,1,rest\ntwo,1,1,2,talk\n");
    desk.run(&format!("{command} --events turns.csv --summary b.csv"));
    assert_eq!(desk.column("b.csv", "person"), [0.0, 1.0, 1.0]);

    let command = "predict starter videos/one.mp4 --summary c.csv --events";
    desk.fails(&format!("{command} events.csv"), "it has no event for one");
    desk.write("shared.csv", "start,end,event\n0,1,rest\n");
    desk.fails(&format!("{command} shared.csv --baseline calm"), "no event `calm`");
    desk.fails(
        "predict starter videos/one.mp4 --events shared.csv --summary shared.csv",
        "it is the input",
    );
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn an_annotated_video_keeps_its_uneven_times_and_its_sound() {
    let desk = Desk::new();
    let uneven = "select='not(between(n,10,25))',setpts=PTS+0.5/TB,crop=479:269";
    desk.ffmpeg(&format!(
        "-i {PAIR} -f lavfi -i sine=d=6 -vf {uneven} -fps_mode passthrough -c:v ffv1 -c:a flac \
         talk.mkv"
    ));
    desk.run("predict starter talk.mkv --everyone --out before.csv --annotate shown.mp4");
    desk.run("predict starter shown.mp4 --everyone --out after.csv");
    let [before, after] = ["before.csv", "after.csv"].map(|file| own(&desk, file, "time", 0));
    assert!(before[0] >= 0.5 && before.len() == after.len());
    assert!(before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 0.002), "{before:?} {after:?}");
    let probe = "-v error -select_streams a -show_entries stream=duration -of csv=p=0".split(' ');
    let sound =
        Command::new("ffprobe").args(probe).arg(desk.path("shown.mp4")).output().unwrap().stdout;
    assert!((String::from_utf8(sound).unwrap().trim().parse::<f64>().unwrap() - 6.0).abs() < 0.05);

    desk.ffmpeg("-i shown.mp4 -frames:v 1 first.png");
    let first = avc_vision::Image::open(&desk.path("first.png")).unwrap();
    let [x, y] = ["x", "y"].map(|name| own(&desk, "before.csv", name, 1)[0] as usize);
    let [red, _, blue] = first.pixels().as_chunks().0[(y - 16) * first.width() as usize + x];
    assert!(red > 180 && blue < 60, "person 1 has an orange label");
    desk.fails("predict starter talk.mkv --annotate talk.mkv", "it is the input");
    desk.fails("predict starter first.png --annotate still.mp4", "it is no video");
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn extraction_makes_a_sample_of_each_person_or_of_the_picked_one() {
    let desk = study();
    assert_eq!(
        desk.json("extract --extractor mesh videos --everyone --contact-sheets --out data")["samples"],
        6
    );
    let features = |id: &str| desk.bytes(&format!("data/features/{id}.npy"));
    assert_ne!(features("two_person0"), features("two_person1"));
    assert_eq!(
        avc_vision::Image::open(&desk.path("data/people/two.mp4.png")).unwrap().width(),
        344
    );

    desk.write(
        "labels.csv",
        "file,subject,person,arousal,valence\ntwo,ann,Left,0,0.5\ntwo,bo,right,0,0\ntwo,bo,1,0,0\n\
         three,cy,3,0,0\none,bo,left,0,0\n",
    );
    let (summary, _) =
        desk.partly("extract --extractor mesh videos --everyone --labels labels.csv --out data");
    assert!(summary["left_out"][0].as_str().unwrap().contains("it has no person 3"));
    assert!(summary["left_out"][1].as_str().unwrap().contains("never shows two people"));
    assert_eq!(features("two_right"), features("two_person1"));
    assert!(desk.read("data/manifest.csv").contains("two_left,ann,"));

    desk.write("unnamed.csv", "file,person,arousal,valence\ntwo,right,0,0\n");
    desk.run("extract --extractor mesh videos --everyone --labels unnamed.csv --out data");
    assert!(desk.read("data/manifest.csv").contains("two_right,two_person1,"));
    desk.write("named.csv", "file,person,arousal,valence\ntwo,Ann,0,0\n");
    desk.fails(
        "extract --extractor mesh videos --everyone --labels named.csv --out data",
        "`person` is `Ann`",
    );
    desk.write("one.csv", "file,subject,person,arousal,valence\ntwo,ann,left,0,0\n");
    desk.fails("extract --extractor mesh videos --labels one.csv --out data", "pass --everyone");
}

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn an_extracted_subject_is_one_face_and_a_face_is_one_subject() {
    let desk = study();
    let extract = "extract --extractor mesh videos --labels labels.csv --out data";
    let everyone = format!("{extract} --everyone");
    let label = |rows: &str| {
        let table =
            format!("file,subject,person,start,end,arousal,valence\none,cy,,0,1,0,0\n{rows}");
        desk.write("labels.csv", &table);
    };
    let (ann, bo) = ("two,ann,,0,0.5,0,0\n", "two,bo,,0.5,1,0,0\n");
    for (line, rows, cause) in [
        (&everyone[..], ann, "no `person` says which one is `ann`"),
        (&everyone, "two,ann,left,0,1,0,0\ntwo,bo,0,0,1,0,0\n", "person 0 `ann` and `bo`"),
        (&everyone, "two,ann,0,0,1,0,0\ntwo,ann,1,0,1,0,0\n", "both person 0 and person 1 `ann`"),
        (extract, &format!("{ann}{bo}"), "no `person` says which face is whose"),
    ] {
        label(rows);
        // The second run takes the people from the kept tracks.
        for _ in 0..2 {
            let (summary, _) = desk.partly(line);
            assert_eq!(summary["samples"], 1, "{rows}");
            assert!(summary["left_out"][0].as_str().unwrap().contains(cause), "{summary}");
            assert!(!desk.read("data/manifest.csv").contains("ann"));
        }
    }

    label(ann);
    assert_eq!(desk.json(extract)["samples"], 2);
    label("two,ann,0,0,1,0,0\ntwo,bo,1,0,1,0,0\n");
    assert_eq!(desk.json(&everyone)["samples"], 3);
    desk.write("labels.csv", "file,arousal,valence\ntwo,0,0\n");
    assert_eq!(desk.json(&everyone)["samples"], 2);
}
