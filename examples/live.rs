//! Follows everyone in a camera's view or a video, and shows them on a page.
//!
//! cargo run --release -p avc --features live --example live -- [SOURCE]

use avc_live::{Engine, Feed, Pace, Page, Source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = Source::named(std::env::args_os().nth(1).unwrap_or("0".into()));
    let engine = Engine::load("general")?;
    let mut pipeline = engine.stream();
    let page = Page::serve(0, engine.model().schema().scale)?;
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
