//! A frame's people as text: gauges that redraw in a terminal, or a line for a log.

use std::io::IsTerminal;

use avc_core::{Av, LabelScale, rounded};
use avc_live::{MarkedEstimates, Reading};

/// The cells of a gauge.
const GAUGE: usize = 17;
const UP_AND_CLEAR_LINE: &str = "\x1b[A\x1b[2K";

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
        let mut rows = vec![format!("frame {}, {:.2} s", reading.frame, reading.time)];
        for person in &reading.people {
            let mut row = self.row(&format!("person {}", person.id), person.estimate);
            if let Some(reason) = person.reason {
                row += &format!(" held ({reason})");
            }
            if person.calibrating {
                row += " calibrating";
            }
            rows.push(row);
        }
        rows.extend(
            reading.unread.iter().map(|face| format!("person {}: {}", face.id, face.reason)),
        );
        match reading.group {
            Some(mean) => rows.push(self.row("group", mean)),
            None if reading.unread.is_empty() => rows.push("nobody in view".into()),
            None => {}
        }
        if !self.redraws {
            return rows.join(" | ");
        }
        let erase = UP_AND_CLEAR_LINE.repeat(self.lines);
        self.lines = rows.len();
        erase + &rows.join("\n")
    }

    /// It stays on the screen, and the gauges go on below it.
    pub fn stretch_text(&mut self, stretch: &MarkedEstimates) -> String {
        self.lines = 0;
        let mut rows = vec![format!("stretch {:?}, {} frames", stretch.event, stretch.frames)];
        rows.extend(
            stretch.people.iter().map(|own| self.row(&format!("person {}", own.id), own.estimate)),
        );
        rows.join(if self.redraws { "\n" } else { " | " })
    }

    fn row(&self, name: &str, estimate: Av) -> String {
        if !self.redraws {
            let Av { arousal, valence } = estimate.map(|value| rounded(value, 2));
            return format!("{name} arousal {arousal:.2} valence {valence:.2}");
        }
        let Av { arousal, valence } = estimate.map(|value| self.gauge(value));
        format!("{name:10} arousal {arousal} valence {valence}")
    }

    /// The value, and its place on the scale.
    fn gauge(&self, value: f32) -> String {
        let share = self.scale.convert(value, LabelScale::UNIT);
        let place = (share * (GAUGE - 1) as f32).round() as usize;
        let mut cells = ['─'; GAUGE];
        cells[GAUGE / 2] = '┼';
        if let Some(cell) = cells.get_mut(place).filter(|_| value.is_finite()) {
            *cell = '●';
        }
        format!("{:5.2} {}", rounded(value, 2), String::from_iter(cells))
    }
}
