//! Faces that get no value, with the reason, and odd ones that keep theirs.

use avc_features::Table;

use crate::{Desk, number};

const PORTRAIT: &str = "SHARED/london/images/009-smiling.jpg";
const MASK: &str = "drawbox=x=195:y=285:w=150:h=125:t=fill";

fn reasons(desk: &Desk, file: &str) -> Vec<String> {
    let table = Table::read(&desk.path(file), &["reason"]).unwrap();
    let column = table.require(&["reason"]).unwrap();
    (0..table.rows()).map(|row| table.text(row, column).to_owned()).collect()
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_photo_gets_its_plain_value_or_a_reason() {
    let desk = Desk::new();
    let small = |side: u32| format!("scale={side}:{side}:flags=lanczos,pad=256:256:50:50:white");
    let cases = [
        ("null".to_owned(), ""),
        ("hflip,vflip".into(), ""),
        ("transpose=1".into(), ""),
        ("transpose=2".into(), ""),
        ("eq=brightness=-0.3".into(), ""),
        ("colorchannelmixer=bb=0.4:gg=0.7".into(), ""),
        (small(150), ""),
        (small(75), "too small"),
        (format!("{MASK}:c=lightblue"), "covered"),
        (format!("{MASK}:c=black"), "covered"),
        (format!("{MASK}:c=0xb08878"), "covered"),
        ("drawbox=c=white:t=fill".into(), "no face"),
    ];
    desk.write("photos/.keep", "");
    for ((filter, _), letter) in cases.iter().zip('a'..) {
        desk.ffmpeg(&format!("-i {PORTRAIT} -vf {filter} photos/{letter}.png"));
    }
    desk.run("predict photos --out out.csv");
    assert_eq!(reasons(&desk, "out.csv"), cases.each_ref().map(|(_, reason)| *reason));
    let valences = desk.column("out.csv", "valence");
    for (valence, (filter, reason)) in valences.iter().zip(&cases) {
        assert_eq!(valence.is_nan(), !reason.is_empty(), "{filter}");
        assert!(valence.is_nan() || (valence - valences[0]).abs() < 0.1, "{filter}: {valence}");
    }
    desk.fails("predict photos/i.png", "the face is covered");
}

#[test]
#[ignore = "needs the face models, ffmpeg and ../shared"]
fn a_mask_that_comes_off_is_noticed_at_once() {
    let desk = Desk::new();
    desk.ffmpeg(&format!("-loop 1 -t 2 -r 10 -i {PORTRAIT} -vf {MASK}:c=white:enable=lt(n\\,7) -pix_fmt yuv420p mask.mp4"));
    desk.run("predict mask.mp4 --people 1 --out out.csv");
    assert_eq!(reasons(&desk, "out.csv"), [vec!["covered"; 7], vec![""; 13]].concat());

    let (lines, _) = desk.run("live mask.mp4 --every-frame --json");
    let lines: Vec<serde_json::Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0]["unread"][0]["reason"], "covered");
    assert!(lines[0]["group"].is_null() && number(&lines[19]["group"]["valence"]) > 0.3);
}
