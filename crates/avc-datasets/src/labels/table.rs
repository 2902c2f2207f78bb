use std::path::Path;

use avc_core::{Av, LabelScale};
use avc_features::{Table, Timeline};

use super::{Labels, in_range};
use crate::{ErrorKind, Problem};

pub(crate) const NAMES: Av<&str> = Av { arousal: "arousal", valence: "valence" };
/// Aff-Wild2's mark for a frame to ignore.
const UNLABELLED: f64 = -5.0;

pub(super) fn read_pair(path: &Path, scale: Option<LabelScale>) -> Result<Labels, Problem> {
    let table = Table::read(path, &[NAMES.arousal, NAMES.valence])?;
    let is_avec_2018 =
        table.names().is_empty() && (4..=5).contains(&table.width()) && table.number(0, 0).is_err();
    let columns = if is_avec_2018 {
        Av { arousal: 2, valence: 3 }
    } else {
        NAMES.try_map(|name| table.require(&[name]))?
    };
    let numbers = (0..table.rows())
        .map(|row| columns.try_map(|column| table.number(row, column)))
        .collect::<Result<Vec<_>, _>>()?;
    let has_marks = match scale {
        Some(scale) => !scale.contains(UNLABELLED as f32),
        None => numbers
            .iter()
            .flat_map(|pair| [pair.arousal, pair.valence])
            .all(|value| value == UNLABELLED || value.is_nan() || value.abs() <= 1.0),
    };
    let timeline = Timeline::of_table(&table, None)?;
    let mut values = vec![Av::NAN; timeline.frames()];
    for (row, (pair, &frame)) in
        numbers.into_iter().zip(frames_once(&table, &timeline)?).enumerate()
    {
        if !(has_marks && [pair.arousal, pair.valence].contains(&UNLABELLED)) {
            let label = NAMES.zip(pair).try_map(|(name, value)| in_range(name, value, scale));
            values[frame] = label.map_err(|cause| table.error(row, cause))?;
        }
    }
    let leading = timeline.frame_of_rows()[0];
    let times = if is_avec_2018 { Some(rising_times(&table, 1)?) } else { timeline.into_times() };
    let keys = row_keys(&table)?.filter(|keys| keys.len() == values.len());
    Ok(Labels {
        path: path.to_owned(),
        values,
        times,
        leading,
        blank_rows: table.blank_rows(),
        keys,
    })
}

/// The `image`, `file` or `id` of each row, if they all differ.
fn row_keys(table: &Table) -> Result<Option<Vec<String>>, Problem> {
    let Some(column) = table.find(&["image", "file", "id"])? else { return Ok(None) };
    let keys = (0..table.rows())
        .map(|row| table.text(row, column).map(str::to_owned))
        .collect::<Result<Vec<_>, _>>()?;
    let distinct = keys.iter().collect::<std::collections::HashSet<_>>().len() == keys.len();
    Ok(distinct.then_some(keys))
}

/// One dimension. Its first row is the first frame, whatever its number.
pub(super) fn read_one(path: &Path, name: &str, scale: LabelScale) -> Result<Vec<f32>, Problem> {
    let table = Table::read(path, &[name])?;
    let (column, timeline) =
        (table.require(&[name])?, Timeline::of_table(&table, Some(usize::MAX))?);
    let mut values = vec![f32::NAN; timeline.frames()];
    for (row, &frame) in frames_once(&table, &timeline)?.iter().enumerate() {
        values[frame] = in_range(name, table.number(row, column)?, Some(scale))
            .map_err(|cause| table.error(row, cause))?;
    }
    Ok(values)
}

fn frames_once<'a>(table: &Table, timeline: &'a Timeline) -> Result<&'a [usize], Problem> {
    let frames = timeline.frame_of_rows();
    match frames.windows(2).position(|pair| pair[0] == pair[1]) {
        Some(row) => Err(table
            .error(row + 1, "a second label for the same frame or time; keep one row for each")),
        None if frames.is_empty() => Err(Problem::new(
            ErrorKind::NoUsableFrames,
            table.path(),
            "no usable frames: it has no rows",
        )),
        None => Ok(frames),
    }
}

fn rising_times(table: &Table, column: usize) -> Result<Vec<f64>, Problem> {
    let times =
        (0..table.rows()).map(|row| table.number(row, column)).collect::<Result<Vec<_>, _>>()?;
    match (0..times.len())
        .find(|&row| !times[row].is_finite() || (row > 0 && times[row] <= times[row - 1]))
    {
        Some(row) => Err(table.error(
            row,
            "the time is missing or runs backwards; sort the rows, one recording a file",
        )),
        None => Ok(times),
    }
}
