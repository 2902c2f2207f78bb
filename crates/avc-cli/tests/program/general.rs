//! The built-in `general` model, joined extractors and the neutral face.

use avc_features::ndarray::Array1;

use crate::{Desk, number, shared};

fn column(desk: &Desk, file: &str, name: &str) -> Array1<f64> {
    desk.column(file, name).into()
}

#[test]
#[ignore = "needs all the face models and ../shared"]
fn both_models_reach_their_goals_on_real_portraits() {
    check_portraits("general", 0.93, 0.08, 0.05);
    check_portraits("starter", 0.85, 0.18, 0.10);
}

#[test]
#[ignore = "needs all the face models and ../shared"]
fn eight_bits_give_nearly_the_estimates_of_floats() {
    let desk = Desk::new();
    for entry in std::fs::read_dir(shared("london/images")).unwrap().take(24) {
        let photo = entry.unwrap();
        desk.write(
            &format!("photos/{}", photo.file_name().display()),
            std::fs::read(photo.path()).unwrap(),
        );
    }
    desk.run("predict photos --out bytes.csv");
    desk.run("predict photos --runtime f32 --out floats.csv");
    for name in ["arousal", "valence"] {
        let gaps = (column(&desk, "bytes.csv", name) - column(&desk, "floats.csv", name)).abs();
        assert!(gaps.mean().unwrap() < 0.02 && gaps.iter().all(|&gap| gap < 0.08), "{gaps}");
    }
}

fn check_portraits(model: &str, least_auc: f64, most_deviation: f64, widest_gap: f64) {
    let desk = Desk::new();
    desk.run(&format!("predict {model} SHARED/london/images --out out.csv"));
    let people = std::fs::read_to_string(shared("london/people.csv")).unwrap();
    let predicted = desk.read("out.csv");
    let valences = column(&desk, "out.csv", "valence");
    let of = |words: &[&str]| -> Array1<f64> {
        let is_wanted = |row: &str| {
            let image = row.split(',').nth(1).unwrap();
            let person = people.lines().find(|line| line.contains(image)).unwrap();
            words.iter().all(|word| person.split(',').any(|cell| cell == *word))
        };
        predicted
            .lines()
            .skip(1)
            .zip(&valences)
            .filter(|(row, _)| is_wanted(row))
            .map(|(_, valence)| *valence)
            .collect()
    };
    let neutral = of(&["neutral"]);
    let smiling = of(&["smiling"]);
    let ordered: usize =
        smiling.iter().map(|smile| neutral.iter().filter(|&calm| calm < smile).count()).sum();
    assert!(neutral.len() == 51 && ordered as f64 >= least_auc * 51.0 * 51.0);
    assert!(neutral.std(1.0) <= most_deviation && neutral.mean().unwrap().abs() <= 0.08);
    let gap = of(&["neutral", "female"]).mean().unwrap() - of(&["neutral", "male"]).mean().unwrap();
    assert!(gap.abs() <= widest_gap);
    assert!(
        column(&desk, "out.csv", "detection_score").iter().all(|score| (0.5..=1.0).contains(score))
    );
    assert!(column(&desk, "out.csv", "face_size").iter().all(|size| (150.0..350.0).contains(size)));
}

/// Ten frames of a grin, and its first as a photo.
fn with_grin() -> Desk {
    let desk = Desk::new();
    desk.write("videos/.keep", "");
    desk.ffmpeg(
        "-i SHARED/faces/one-person-smiling.gif -frames:v 10 -pix_fmt yuv420p videos/grin.mp4",
    );
    desk.ffmpeg("-i videos/grin.mp4 -frames:v 1 grin.png");
    desk
}

