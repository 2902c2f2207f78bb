use crate::faults::{kill_repeatedly, with_a_full_disk};
use crate::{Desk, QUICK, assert_failed, number};

/// Three videos of two seconds, in `videos`.
fn with_videos() -> Desk {
    let desk = Desk::new();
    desk.write("videos/day 2/notes.txt", "");
    for (name, footage) in
        [("Ann", "one-person-smiling"), ("bo", "two-people-turning"), ("cy", "three-people")]
    {
        desk.ffmpeg(&format!(
            "-i SHARED/faces/{footage}.gif -vf fps=10 -t 2 -pix_fmt yuv420p videos/{name}.mp4"
        ));
    }
    std::fs::rename(desk.path("videos/cy.mp4"), desk.path("videos/day 2/cy.MP4")).unwrap();
    desk
}

fn kept(warnings: &str) -> &str {
    warnings.split("is kept as ").nth(1).unwrap().lines().next().unwrap()
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn videos_and_a_table_go_through_extract_to_train() {
    let desk = with_videos();
    let extract = "extract --extractor mesh videos --labels labels.csv --out data";
    desk.write(
        "labels.csv",
        "file,subject,arousal,valence\nAnn.mp4,a,0.5,0.75\nbo.mp4,b,0,0\nday 2/cy.MP4,c,-0.25,0\n",
    );
    let summary = desk.json(extract);
    assert_eq!((number(&summary["samples"]), number(&summary["frames"])), (3.0, 60.0));
    let clean = desk.read("data/manifest.csv");
    assert!(
        clean.contains("Ann,a,features/Ann.npy,0.5,0.75,10")
            && desk.read("data/dataset.toml").contains("extractor = \"mesh\""),
        "{clean}"
    );

    desk.write(
        "labels.csv",
        "\u{feff}Study 1\r\n\r\nFile;Subject;Valence;Arousal\r\nday 2\\cy.mp4;c;0;-0,25\r\n\
         ann;a;0,75;0,5\r\n;;;\r\nvideos/BO.MP4;b;0;0\r\n",
    );
    let (_, said) = desk.run(extract);
    assert!(
        said.lines().all(|line| line.contains("other faces")),
        "nothing is decoded again: {said}"
    );
    assert_eq!(desk.read("data/manifest.csv"), clean);

    desk.write(
        "labels.csv",
        "file,subject,start,end,arousal,valence\nAnn,a,0,0.5,0,1\nAnn,a,0:00.5,0:02,1,1\n\
         bo,b,1,,0,0\ncy,c,7,9,0,0\nnobody,d,0,1,0,0\n",
    );
    let (summary, _) = desk.partly(extract);
    assert_eq!((number(&summary["samples"]), number(&summary["frames"])), (3.0, 30.0));
    assert!(
        summary["left_out"][0].as_str().unwrap().contains("no video or image `nobody`")
            && summary["left_out"][1]
                .as_str()
                .unwrap()
                .contains("no frame lies between 7 s and 9 s")
    );

    let rows =
        ["Ann", "bo", "cy"].map(|name| format!("{name},{name},2,1,-1\n{name},{name},0,0,1\n"));
    desk.write("labels.csv", format!("file,subject,time,arousal,valence\n{}", rows.concat()));
    desk.run(extract);
    assert_eq!(desk.read("data/labels/Ann.csv").lines().nth(11), Some("10,1,0.5,0"));
    desk.write("data/labels/Ann.csv", "mine");
    let warnings = desk.run(extract).1;
    assert_eq!(desk.read(&format!("{}/Ann.csv", kept(&warnings))), "mine");
    desk.run(&format!("train data {QUICK} --out run"));
    desk.fails("evaluate run/model.safetensors data --predictions data/labels", "data/labels");
    desk.fails(
        "predict run/model.safetensors videos/bo.mp4 --out videos/bo.mp4",
        "it is the input",
    );
    assert_eq!(desk.predicted("run/model.safetensors videos/bo.mp4")["usable_frames"], 20);
    assert_eq!(
        desk.run("live videos/bo.mp4 --model run/model.safetensors --every-frame")
            .0
            .lines()
            .count(),
        20
    );

    for (table, cause) in [
        ("file,subject,arousal,valence\nAnn,a,5,0\n", "outside the label range"),
        ("file,subject,arousal,valence\nAnn,a,0,0\nann.mp4,a,1,0\n", "a second label for `Ann`"),
        ("file,subject,start,end,arousal,valence\nAnn,a,2,1,0,0\n", "`end` is not after `start`"),
        ("file,subject,time,arousal,valence\nAnn,a,0:75,0,0\n", "`0:75` is no time"),
        ("file,subject,time,arousal,valence\nAnn,a,0,0,0\nAnn,b,1,0,0\n", "a second subject"),
        ("file,time,rater,arousal,valence\nAnn,0,a,0,0\nAnn,0.1,b,0,0\n", "a second rater"),
        ("file,time,arousal,valence\nAnn,2,0,0\n", "only one rating for each file"),
        (
            "file,time into it,length,arousal,valence\nAnn,0,500,0,0\n",
            "`time into it` seems to place",
        ),
        ("file,subject,arousal,valence\nnobody,a,0,0\n", "nothing could be extracted"),
    ] {
        desk.write("labels.csv", table);
        desk.fails(extract, cause);
    }
    desk.run("inspect data");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn hri_avc_images_go_through_extract_to_a_study() {
    let desk = Desk::new();
    let mut reference = "folder,arousal,valence,comfort\n".to_owned();
    for bag in 0..9 {
        let name = format!("P01_T0{}_I0{}", bag / 3 + 1, bag % 3 + 1);
        reference += &format!("{name},{},{},1\n", bag % 3, bag % 2);
        for frame in 0..2 {
            desk.write(
                &format!("hri/{name}/{frame}.jpg"),
                std::fs::read(crate::shared(&format!(
                    "diffusionfer/images/{:04}.jpg",
                    [1, 2, 3, 4][(bag + frame) % 4]
                )))
                .unwrap(),
            );
        }
    }
    desk.write("hri/reference.csv", reference);
    desk.ffmpeg("-f lavfi -i color=gray:size=64x64 -frames:v 1 hri/P01_T01_I01/2.png");
    desk.ffmpeg(
        "-i SHARED/faces/two-people-turning.gif -vf crop=240:270:0:0 -ss 2 -frames:v 1 \
         hri/P01_T01_I01/3.png",
    );
    desk.write("hri/P01_T01_I01/4.jpg", "not an image");
    let counts = |flags: &str| {
        let summary = desk.json(&format!("extract --extractor mesh hri --out data{flags}"));
        ["samples", "frames", "without_face", "turned_away"].map(|count| number(&summary[count]))
    };
    assert_eq!(counts(""), [9.0, 21.0, 2.0, 0.0]);
    assert_eq!(counts(" --max-angle 30"), [9.0, 21.0, 2.0, 1.0]);
    assert_eq!(number(&desk.json("inspect data")["frames"]), 18.0);
    assert!(desk.run(&format!("study individual data {QUICK} --out study")).0.contains("P01"));
    desk.run("inspect hri --features data");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_sewa_folder_gets_its_labels_by_time() {
    let desk = Desk::new();
    let name = "SSD_C1_S001_P001_VC1_000001_000100";
    for dimension in ["Arousal", "Valence"] {
        let rows: String =
            (0..100).map(|frame| format!("{},{}\n", frame + 1, f64::from(frame) / 100.0)).collect();
        desk.write(
            &format!("sewa/{name}/{name}_{dimension}_V_Aligned.csv"),
            format!("frame_idx,{dimension}\n{rows}"),
        );
    }
    desk.ffmpeg(&format!(
        "-i SHARED/faces/one-person-smiling.gif -vf fps=10 -t 2 sewa/{name}/{name}.avi"
    ));
    desk.run("extract --extractor mesh sewa --out data");
    assert_eq!(desk.read(&format!("data/labels/{name}.csv")).lines().nth(11), Some("10,1,0.5,0.5"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn kills_shards_a_full_disk_and_bad_files_lose_nothing() {
    let desk = with_videos();
    desk.write("videos/cut.mp4", &desk.bytes("videos/bo.mp4")[..3000]);
    desk.ffmpeg("-f lavfi -i testsrc=duration=0.2 videos/empty.mp4");
    let warnings = desk.partly("extract --extractor mesh videos --out whole").1;
    assert!(
        warnings.contains("cut.mp4: ffmpeg finds no video")
            && warnings.contains("empty.mp4: no face was found"),
        "{warnings}"
    );
    with_a_full_disk(&desk, 1, "extract --extractor mesh videos --out killed");
    kill_repeatedly(&desk, "extract --extractor mesh videos --out killed");
    desk.partly("extract --extractor mesh videos --out killed");
    assert_eq!(
        desk.json("extract --extractor mesh videos --out shards --shard 1/2")["finished"],
        false
    );
    desk.partly("extract --extractor mesh videos --out shards --shard 0/2");
    for (folder, file) in ["killed", "shards"]
        .into_iter()
        .flat_map(|folder| ["manifest.csv", "features/bo.npy"].map(|file| (folder, file)))
    {
        assert!(desk.bytes(&format!("{folder}/{file}")) == desk.bytes(&format!("whole/{file}")));
    }

    desk.write("whole/manifest.csv", "edited");
    let warnings = desk.partly("extract --extractor mesh videos --out whole").1;
    assert_eq!(desk.read(kept(&warnings)), "edited");
    desk.write("other/manifest.csv", "someone's");
    desk.fails("extract --extractor mesh videos --out other", "it has a `manifest.csv`");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_model_refuses_another_extractors_features() {
    let desk = with_videos();
    desk.write(
        "colour.onnx",
        include_bytes!("../../../avc-vision/tests/fixtures/mean-colour.onnx"),
    );
    let onnx = "--extractor onnx --weights colour.onnx --input-size 32";
    desk.run(&format!("extract --extractor mesh videos/Ann.mp4 --out data {onnx}"));
    desk.fails("extract --extractor mesh videos/Ann.mp4 --out data", "differs in `extractor`");
    desk.fails("predict starter data/features/Ann.npy --out out.csv", "from the extractor `onnx:");
    desk.fails(
        &format!("predict starter videos/Ann.mp4 --out out.csv {onnx}"),
        "where those of `mesh` are needed",
    );
    desk.fails(
        &format!("live --model starter videos/Ann.mp4 {onnx}"),
        "where those of `mesh` are needed",
    );
    desk.fails("extract videos --out data --extractor emoca", "pass --weights");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn the_starter_predicts_photos() {
    let desk = Desk::new();
    desk.write("photos/b.png", std::fs::read(crate::shared("faces/astronaut.png")).unwrap());
    desk.ffmpeg("-f lavfi -i color=gray:size=64x64 -frames:v 1 photos/a.jpg");
    assert!(number(&desk.predicted("starter photos/b.png --out one.csv")["valence"]) > 0.3);
    desk.fails("predict starter photos/a.jpg --out none.csv", "a.jpg: no face was found");
    desk.run("predict starter photos --out all.csv");
    let smile = desk.read("one.csv").lines().last().unwrap().replacen('0', "1", 1);
    assert_eq!(
        desk.read("all.csv"),
        format!(
            "frame,image,person,arousal,valence,detection_score,face_size,x,y,width,height,reason,model\n\
             0,a.jpg,0,NaN,NaN,NaN,NaN,NaN,NaN,NaN,NaN,no face,starter-2\n\
             {smile}\n"
        )
    );
    assert_failed(
        desk.command("live --model starter photos/b.png").env("PATH", "").output().unwrap(),
        "apt install ffmpeg",
    );
}

#[test]
fn missing_or_damaged_face_models_are_named() {
    let desk = Desk::new();
    let fails = |line: &str, cause: &str| {
        assert_failed(
            desk.command(line).env("AVC_HOME", "home").env("PATH", "").output().unwrap(),
            cause,
        )
    };
    fails("predict photo.jpg", "photo.jpg: No such file");
    desk.write("photo.jpg", "");
    fails("predict starter photo.jpg", "pip could not download");
    desk.write("cut.whl", "PK\x03\x04");
    fails("setup --from cut.whl", "cut.whl: not a whole wheel");
    desk.write("models/face_detection_short_range.tflite", "altered");
    fails("setup --from models", "its SHA-256 is wrong");
    assert!(!desk.path("home").exists());
}

#[cfg(unix)]
#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn an_interrupted_extraction_keeps_its_dataset_and_invents_no_edits() {
    let desk = with_videos();
    let rate = |valence: f32| {
        let rows =
            ["Ann", "bo"].map(|name| format!("{name},{name},0,0,0\n{name},{name},2,1,{valence}\n"));
        desk.write("labels.csv", format!("file,subject,time,arousal,valence\n{}", rows.concat()));
    };
    let extract = "extract --extractor mesh videos --labels labels.csv --out data";
    rate(0.5);
    desk.run(extract);
    let before = desk.json("inspect data");
    rate(1.0);
    with_a_full_disk(&desk, 2, extract);
    assert_eq!(desk.json("inspect data"), before);

    let (_, track) = avc_features::list_folder(&desk.path("data/tracks")).unwrap().remove(0);
    let whole = std::fs::read(&track).unwrap();
    std::fs::write(&track, &whole[..300]).unwrap();
    let (_, said) = desk.run(extract);
    assert!(!said.contains("edited") && std::fs::read(&track).unwrap() == whole, "{said}");
    assert_ne!(desk.json("inspect data"), before);
    desk.fails("study universal data --folds 2 --bag-frames 5 --out data", "of an extraction");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn no_split_is_drawn_among_people_whom_nobody_named() {
    let desk = with_videos();
    desk.write("labels.csv", "file,arousal,valence\nAnn,0.1,0.2\nbo,0.3,-0.4\ncy,-0.5,0.6");
    desk.run("extract videos --extractor mesh --labels labels.csv --out data");
    for job in ["train", "study folds", "study universal"] {
        desk.fails(&format!("{job} data {QUICK} --out run"), "pass --split-by subject");
    }
    desk.run(&format!("train data {QUICK} --split-by subject --out apart"));
    assert_eq!(desk.json("evaluate apart/model.safetensors data")["subjects"], 2);

    let mut manifest = desk.read("data/manifest.csv");
    for (file, subject) in [("Ann", "p1"), ("bo", "p2"), ("cy", "p3")] {
        manifest = manifest.replace(&format!("{file},features"), &format!("{subject},features"));
    }
    desk.write("data/manifest.csv", manifest);
    desk.run(&format!("train data {QUICK} --out named"));
    // The model knows the one whom it trained on by their file.
    assert_eq!(desk.json("evaluate apart/model.safetensors data")["subjects"], 2);
}
