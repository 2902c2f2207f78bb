//! Files as tools and people save them.

use std::path::{Path, PathBuf};

use approx::assert_abs_diff_eq;
use avc_features::ndarray::{Array2, array};
use avc_features::{
    ErrorKind, Preparation, Scaling, Table, Track, head_angle_from_axis_angle,
    head_angle_from_euler, safe_file_name, write_npy, write_table,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Track, avc_features::Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Track::read(&folder.path().join(name))
}

fn first_column(track: &Track) -> String {
    format!("{:?}", track.features().column(0).to_vec())
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_track() {
    let clean = "frame,smile,brow\n0,0.5,-1.25\n1,0.75,2\n";
    let utf16: Vec<u8> = format!("\u{feff}{}", clean.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        clean.to_owned(),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t"),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.to_uppercase(),
        clean.replace(',', " ,  "),
        clean.replace('\n', "\n\n,,\n"),
        format!("Study 3, session 2\n\n{clean}"),
        "frame,smile,brow\n0,\"0,5\",\"-1,25\"\n1,\"0,75\",2".to_owned(),
    ];
    let spreadsheet = cfg!(feature = "xlsx").then(|| Track::read(&fixture("table.xlsx")));
    for track in texts
        .iter()
        .map(|text| read("a.csv", text))
        .chain([read("a.txt", utf16)])
        .chain(spreadsheet)
        .map(Result::unwrap)
    {
        assert_eq!(track.features(), array![[0.5, -1.25], [0.75, 2.0]]);
        assert_eq!(track.names().join(" ").to_lowercase(), "smile brow");
    }
}

#[test]
fn every_numpy_layout_gives_the_same_track() {
    let expected =
        Array2::from_shape_fn((4, 3), |(frame, column)| (3 * frame + column + 1) as f32 / 4.0);
    for name in ["f32.npy", "f64-fortran.npy", "big-endian.npy", "compressed.npz", "faces.npy"] {
        assert_eq!(Track::read(&fixture(name)).unwrap().features(), expected, "{name}");
    }
    assert_eq!(Track::read(&fixture("compressed.npz")).unwrap().head_angles(), Some(&[0.0; 4][..]));
}

#[test]
fn failed_and_missing_frames_keep_their_place() {
    let openface = read(
        "a.csv",
        "frame, success, AU01_r, x_0, X_0\n1,1,0.1,5,6\n2,0,0.2,5,6\n3,1,NaN,5,6\n4,1,0.4,5,6",
    )
    .unwrap();
    assert_eq!(
        (first_column(&openface).as_str(), openface.invalid_frames(), openface.names().len()),
        ("[0.1, NaN, NaN, 0.4]", 2, 1)
    );

    let two_faces = "frame,FaceScore,smile\n0,0.9,1\n1,0.6,2\n1,0.8,3\n".to_owned();
    assert!(read("a.csv", &two_faces).unwrap_err().to_string().contains("a second face"));
    let later: String = (2..20).map(|frame| format!("{frame},0.9,4\n")).collect();
    let passer_by = read("a.csv", &(two_faces + &later)).unwrap();
    assert!(first_column(&passer_by).starts_with("[1.0, NaN, 4.0"));

    let zeros = read("a.csv", "a,b,c,d,e\n3,2,3,4,5\n0,0,0,0,0\n1,2,1,4,2").unwrap();
    assert_eq!(first_column(&zeros), "[3.0, NaN, 1.0]");

    let failed = read("lost.csv", "frame,success,AU01_r\n1,0,0.1\n2,0,0.2").unwrap_err();
    assert!(failed.to_string().contains("lost.csv: no usable frames"), "{failed}");
}

#[test]
fn times_are_resampled_and_long_gaps_stay() {
    let mut track = read("a.csv", "time,x\n0,0\n0.02,1\n0.10,5\n0.12,6\n0.52,26").unwrap();
    track.resample(50.0).unwrap();
    assert_eq!((track.frames(), track.invalid_frames()), (27, 19));
    (0..7).for_each(|frame| {
        assert_abs_diff_eq!(track.features()[(frame, 0)], frame as f32, epsilon = 1e-5)
    });
    let backwards = read("a.csv", "time,x\n0,0\n0.04,1\n0.02,2").unwrap_err();
    assert_eq!((backwards.kind(), backwards.line()), (ErrorKind::Value, Some(4)));
}

#[test]
fn preparation_fills_short_gaps_and_clips_outliers() {
    let mut track = read("a.csv", "frame,x\n0,0\n2,9\n6,1").unwrap();
    assert_eq!(track.outliers(), 1);
    let mut preparation = Preparation::default();
    preparation.clip_outliers = true;
    preparation.fill_gaps = 2;
    track.prepare(&preparation).unwrap();
    assert_eq!(first_column(&track), "[0.0, 2.0, 4.0, NaN, NaN, NaN, 1.0]");
}

#[test]
fn a_constant_column_standardises_to_zero() {
    let mut features = array![[1.0, 0.1], [3.0, 0.1], [f32::NAN, 7.0]];
    Scaling::fit([features.view()]).unwrap().apply(features.view_mut());
    assert_eq!(
        features.rows().into_iter().take(2).flatten().copied().collect::<Vec<_>>(),
        [-1.0, 0.0, 1.0, 0.0]
    );
}

#[test]
fn emoca_folders_keep_gaps_and_never_pick_one_of_several_faces() {
    let folder = tempfile::tempdir().unwrap();
    for (name, value) in [("000001_000", 1.0), ("000002_000", 1.5), ("000004_000", 2.0)] {
        write_npy(
            &folder.path().join(format!("results/{name}/exp.npy")),
            Array2::from_elem((1, 50), value).view(),
        )
        .unwrap();
        write_npy(
            &folder.path().join(format!("results/{name}/globalpose.npy")),
            array![[0.0, value / 2.0, 0.0]].view(),
        )
        .unwrap();
        write_npy(
            &folder.path().join(format!("results/{name}/jawpose.npy")),
            array![[0.25, 0.0, 0.0]].view(),
        )
        .unwrap();
    }
    let mut track = Track::read(folder.path()).unwrap();
    assert_eq!(first_column(&track), "[1.0, 1.5, NaN, 2.0]");
    let mut preparation = Preparation::default();
    preparation.jaw = true;
    preparation.max_angle = Some(50.0);
    track.prepare(&preparation).unwrap();
    assert_eq!(
        (first_column(&track).as_str(), track.features()[(0, 50)]),
        ("[1.0, 1.5, NaN, NaN]", 0.25)
    );

    let add_face = |name: &str| {
        let [from, to] = ["000001_000", name].map(|name| folder.path().join("results").join(name));
        std::fs::create_dir(&to).unwrap();
        for file in ["exp.npy", "globalpose.npy", "jawpose.npy"] {
            std::fs::copy(from.join(file), to.join(file)).unwrap();
        }
    };
    add_face("000002_001");
    let refusal = Track::read(folder.path()).unwrap_err().to_string();
    assert!(refusal.contains("1 of its frames have several faces"), "{refusal}");
    for frame in 5..12 {
        add_face(&format!("{frame:06}_000"));
    }
    let with_a_passer_by = Track::read(folder.path()).unwrap();
    assert!(first_column(&with_a_passer_by).starts_with("[1.0, NaN, NaN, 2.0, 1.0"));
}

#[test]
fn head_angles_match_scipy() {
    let angles: serde_json::Value =
        serde_json::from_str(include_str!("fixtures/angles.json")).unwrap();
    let rows = |key: &str| serde_json::from_value::<Vec<[f32; 3]>>(angles[key].clone()).unwrap();
    for (index, (vector, [pitch, yaw, _])) in
        rows("axis_angle").into_iter().zip(rows("euler")).enumerate()
    {
        let expected = angles["degrees"][index].as_f64().unwrap() as f32;
        assert_abs_diff_eq!(head_angle_from_axis_angle(vector), expected, epsilon = 1e-3);
        assert_abs_diff_eq!(head_angle_from_euler(pitch, yaw), expected, epsilon = 1e-3);
    }
}

#[test]
fn sizes_that_a_file_only_claims_are_refused() {
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (9999999999, 50), }\n";
    let npy = [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        &[0; 64],
    ]
    .concat();
    assert!(read("a.npy", npy).unwrap_err().to_string().contains("cut off"));
    assert_eq!(
        read("a.csv", "frame,x\n0,1\n99999999999,2").unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn users_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ids.csv");
    write_table(&path, &["id", "value"], [vec!["=1+1".into(), (-1.5f32).into()]]).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "id,value\n'=1+1,-1.5\n");
    assert_eq!(Table::read(&path, &["id"]).unwrap().text(0, 0), "=1+1");
    assert_eq!(safe_file_name("../<é>"), "%2E.%2F%3Cé%3E");
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_file_gives_a_whole_track_or_names_itself(
        which in 0..6usize,
        cut in prop::option::of(any::<prop::sample::Index>()),
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4),
    ) {
        let names =
            ["f32.npy", "f64-fortran.npy", "compressed.npz", "faces.npy", "table.xlsx", "a.csv"];
        let name = names[which];
        let table = "frame,face_id,timestamp,success,AU01_r\n\
                     1,0,0.0,1,0.5\n2,0,0.04,1,0.7\n4,1,0.12,0,0.1\n";
        let mut bytes = std::fs::read(fixture(name)).unwrap_or_else(|_| table.into());
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Some(cut) = cut {
            bytes.truncate(cut.index(bytes.len()));
        }
        match read(name, bytes) {
            Ok(track) => prop_assert!(track.invalid_frames() < track.frames()),
            Err(error) => prop_assert!(error.path().ends_with(name)),
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_files_load_with_their_values() {
    let openface = Track::read(&shared("formats/openface2.csv")).unwrap();
    let text = std::fs::read_to_string(shared("formats/openface2.csv")).unwrap();
    let column =
        text.lines().next().unwrap().split(',').position(|name| name.trim() == "AU12_r").unwrap();
    let expected: Vec<f32> = text
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(column).unwrap().trim().parse().unwrap())
        .collect();
    assert_eq!(openface.features().dim(), (100, 17));
    assert_eq!(
        openface
            .features()
            .column(openface.names().iter().position(|name| name == "AU12_r").unwrap())
            .to_vec(),
        expected
    );

    // The converted dataset holds this recording too, without its empty first row and face slots.
    let mut original =
        Track::read(&shared("formats/mex-original/sub_1_conv_4_left_av_face_data.npy")).unwrap();
    original.read_pose(&shared("formats/mex-original/sub_1_conv_4_left_av_pose_data.npy")).unwrap();
    let mut turned = 0;
    let mut twins = 0;
    for (name, path) in avc_features::list_folder(&shared("mex/expression")).unwrap() {
        let mut track = Track::read(&path).unwrap();
        track.read_pose(&shared("mex/pose").join(name)).unwrap();
        turned += track.head_angles().unwrap().iter().filter(|&&angle| angle > 50.0).count();
        twins += usize::from(
            track.features() == original.features()
                && track.head_angles() == original.head_angles(),
        );
    }
    assert_eq!((turned, twins), (85, 1));
}

#[cfg(feature = "xlsx")]
#[test]
fn a_workbook_gives_its_one_fitting_visible_sheet_with_times_as_clock_text() {
    let read = |expected: &[&str]| Table::read(&fixture("sheets.xlsx"), expected);
    assert_eq!(read(&["file", "start"]).unwrap().text(0, 1), "0:01:05.500");
    assert!(read(&["file"]).unwrap_err().to_string().contains("the sheets `Final` and `Other`"));
}

#[cfg(feature = "xlsx")]
#[test]
fn a_note_in_a_workbooks_last_column_costs_one_column() {
    assert_eq!(Table::read(&fixture("stray.xlsx"), &[]).unwrap().width(), 3);
    assert_eq!(
        Track::read(&fixture("stray.xlsx")).unwrap().features(),
        array![[0.5, -1.25], [0.75, 2.0]]
    );
}

#[test]
fn dates_and_times_of_day_match_pythons_datetime() {
    let track = read("a.csv", "time,x\n2024-02-29 23:59:59.5,1\n2024-03-01T00:00:00Z,2").unwrap();
    assert_eq!(track.times().unwrap(), [1_709_251_199.5, 1_709_251_200.0]);
}
