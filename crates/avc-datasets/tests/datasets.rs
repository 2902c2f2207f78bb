//! Layouts, label files and splits, on synthetic files.

use std::fs;
use std::path::{Path, PathBuf};

use avc_core::ndarray::Array2;
use avc_core::{AsClip, Av, Clip, LabelScale, Origin, Part, Samples};
use avc_datasets::{
    Dataset, Error, Inspection, Labels, ManifestRow, ManifestWriter, Options, SewaName, SplitBy,
    check_leaks, draw_split, folds, synthetic,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

const MANIFEST: &str = "id,subject,features,labels\na,p1,x.csv,y.csv\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn open(path: &Path) -> Dataset {
    Dataset::open(path, &Options::default()).unwrap()
}

fn arousal(data: &Dataset) -> String {
    format!(
        "{:.2?}",
        data.samples().clips()[0]
            .as_clip()
            .valid_labels()
            .map(|label| label.arousal)
            .collect::<Vec<_>>()
    )
}

fn contents(data: &Dataset) -> (Vec<Origin>, Vec<Array2<f32>>, Vec<Av>) {
    let samples = data.samples();
    (
        samples.origins().cloned().collect(),
        samples.features().map(|features| features.to_owned()).collect(),
        samples.labels().collect(),
    )
}

#[test]
fn each_corpus_label_file_gives_named_values() {
    let afew = r#"{"actor": "x", "frames": {
        "00001": {"arousal": 0.3, "valence": -0.4},
        "00000": {"arousal": 0.1, "valence": -0.2, "landmarks": []}}}"#;
    for (name, text) in [
        ("a.csv", "arousal,valence\n0.1,-0.2\n0.3,-0.4"),
        ("aff-wild2.txt", "valence,arousal\n-0.2,0.1\n-0.4,0.3"),
        (
            "avec19.csv",
            "name;timestamp;arousal;valence;liking\n'a';0.0;0.1;-0.2;0\n'a';0.1;0.3;-0.4;0",
        ),
        ("avec18.csv", "'a';0.0;0.1;-0.2;0\n'a';0.1;0.3;-0.4;0"),
        ("001.json", afew),
    ] {
        let labels = Labels::read(
            &folder(&[(name, text)]).path().join(name),
            Some(LabelScale::SIGNED),
            &Options::default(),
        )
        .unwrap();
        assert_eq!(
            labels.values(),
            [Av { arousal: 0.1, valence: -0.2 }, Av { arousal: 0.3, valence: -0.4 }],
            "{name}"
        );
    }
}

#[test]
fn marked_labels_are_invalid_and_counted() {
    let files = folder(&[
        ("manifest.csv", MANIFEST),
        ("x.csv", "f\n1\n2\nNaN\n4"),
        ("y.csv", "valence,arousal\n0,0.1\n-5,-5\n0,0.3\n0,0.4"),
    ]);
    assert_eq!(arousal(&open(files.path())), "[0.10, NaN, NaN, 0.40]");
    let report =
        serde_json::to_value(Inspection::of(files.path(), &Options::default()).unwrap()).unwrap();
    assert_eq!(
        (report["invalid_frames"].as_u64(), report["frames_without_face"].as_u64()),
        (Some(2), Some(1))
    );
}

#[test]
fn the_scale_is_declared() {
    let files = folder(&[
        ("manifest.csv", MANIFEST),
        ("x.csv", "f\n1\n2"),
        ("y.csv", "arousal,valence\n0,0\n-5,7"),
    ]);
    fs::write(files.path().join("dataset.toml"), "version = 1\nlabel_range = [-10, 10]").unwrap();
    assert_eq!(arousal(&open(files.path())), "[0.00, -5.00]");
    let error =
        Dataset::open(files.path(), &options(|options| options.label_range = "-6..6".parse().ok()))
            .unwrap_err()
            .to_string();
    assert!(
        error.contains("y.csv, line 3: the valence 7 is outside the label range -6..6"),
        "{error}"
    );
    fs::write(files.path().join("dataset.toml"), "version = 2").unwrap();
    assert!(
        Dataset::open(files.path(), &Options::default())
            .unwrap_err()
            .to_string()
            .contains("upgrade")
    );
}

