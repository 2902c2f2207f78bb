//! The frame numbers in the names of a folder's images.

use std::path::PathBuf;

/// Each image's frame from 0, if the names differ in one number only and skip some. Numbers that all step
/// by more than 1, as of every fifth frame, count in those steps.
pub(super) fn frames_with_gaps(paths: &[PathBuf]) -> Option<Vec<usize>> {
    let numbers = varying_numbers(paths)?;
    let steps: Vec<usize> = numbers
        .windows(2)
        .map(|pair| pair[1].checked_sub(pair[0]).filter(|&step| step > 0))
        .collect::<Option<_>>()?;
    let step = *steps.iter().min()?;
    // Timestamps and serial numbers skip unevenly.
    let usual_steps = steps.iter().filter(|&&other| other == step).count();
    if steps.iter().any(|other| other % step != 0) || 2 * usual_steps < steps.len() {
        return None;
    }
    // As in tables, frames count from 1 or from 0. A series that starts far later is a piece of its own.
    let first = if step == 1 && (2..=numbers.len()).contains(&numbers[0]) { 1 } else { numbers[0] };
    let frames: Vec<usize> = numbers.iter().map(|number| (number - first) / step).collect();
    let has_gaps = frames[frames.len() - 1] >= frames.len();
    has_gaps.then_some(frames)
}

/// A name, cut wherever digits begin or end.
pub(super) fn runs(name: &str) -> Vec<&[u8]> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect()
}

fn varying_numbers(paths: &[PathBuf]) -> Option<Vec<usize>> {
    let stems: Vec<&str> =
        paths.iter().map(|path| path.file_stem()?.to_str()).collect::<Option<_>>()?;
    let first = runs(stems.first()?);
    let second = runs(stems.get(1)?);
    let place = first.iter().zip(&second).position(|(one, other)| one != other)?;
    let mut numbers = Vec::new();
    for stem in &stems {
        let runs = runs(stem);
        let is_alike = runs.len() == first.len()
            && (0..runs.len()).all(|run| run == place || runs[run] == first[run]);
        if !is_alike {
            return None;
        }
        let digits = str::from_utf8(runs[place]).ok()?;
        numbers.push(digits.parse().ok()?);
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(names: &str) -> Option<Vec<usize>> {
        frames_with_gaps(&names.split(' ').map(PathBuf::from).collect::<Vec<_>>())
    }

    #[test]
    fn only_one_even_series_has_gaps() {
        assert_eq!(frames("f_00_1.bmp f_00_2.bmp f_00_5.bmp"), Some(vec![0, 1, 4]));
        assert_eq!(frames("10.jpg 15.jpg 20.jpg 30.jpg"), Some(vec![0, 1, 2, 4]));
        for names in [
            "1.jpg 2.jpg 3.jpg",
            "0.jpg 5.jpg 10.jpg",
            "0.jpg 33.jpg 67.jpg",
            "a1.jpg a2.jpg b7.jpg",
            "1.jpg",
        ] {
            assert_eq!(frames(names), None, "{names}");
        }
    }
}
