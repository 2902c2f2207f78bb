//! Follows everyone in a camera's view or a video, and shows them on a page.
//!
//! cargo run --release -p avc --features live --example live -- [SOURCE]

use avc_live::{
    FaceFinder, FaceModel, Feed, Model, Pace, Page, Pipeline, Runtime, Settings, Source,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = Source::named(std::env::args_os().nth(1).unwrap_or("0".into()));
    avc_vision::setup(None)?;
    let finder = FaceFinder::load(Runtime::default())?;
    let extractor = FaceModel::built_in();
    let model = Model::starter();
    let mut pipeline = Pipeline::new(&finder, &extractor, &model, Settings::default())?;
    let page = Page::serve(0, model.schema().scale)?;
    println!("The page is at http://{}", page.address());

    for frame in Feed::open(&source, Pace::Live)? {
        let frame = frame?;
        let reading = pipeline.push(&frame)?;
        if let Some(mean) = reading.group {
            println!(
                "{:.2} s, {} people: arousal {:.2}, valence {:.2}",
                reading.time,
                reading.people.len(),
                mean.arousal,
                mean.valence
            );
        }
        page.show(frame, reading);
    }
    println!("{}", pipeline.stage_times());
    Ok(())
}