#[test]
fn unequal_lengths_name_both_files_and_trim_on_request() {
    let files = folder(&[
        ("manifest.csv", MANIFEST),
        ("x.csv", &format!("f\n{}", "1\n".repeat(249))),
        ("y.csv", &format!("arousal,valence\n{}", "0,0\n".repeat(250))),
    ]);
    let error = Dataset::open(files.path(), &Options::default()).unwrap_err().to_string();
    assert!(
        error.contains("y.csv: 250 rows, but")
            && error.contains("x.csv has 249 frames; set `trim`"),
        "{error}"
    );
    assert_eq!(
        Dataset::open(files.path(), &options(|options| options.trim = true))
            .unwrap()
            .samples()
            .clips()[0]
            .frames(),
        249
    );
}

#[test]
fn labels_align_by_time_and_shift_for_delay() {
    let files = folder(&[
        ("manifest.csv", MANIFEST),
        ("x.csv", "f\n1\n2\n3\n4\n5"),
        ("y.csv", "time,arousal,valence\n0,0,0\n0.1,0.2,0\n0.2,0.6,0"),
    ]);
    let read = |delay| {
        Dataset::open(
            files.path(),
            &options(|options| {
                options.fps = Some(20.0);
                options.delay = Some(avc_datasets::Delay::Seconds(delay));
            }),
        )
        .unwrap()
    };
    assert_eq!(arousal(&read(0.0)), "[0.00, 0.10, 0.20, 0.40, 0.60]");
    assert_eq!(arousal(&read(0.1)), "[0.20, 0.40, 0.60, 0.60, NaN]");
}

#[test]
fn paths_and_columns_as_people_write_them() {
    let files = folder(&[
        (
            "Manifest.CSV",
            "My study\nID;Subject;Features;Labels;Note\n\
             a;Zoë;é f\\x.csv;y.csv;hm\n;;;;\nb;Zoë;z.csv;y.csv;",
        ),
        ("é f/x.csv", "smile,brow\n1,2"),
        ("z.csv", "Brow,Smile\n2,1"),
        ("y.csv", "arousal,valence\n0,0"),
        (".DS_Store", "\0"),
        ("._manifest.csv", "\0"),
    ]);
    let (origins, features, _) = contents(&open(files.path()));
    assert_eq!((origins[1].subject(), &features[0]), ("Zoë", &features[1]));
}

#[test]
fn inspection_lists_every_problem() {
    let manifest =
        format!("{MANIFEST}a,p1,x.csv,y.csv\nb,p2,gone.npy,bad.csv\nc,p3,wide.csv,y.csv\n");
    let files = folder(&[
        ("manifest.csv", &manifest),
        ("x.csv", "1\n2"),
        ("wide.csv", "1,2\n3,4"),
        ("y.csv", "arousal,valence\n0,0\n0,0"),
        ("bad.csv", "arousal,valence\n0,x"),
    ]);
    let inspection = Inspection::of(files.path(), &Options::default()).unwrap();
    assert_eq!(inspection.problems().len(), 4, "{inspection}");
    for (problem, cause) in inspection.problems().iter().zip([
        "there twice",
        "gone.npy",
        "bad.csv, line 2",
        "2 features in a frame",
    ]) {
        assert!(problem.to_string().contains(cause), "{problem}");
    }
}

fn sample(name: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    synthetic::write_sample(folder.path(), 0).unwrap();
    let path = folder.path().join(name);
    (folder, path)
}

#[test]
fn sewa_reads_the_same_from_segment_folders_and_flat_ones() {
    let (root, sewa) = sample("sewa");
    let expected = contents(&synthetic::clips(12, 5, 300, 0));
    let sorted = |mut labels: Vec<Av>| {
        labels
            .sort_by(|a, b| a.arousal.total_cmp(&b.arousal).then(a.valence.total_cmp(&b.valence)));
        labels
    };
    let nested = contents(&open(&sewa));
    assert_eq!(
        (&nested.0[0], &nested.1[0], sorted(nested.2.clone())),
        (&expected.0[0], &expected.1[0], sorted(expected.2))
    );

    let flat = root.path().join("flat");
    for id in nested.0.iter().map(Origin::id) {
        for dimension in ["Arousal", "Valence"] {
            let (name, to) =
                (format!("{id}_{dimension}_V_Aligned.csv"), flat.join(dimension.to_lowercase()));
            fs::create_dir_all(&to).unwrap();
            fs::copy(sewa.join(id).join(&name), to.join(&name)).unwrap();
            fs::write(to.join(format!("._{name}")), "\0").unwrap();
        }
    }
    assert!(
        Dataset::open(&flat, &Options::default())
            .unwrap_err()
            .to_string()
            .contains("the setting `features`")
    );
    assert_eq!(
        contents(
            &Dataset::open(
                &flat,
                &options(|options| options.features = Some(sewa.join("features")))
            )
            .unwrap()
        ),
        nested
    );
    let name = SewaName::parse("SAH_C2_S047_P093_VC1_000538_001078").unwrap();
    assert_eq!([name.culture, name.session, name.subject], ["C2", "S047", "P093"]);
}

