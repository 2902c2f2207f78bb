//! Pictures that show an expression and no person.

use avc_vision::Image;

use crate::Desk;

#[test]
#[ignore = "needs the face models, ffmpeg and real footage"]
fn hidden_faces_leave_no_pixel_and_no_sound_also_in_a_folder_that_was_finished() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("videos")).unwrap();
    desk.ffmpeg("-i SHARED/faces/one-person-smiling.gif -f lavfi -i sine=d=2 -t 2 -pix_fmt yuv420p videos/one.mp4");
    desk.run("predict starter videos --out tables --annotate shown");
    desk.run("predict starter videos --out tables --annotate shown --hide-faces");
    assert!(!desk.bytes("shown/one.mp4").windows(4).any(|bytes| bytes == b"mp4a"));

    desk.ffmpeg("-i shown/one.mp4 -frames:v 1 first.png");
    let first = Image::open(&desk.path("first.png")).unwrap();
    let is_ground = |pixel: &&[u8; 3]| {
        pixel.iter().zip([52, 60, 72]).all(|(value, ground)| value.abs_diff(ground) < 6)
    };
    let pixels = first.pixels().as_chunks().0;
    let share = pixels.iter().filter(is_ground).count() as f64 / pixels.len() as f64;
    assert!((0.85..0.97).contains(&share), "{share}");
}

#[test]
fn a_preview_shows_faces_for_our_features_and_bars_for_others() {
    let desk = Desk::with_sample();
    desk.run("augment sewa --preview bars.html");
    desk.run("augment sewa --features-from mesh --preview faces.html --out blends");
    let [bars, faces] = ["bars.html", "faces.html"].map(|name| desk.read(name));
    assert!(bars.matches("<svg").count() == 4 && !bars.contains("<image"));
    assert_eq!(faces.matches("href=\"data:image/jpeg").count(), 4 * 3 * 7);
    assert!(desk.path("blends/manifest.csv").exists());
}
