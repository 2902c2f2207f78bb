//! Arousal and valence in each frame of a video, as a table.
//!
//! cargo run --release -p avc --features vision --example video -- VIDEO

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let video = std::env::args_os().nth(1).ok_or("name a video")?;
    let estimates = avc_pipeline::Engine::load("general")?.predict(video)?;
    println!("On average: {:?}", estimates.mean(0));
    Ok(estimates.write_csv("estimates.csv")?)
}