#[test]
fn avec_files_are_pointed_to_a_manifest() {
    let files =
        folder(&[("labels/Train_DE_01.csv", "name;timestamp;arousal;valence;liking\n'a';0;0;0;0")]);
    assert!(
        Dataset::open(files.path(), &Options::default())
            .unwrap_err()
            .to_string()
            .contains("For AVEC")
    );
}

#[test]
fn hri_avc_is_rescaled_and_its_gaps_are_reported() {
    let table = "Ratings\nName;Valence;Arousal;Comfort\nP01_T00_1;0,2;0,4;2\n\
        P01_T01_1;1;1;1\nP01_T01_4;1;1;1\nP02_T01_1;1;1;1\nP03_T01_1;1;1;1";
    let names = ["P01_T00_I01", "P01_T01_I01", "P01_T01_I04", "P03_T01_I01", "P04_T01_I01"];
    let paths: Vec<String> = names
        .iter()
        .flat_map(|name| [format!("{name}/1.jpg"), format!("features/{name}.csv")])
        .collect();
    let files = folder(
        &paths
            .iter()
            .map(|path| (path.as_str(), "f\n1\n2"))
            .chain([("Labels.txt", table)])
            .collect::<Vec<_>>(),
    );
    let data = open(files.path());
    let bag = &data.samples().bags()[0];
    assert_eq!(
        (data.samples().len(), bag.label(), bag.comfort(), bag.origin().trial()),
        (3, Av { arousal: 0.2, valence: 0.1 }, Some(1.0), Some("T00"))
    );
    assert_eq!(data.warnings().len(), 4);
    for (warning, end) in data.warnings().iter().zip([
        ": P03",
        "without a label, left out: P04_T01_I01",
        "without a folder, left out: P02_T01_I01",
        "P01_T01_I02 to I03",
    ]) {
        assert!(warning.to_string().ends_with(end), "{warning}");
    }
    let other = Dataset::open(
        files.path(),
        &options(|options| (options.keep_excluded, options.drop_warm_up) = (true, true)),
    )
    .unwrap();
    assert_eq!(other.samples().origins().map(Origin::id).collect::<Vec<_>>(), names[1..4]);
    assert_eq!(contents(&open(&sample("hri-avc").1)), contents(&synthetic::bags(6, 10, 0)));
}

#[test]
fn splits_keep_groups_together_and_folds_test_each_person_once() {
    let data = synthetic::clips(20, 3, 10, 0);
    let sizes =
        |by| Part::ALL.map(|part| draw_split(data.samples(), by, 1).unwrap().ids(part).len());
    assert_eq!([SplitBy::Subject, SplitBy::Sample, SplitBy::Trial].map(sizes), [[48, 6, 6]; 3]);
    assert!(
        check_leaks(data.samples(), &draw_split(data.samples(), SplitBy::Subject, 1).unwrap())
            .unwrap()
            .is_empty()
    );
    assert!(
        !check_leaks(data.samples(), &draw_split(data.samples(), SplitBy::Sample, 1).unwrap())
            .unwrap()
            .is_empty()
    );
    let mut tested: Vec<String> = folds(data.samples(), SplitBy::Subject, 3, 0)
        .unwrap()
        .iter()
        .flat_map(|fold| fold.subjects(Part::Test).clone())
        .collect();
    tested.sort();
    assert_eq!(tested, (1..=20).map(|person| format!("P{person:03}")).collect::<Vec<_>>());
    assert!(matches!(
        synthetic::clips(2, 5, 10, 0).split(None, 0),
        Err(Error::TooFewGroups { found: 2, .. })
    ));
}

