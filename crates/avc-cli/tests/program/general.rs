//! The built-in `general` model, joined extractors and the neutral face.

use avc_features::ndarray::Array1;

use crate::{Desk, number, shared};

fn column(desk: &Desk, file: &str, name: &str) -> Array1<f64> {
    desk.column(file, name).into()
}

#[test]
#[ignore = "needs all the face models and ../shared"]
fn it_reaches_its_goals_on_real_portraits() {
    let desk = Desk::new();
    desk.run("predict general SHARED/london/images --out out.csv");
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
    assert!(neutral.len() == 51 && ordered as f64 >= 0.90 * 51.0 * 51.0);
    assert!(neutral.std(1.0) <= 0.13 && neutral.mean().unwrap().abs() <= 0.15);
    let gap = of(&["neutral", "female"]).mean().unwrap() - of(&["neutral", "male"]).mean().unwrap();
    assert!(gap.abs() <= 0.10);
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
    desk.run("extract videos --extractor Blendshapes+DINOv2 --out data");
    assert!(desk.read("data/dataset.toml").contains("mouthSmileLeft"));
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

    desk.run("extract videos --labels labels.csv --extractor blendshapes+dinov2 --out bags");
    assert_eq!(number(&desk.json("evaluate general bags")["n"]), 3.0);
    desk.run("train bags --init general --epochs 1 --out run");
    assert!(
        number(&desk.predicted("run/model.safetensors grin.png --out tuned.csv")["valence"]) > 0.2
    );
    desk.fails(
        "predict general grin.png --extractor dinov2+blendshapes --out out.csv",
        "from the extractor",
    );
    desk.fails("extract videos --extractor mesh+ --out other", "as in blendshapes+dinov2");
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
