use avc_vision::{Image, Media};
use image::{DynamicImage, GrayImage, ImageEncoder, Rgba, RgbaImage};

use crate::{assert_refused, ffmpeg, frames, read_video};

#[test]
fn grey_deep_and_transparent_images_become_rgb() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("image.png");
    let grey = DynamicImage::from(GrayImage::from_raw(2, 1, vec![0, 200]).unwrap());
    let transparent = RgbaImage::from_fn(2, 1, |x, _| Rgba([200, 200, 200, 255 * x as u8]));
    for image in [
        grey.to_luma16().into(),
        grey.to_rgb16().into(),
        grey.to_luma_alpha8().into(),
        transparent.into(),
        grey,
    ] {
        DynamicImage::save(&image, &path).unwrap();
        let read = Image::open(&path).unwrap();
        assert_eq!(read.pixels(), [0, 0, 0, 200, 200, 200], "{:?}", image.color());
    }
}

#[test]
fn a_photos_rotation_tag_is_honoured() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("photo.jpg");
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(std::fs::File::create(&path).unwrap());
    // One tag: orientation 6, a quarter turn clockwise.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    let white_left = GrayImage::from_fn(32, 16, |x, _| [if x < 16 { 255 } else { 0 }].into());
    white_left.write_with_encoder(encoder).unwrap();
    let image = Image::open(&path).unwrap();
    assert_eq!((image.width(), image.height()), (16, 32));
    assert!(image.pixels()[45] > 240 && image.pixels()[3 * 16 * 31] < 15);
}

#[test]
fn enormous_and_damaged_images_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let noise = GrayImage::from_fn(64, 64, |x, y| [(x * y * 37 % 251) as u8].into());
    for name in ["a.jpg", "a.png"] {
        noise.save(path(name)).unwrap();
        let bytes = std::fs::read(path(name)).unwrap();
        for length in [0, 30, bytes.len() / 2] {
            std::fs::write(path("cut.png"), &bytes[..length]).unwrap();
            assert_refused(Image::open(&path("cut.png")), "cut.png: not a readable");
        }
    }
    let mut bytes = std::fs::read(path("a.jpg")).unwrap();
    let header = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    bytes[header + 5..header + 9].copy_from_slice(&[0xea, 0x60, 0xea, 0x60]);
    std::fs::write(path("huge.jpg"), bytes).unwrap();
    assert_refused(Image::open(&path("huge.jpg")), "60000 x 60000 pixels are past the limit");
}

#[test]
fn a_folders_images_are_in_the_order_of_their_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["frame_2.jpg", "Frame_9.PNG", "frame_10.jpeg"];
    for name in names.iter().chain(&["notes.txt", "._frame_2.jpg"]) {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    let media = Media::at(folder.path()).unwrap().unwrap();
    assert_eq!(media.files(), names.map(|name| folder.path().join(name)));
}

#[test]
#[ignore = "needs ffmpeg"]
fn frames_have_their_true_times_and_stand_upright() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    ffmpeg(
        folder,
        "-f lavfi -i testsrc=size=64x48:rate=10:duration=1 \
         -vf select=not(between(n\\,3\\,6)) -fps_mode vfr uneven.mp4",
    );
    let uneven = frames(&folder.join("uneven.mp4"));
    let times: Vec<f64> = uneven.iter().map(|frame| frame.time).collect();
    approx::assert_abs_diff_eq!(&times[..], &[0.0, 0.1, 0.2, 0.7, 0.8, 0.9][..], epsilon = 1e-6);

    // The track's matrix, as a phone writes it for a quarter turn clockwise.
    let mut bytes = std::fs::read(folder.join("uneven.mp4")).unwrap();
    let matrix = bytes.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    bytes[matrix..matrix + 20]
        .copy_from_slice([0, 0x10000, 0, -0x10000, 0].map(i32::to_be_bytes).as_flattened());
    std::fs::write(folder.join("-a: b.mp4"), bytes).unwrap();
    let upright = &uneven[0].image;
    let turned = &frames(&folder.join("-a: b.mp4"))[0].image;
    assert_eq!((turned.width(), turned.height()), (48, 64));
    let pixel =
        |image: &Image, x: u32, y: u32| image.pixels()[3 * (y * image.width() + x) as usize];
    for middle_of_bar in (4..64).step_by(8) {
        assert!(pixel(upright, middle_of_bar, 2).abs_diff(pixel(turned, 45, middle_of_bar)) < 20);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_change_of_size_loses_no_frame_and_too_large_a_size_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let one_second = "rate=10:duration=1 -bf 0 -c:v libx264";
    ffmpeg(folder, &format!("-f lavfi -i color=black:size=64x48:{one_second} a.h264"));
    ffmpeg(folder, &format!("-f lavfi -i color=white:size=32x32:{one_second} b.h264"));
    ffmpeg(folder, "-r 10 -i concat:a.h264|b.h264 -c copy both.ts");
    let brightness: Vec<bool> =
        frames(&folder.join("both.ts")).iter().map(|frame| frame.image.pixels()[0] > 128).collect();
    assert_eq!(brightness, [[false; 10], [true; 10]].concat());

    ffmpeg(
        folder,
        "-f lavfi -i color=size=4000x4000:rate=1:duration=1 \
         -vf setsar=10 -preset ultrafast wide.mp4",
    );
    assert_refused(read_video(&folder.join("wide.mp4")), "past the limit");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_cut_off_video_ends_in_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let read = |name: &str| read_video(&folder.join(name));
    for (name, flags, cause) in [
        ("a.mp4", "-g 5", "finds no video"),
        ("b.mp4", "-movflags faststart", "cut off"),
        ("c.mkv", "-g 5", "cut off"),
        ("d.avi", "-g 5", "cut off"),
    ] {
        let pattern = "-f lavfi -i testsrc2=size=160x120:rate=25:duration=4";
        ffmpeg(folder, &format!("{pattern} {flags} {name}"));
        assert_eq!(read(name).unwrap().len(), 100);
        let bytes = std::fs::read(folder.join(name)).unwrap();
        std::fs::write(folder.join(name), &bytes[..bytes.len() / 2]).unwrap();
        assert_refused(read(name), cause);
    }
    ffmpeg(folder, "-f lavfi -i sine=duration=1 sound.mp4");
    assert_refused(read("sound.mp4"), "sound.mp4: ffmpeg finds no video");
    assert_refused(read("missing.mp4"), "missing.mp4");
}