#[test]
fn a_stored_blend_leaks_by_either_parent() {
    let data = synthetic::clips(3, 1, 4, 0);
    let clips = data.samples().clips();
    for parents in [[0, 2], [2, 0]] {
        let folder = tempfile::tempdir().unwrap();
        let blend = Origin::new("=../<b>", "P001").blended_from(
            parents
                .map(|index| {
                    Origin::new(
                        format!("{}@0", clips[index].origin().id()),
                        clips[index].origin().subject(),
                    )
                })
                .into(),
        );
        let mut writer = ManifestWriter::create(&folder.path().join("out")).unwrap();
        for (origin, part) in
            clips.iter().map(Clip::origin).zip(Part::ALL).chain([(&blend, Part::Train)])
        {
            let mut row = ManifestRow::new(origin.clone());
            row.part = Some(part);
            writer.add_clip(&row, &clips[0]).unwrap();
        }
        writer.finish(data.schema()).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        let stored = open(&folder.path().join("out"));
        assert_eq!(stored.samples().origins().last(), Some(&blend));
        assert!(matches!(stored.split(None, 0), Err(Error::Leak { part: Part::Test, .. })));
        assert!(ManifestWriter::create(&folder.path().join("out")).is_err());
    }
}

#[test]
fn joined_datasets_take_the_first_rate_and_scale() {
    let files = |id: &str, toml| {
        folder(&[
            ("manifest.csv", &MANIFEST.replace("\na,", id)),
            ("x.csv", "f\n0\n1\n2"),
            ("y.csv", "arousal,valence\n0,0\n0.5,0\n1,0"),
            ("dataset.toml", toml),
        ])
    };
    let (first, second) =
        (files("\na,", "fps = 20"), files("\nb,", "fps = 10\nlabel_range = '0..1'"));
    let both =
        Dataset::open_all(&[first.path(), second.path()], &Options::default(), None).unwrap();
    assert_eq!(
        arousal(&both.filter(|origin| origin.id() == "b")),
        "[-1.00, -0.50, 0.00, 0.50, 1.00]"
    );
    assert!(matches!(
        Dataset::open_all(&[first.path(); 2], &Options::default(), None),
        Err(Error::Unjoinable(_))
    ));
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_dataset_gives_labels_on_its_scale_or_an_error(
        which in 0..5usize,
        cut in prop::option::of(any::<prop::sample::Index>()),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), prop::sample::select(&b"019e-.,;\n\" x\xff"[..])),
            0..4,
        ),
    ) {
        let manifest = "id,subject,features,labels,fps,split\n\
            a,p,x.csv,y.csv,10,train\nb,q,x.csv,y.json,20,test";
        let json = r#"{"frames":{"0":{"arousal":0.1,"valence":0.2},
            "2":{"arousal":0.3,"valence":0.4}}}"#;
        let texts = [
            ("manifest.csv", manifest),
            ("x.csv", "frame,f\n0,1.5\n1,2.5\n2,3.5"),
            ("y.csv", "frame,time,arousal,valence\n0,0.0,0.1,0.2\n1,0.1,0.3,0.4\n2,0.2,0.5,0.6"),
            ("y.json", json),
            ("dataset.toml", "fps = 10\nlabel_range = [-1, 1]\nfeature_names = ['f']"),
        ];
        let files = folder(&texts);
        let (name, text) = texts[which];
        let mut bytes = text.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Some(cut) = cut {
            bytes.truncate(cut.index(bytes.len()));
        }
        fs::write(files.path().join(name), bytes).unwrap();
        match Dataset::open(files.path(), &Options::default()) {
            Ok(data) => {
                let scale = data.schema().scale;
                prop_assert!(matches!(data.samples(), Samples::Clips(_)));
                prop_assert!(data.samples().labels().all(|label| scale.contains(label.arousal)));
            }
            Err(error) => {
                let message = error.to_string();
                prop_assert!(message.contains(files.path().to_str().unwrap()), "{}", message);
            }
        }
    }
}

#[test]
fn a_clip_without_a_rate_gets_none_from_the_others() {
    let with_rates = |second: u8| {
        let rows = format!("a,p,x.csv,y.csv,10\nb,p,x.csv,y.csv,{second}\nc,p,x.csv,y.csv,");
        folder(&[
            ("manifest.csv", &format!("id,subject,features,labels,fps\n{rows}")),
            ("x.csv", "smile\n0.1\n0.2\n0.3"),
            ("y.csv", "arousal,valence\n0,0\n0.1,0.1\n0.2,0.2"),
        ])
    };
    for (second, usual) in [(10, 10), (20, 20)] {
        let data = with_rates(second);
        let refusal = Dataset::open(data.path(), &Options::default()).unwrap_err().to_string();
        let cause = format!("x.csv: it states no rate, and other files have {usual} fps");
        assert!(refusal.contains(&cause), "{refusal}");
        let stated = Dataset::open(data.path(), &options(|options| options.fps = Some(10.0)));
        assert_eq!(stated.unwrap().schema().fps, Some(10.0));
    }
}
