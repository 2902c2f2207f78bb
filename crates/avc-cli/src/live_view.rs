//! A frame's people as text: gauges that redraw in a terminal, or a line for a log.

use std::io::IsTerminal;

use avc_core::{Av, LabelScale};
use avc_live::Reading;

const GAUGE: usize = 17;

pub struct LiveView {
    scale: LabelScale,
    redraws: bool,
    lines: usize,
}

impl LiveView {
    pub fn new(scale: LabelScale, may_redraw: bool) -> Self {
        Self { scale, redraws: may_redraw && std::io::stdout().is_terminal(), lines: 0 }
    }

    pub fn text(&mut self, reading: &Reading) -> String {
        let people = reading.people.iter().map(|person| {
            self.row(&format!("person {}", person.id), person.estimate)
                + if person.held { " held" } else { "" }
                + if person.calibrating { " calibrating" } else { "" }
        });
        let group =
            reading.group.map_or_else(|| "nobody in view".into(), |mean| self.row("group", mean));
        let rows: Vec<String> = [format!("frame {}, {:.2} s", reading.frame, reading.time)]
            .into_iter()
            .chain(people)
            .chain([group])
            .collect();
        if !self.redraws {
            return rows.join(" | ");
        }
        // Up one line, and clear it.
        "\x1b[A\x1b[2K".repeat(std::mem::replace(&mut self.lines, rows.len())) + &rows.join("\n")
    }

    fn row(&self, name: &str, estimate: Av) -> String {
        let Av { arousal, valence } = estimate.map(|value| {
            let place =
                (self.scale.convert(value, LabelScale::UNIT) * (GAUGE - 1) as f32).round() as usize;
            let gauge = (0..GAUGE).map(|cell| {
                if cell == place {
                    '●'
                } else if cell == GAUGE / 2 {
                    '┼'
                } else {
                    '─'
                }
            });
            if self.redraws {
                format!("{value:5.2} {}", String::from_iter(gauge))
            } else {
                format!("{value:.2}")
            }
        });
        format!(
            "{name:width$} arousal {arousal} valence {valence}",
            width = if self.redraws { 10 } else { 0 }
        )
    }
}