#[test]
#[ignore = "needs all the face models, ffmpeg and ../shared"]
fn extracted_features_give_the_videos_estimates_and_can_tune_it() {
    let desk = with_grin();
    let rows =
        "grin.mp4,a,0,0.25,0.1,0.5\ngrin.mp4,b,0.25,0.5,0.2,0.4\ngrin.mp4,c,0.5,0.8,0.3,0.6\n";
    desk.write("labels.csv", format!("file,subject,start,end,arousal,valence\n{rows}"));
    desk.run("extract videos --out data");
    assert!(desk.read("data/dataset.toml").contains("siglip_happy"));
    desk.run("predict general data/features/grin.npy --out features.csv");
    desk.run("predict general videos/grin.mp4 --out video.csv");
    let valences = column(&desk, "video.csv", "valence");
    assert!(valences.mean().unwrap() > 0.3);
    assert!(
        (valences - column(&desk, "features.csv", "valence")).iter().all(|gap| gap.abs() < 1e-5)
    );
    assert_eq!(
        column(&desk, "data/faces/grin.csv", "face_size"),
        column(&desk, "video.csv", "face_size")
    );

    desk.run("extract videos --labels labels.csv --out bags");
    assert_eq!(number(&desk.json("evaluate general bags")["n"]), 3.0);
    desk.run("train bags --init general --epochs 1 --out run");
    assert!(
        number(&desk.predicted("run/model.safetensors grin.png --out tuned.csv")["valence"]) > 0.2
    );
    desk.fails(
        "predict general grin.png --extractor siglip+mesh --out out.csv",
        "from the extractor",
    );
    desk.fails("extract videos --extractor mesh+ --out other", "as in mesh+siglip");
    desk.fails("train bags --init starter --out other", "--extractor mesh");

    desk.run("extract videos --labels labels.csv --extractor Blendshapes+DINOv2 --out earlier");
    desk.run("extract videos --labels labels.csv --out earlier");
    assert!(desk.read("earlier/dataset.toml").contains("mouthSmileLeft"));
    desk.run("train earlier --epochs 1 --out own");
    assert!(desk.json("predict own/model.safetensors videos/grin.mp4")["model"].is_null());
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_neutral_face_is_taken_from_every_estimate() {
    let desk = with_grin();
    let neutral = number(&desk.predicted("starter grin.png --out photo.csv")["valence"]);
    desk.run("predict starter videos/grin.mp4 --out plain.csv");
    let plain = column(&desk, "plain.csv", "valence");
    for (flag, neutral) in
        [("--neutral grin.png", neutral), ("--neutral-seconds 0.1", (plain[0] + plain[1]) / 2.0)]
    {
        desk.run(&format!("predict starter videos/grin.mp4 {flag} --out relative.csv"));
        let gaps = column(&desk, "relative.csv", "valence") + neutral - &plain;
        assert!(gaps.iter().all(|gap| gap.abs() < 1e-5), "{flag}");
    }
    desk.fails("predict starter grin.png --neutral-seconds 1 --out out.csv", "have no times");
    desk.fails(
        "predict starter videos/grin.mp4 --neutral-seconds 9 --out out.csv",
        "after the first 9 s",
    );
    desk.ffmpeg("-f lavfi -i color=s=64x64 -frames:v 1 wall.png");
    desk.fails("predict starter grin.png --neutral wall.png --out out.csv", "wall.png: no face");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn it_is_the_default_and_a_smile_shows_at_once_offline_and_live() {
    let desk = Desk::new();
    let photo =
        |expression| format!("-loop 1 -r 30 -t 1.1 -i SHARED/london/images/009-{expression}.jpg");
    // The smile grows from 1.0 to 1.1 s, just after a look.
    desk.ffmpeg(&format!(
        "{} {} -filter_complex xfade=offset=1:duration=0.1 -pix_fmt yuv420p smile.mp4",
        photo("neutral"),
        photo("smiling")
    ));
    assert_eq!(
        desk.json("predict smile.mp4 --out offline.csv --summary summary.csv")["model"],
        "general-2"
    );
    assert!(
        ["offline.csv", "summary.csv"].iter().all(|file| desk.read(file).ends_with(",general-2\n"))
    );
    let offline = desk.column("offline.csv", "valence");
    let (lines, _) = desk.run("live smile.mp4 --every-frame --json");
    let person_in =
        |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["people"][0].clone();
    let people: Vec<_> = lines.lines().map(person_in).collect();
    let live: Vec<f64> = people.iter().map(|person| number(&person["valence"])).collect();
    // The ghost between two photos may be a stranger, so its values are held.
    assert!(people.iter().filter(|person| person["held"] == true).count() <= 4);
    // Live, it is the mean of four frames, up to a frame late.
    for (frame, recent) in offline.windows(5).enumerate() {
        let is_mean_of =
            |own: &[f64]| (own.iter().sum::<f64>() / 4.0 - live[frame + 4]).abs() < 1e-3;
        let was_held = people[frame..frame + 5].iter().any(|person| person["held"] == true);
        assert!(was_held || recent.windows(4).any(is_mean_of));
    }
    let rise = live.last().unwrap() - live[29];
    assert!(rise > 0.25 && live[39] - live[29] > 0.5 * rise, "{live:.2?}");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn it_is_tuned_to_clips_and_to_each_persons_bags() {
    let desk = Desk::new();
    desk.write("videos/.keep", "");
    let mut timed = "file,subject,time,arousal,valence\n".to_owned();
    let mut stretches = "file,subject,start,end,arousal,valence\n".to_owned();
    for person in ["001", "003", "004", "009"] {
        let photo = |expression| {
            format!("-loop 1 -r 10 -t 0.9 -i SHARED/london/images/{person}-{expression}.jpg")
        };
        desk.ffmpeg(&format!("{} {} -filter_complex xfade=offset=0.6:duration=0.3 -pix_fmt yuv420p videos/{person}.mp4", photo("neutral"), photo("smiling")));
        for step in 0..15 {
            // These raters are gloomier than the model.
            let label = if step < 8 { "-0.5,-0.5" } else { "-0.2,-0.1" };
            timed += &format!("{person},{person},{},{label}\n", f64::from(step) / 10.0);
            stretches += &format!(
                "{person},{person},{},{},{label}\n",
                f64::from(step) / 10.0,
                f64::from(step + 1) / 10.0
            );
        }
    }
    for labels in [timed, stretches] {
        desk.write("labels.csv", labels);
        desk.run("extract videos --labels labels.csv --out data");
        let run = desk.json("train data --init general --out run --overwrite");
        assert!(number(&run["test"]["mean_ccc"]) > number(&run["before"]["mean_ccc"]), "{run}");
        assert!(desk.read("run/report.html").contains("before fine-tuning"));
    }
    let (said, _) = desk.run("study finetune data --init general --out study");
    assert!(said.contains("per-frame head, not adapted") && !said.contains("attention"), "{said}");
    desk.warns("study finetune data --init run/model.safetensors --out again", "who is left out");
}

#[test]
#[ignore = "needs the face models and the London portraits"]
fn eight_bits_stay_near_floats_and_a_damaged_cache_is_made_anew() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("faces")).unwrap();
    for file in crate::shared("london/images").read_dir().unwrap().step_by(4).map(Result::unwrap) {
        std::fs::copy(file.path(), desk.path("faces").join(file.file_name())).unwrap();
    }
    desk.run("predict faces --out bytes.csv");
    desk.run("predict faces --runtime f32 --out floats.csv");
    for dimension in ["arousal", "valence"] {
        let [bytes, floats] = ["bytes.csv", "floats.csv"].map(|file| desk.column(file, dimension));
        let gaps = Vec::from_iter(bytes.iter().zip(floats).map(|(one, other)| (one - other).abs()));
        assert!(
            gaps.iter().all(|&gap| gap < 0.08)
                && gaps.iter().sum::<f64>() < 0.02 * gaps.len() as f64,
            "{gaps:?}"
        );
    }

    let home = std::path::PathBuf::from(std::env::var_os("AVC_HOME").unwrap());
    std::fs::create_dir(desk.path("home")).unwrap();
    for file in home.read_dir().unwrap().map(Result::unwrap).filter(|file| file.path().is_file()) {
        std::fs::copy(file.path(), desk.path("home").join(file.file_name())).unwrap();
    }
    let estimate = || {
        desk.command("predict SHARED/faces/astronaut.png --json")
            .env("AVC_HOME", desk.path("home"))
            .output()
            .unwrap()
            .stdout
    };
    let sound = estimate();
    let name = "home/siglip-base-vision.packed-2";
    let mut packed = desk.bytes(name);
    packed[50_000_000..50_100_000].fill(0);
    desk.write(name, &packed);
    assert!(estimate() == sound && desk.bytes(name) != packed);
}
