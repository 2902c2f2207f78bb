//! From a folder of videos to a table for statistics.
//!
//! cargo run --release -p avc --features vision --example everyone -- VIDEOS OUT [EVENTS.csv]

use std::path::PathBuf;

use avc_jobs::Event;
use avc_pipeline::PredictionJob;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let (Some(videos), Some(out)) = (arguments.next(), arguments.next()) else {
        return Err(
            "name a folder of videos, an output folder, and optionally a table of events".into()
        );
    };
    let mut job = PredictionJob::default();
    job.engine.faces.everyone = true;
    job.events = arguments.next();
    job.out = Some(out.join("frames"));
    job.summary = Some(out.join("summary.csv"));
    job.report = Some(out.join("report.html"));

    let observer = |event: Event| {
        if let Event::Warning(warning) = event {
            eprintln!("{warning}");
        }
    };
    println!("{}", job.run("general".as_ref(), &[videos], &observer)?);
    Ok(())
}
