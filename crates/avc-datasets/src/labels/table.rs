//! Labels from a table: a row for each frame or image, or for each of its raters.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use avc_core::{Av, Dimension, LabelScale};
use avc_features::{Columns, Role, Timeline};
use avc_jobs::{Call, Message, message, set};

use super::cells::mean;
use super::keys::{Key, plain_number};
use super::{LabelCells, Labels};
use crate::study::one_subject;
use crate::{ErrorKind, Options, Problem};

/// It may have only one dimension. `base` is the number of its first frame, if that is known.
pub(super) fn read(
    path: &Path,
    scale: Option<LabelScale>,
    options: &Options,
    base: Option<usize>,
) -> Result<Labels, Problem> {
    let columns = Columns::read(path, &options.roles)?;
    of_rows(&columns, &Vec::from_iter(0..columns.table().rows()), scale, options, base)
}

/// The labels in some of a table's rows.
pub(super) fn of_rows(
    columns: &Columns,
    rows: &[usize],
    scale: Option<LabelScale>,
    options: &Options,
    base: Option<usize>,
) -> Result<Labels, Problem> {
    let path = columns.table().path();
    let cells = LabelCells::find(columns, scale, options.dimension)?;
    if columns.table().rows() == 0 {
        return Err(Problem::new(
            ErrorKind::NoUsableFrames,
            path,
            "no usable frames: it has no rows",
        ));
    }
    let mut labels = Labels::named(path, Vec::new(), None);

    labels.blank_rows = columns.table().blank_rows();
    labels.columns = columns.all().to_vec();
    labels.subject = one_subject(columns.table(), rows);
    labels.warnings = cells.warnings().collect();

    let rows = &trials_among(columns, rows, &cells);
    let groups = rows_by_place(columns, rows, &mut labels.warnings)?;
    let rows: Vec<usize> = groups.iter().map(|group| group[0]).collect();
    let has_face = columns.rows_with_a_face()?;
    let label = |&row: &usize| if has_face[row] { cells.label(row) } else { Ok(Av::NAN) };
    for group in &groups {
        let ratings: Av<Vec<f32>> = group.iter().map(label).collect::<Result<_, _>>()?;
        labels.values.push(ratings.map(mean));
    }
    labels.only = cells.only().or(Dimension::lone_among(labels.values.iter().copied()));
    let invalid = has_face.iter().filter(|has_face| !**has_face).count();
    if invalid > 0 {
        labels.warnings.push(message!(
            "{}: {invalid} rows have no face by their validity or confidence, and count as \
             unlabelled",
            path.display()
        ));
    }

    labels.keys = Key::all_in(columns, &rows, |column| cells.holds_labels(column));
    labels.keys.extend(recording_and_frame(columns, &rows, &labels.keys)?);
    labels.unknown_clock = columns.unknown_clock();

    let is_keyed = labels.keys.iter().any(|key| key.is_known && key.is_distinct) && rows.len() > 1;
    let timeline = Timeline::of_rows(columns, &rows, base).and_then(|timeline| {
        labels.settle_holding(&timeline.time_of_rows(), options.hold_labels);
        check_repeats(columns, &rows, &timeline, labels.holds)?;
        Ok(timeline)
    });
    match timeline {
        Ok(timeline) => labels.spread_over(timeline),
        // Rows that have keys may come in any order, but then they are no one recording.
        Err(disorder) if is_keyed => labels.disorder = Some(disorder),
        Err(problem) => return Err(problem),
    }
    Ok(labels)
}

/// In a table whose rows have keys and no times, one with neither a key nor a label is no trial, such as a screen of
/// instructions.
fn trials_among(columns: &Columns, rows: &[usize], cells: &LabelCells) -> Vec<usize> {
    let table = columns.table();
    let is_series = columns.clock().is_some() || columns.find(Role::Frame).is_some();
    let keys = columns.with_role(Role::Key);
    let is_trial = |&row: &usize| {
        keys.iter().any(|&key| !table.text(row, key).is_empty())
            || cells.label(row).map_or(true, Av::has_value)
    };
    let trials: Vec<usize> = rows.iter().copied().filter(is_trial).collect();
    if is_series || keys.is_empty() || trials.is_empty() { rows.to_vec() } else { trials }
}

fn check_repeats(
    columns: &Columns,
    rows: &[usize],
    timeline: &Timeline,
    holds: bool,
) -> Result<(), Problem> {
    let repeated = timeline.frame_of_rows().windows(2).position(|pair| pair[0] == pair[1]);
    let Some(place) = repeated else { return Ok(()) };
    let cause = if people_in(columns, rows)?.len() > 1 {
        "a second label for the same frame or time, of another `person`; keep one person's rows \
         in a file"
            .into()
    } else if holds {
        return Ok(());
    } else {
        message!(
            "a second label for the same frame or time; keep one row for each, or, if this is a \
             log of changes, {}",
            set("hold_labels")
        )
    };
    Err(columns.table().error(rows[place + 1], cause))
}

/// These rows by their `person`. Without that column, they are all of one, whose name is empty.
pub(super) fn people_in(
    columns: &Columns,
    rows: &[usize],
) -> Result<BTreeMap<String, Vec<usize>>, Problem> {
    let table = columns.table();
    let column = table.find(&["person"])?;
    let mut people: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for &row in rows {
        let person = column.map_or("", |column| table.text(row, column));
        people.entry(plain_number(person)).or_default().push(row);
    }
    Ok(people)
}

impl Labels {
    /// From a value for each row to one for each frame. Of two rows for a frame, the later holds.
    fn spread_over(&mut self, timeline: Timeline) {
        fn spread<T: Clone>(of_rows: &mut Vec<T>, timeline: &Timeline, gap: T) {
            let mut of_frames = vec![gap; timeline.frames()];
            for (value, &frame) in of_rows.drain(..).zip(timeline.frame_of_rows()) {
                of_frames[frame] = value;
            }
            *of_rows = of_frames;
        }
        spread(&mut self.values, &timeline, Av::NAN);
        for key in &mut self.keys {
            spread(&mut key.values, &timeline, String::new());
        }
        if self.holds {
            for pair in timeline.frame_of_rows().windows(2).filter(|pair| pair[0] < pair[1]) {
                let held = self.values[pair[0]];
                self.values[pair[0]..pair[1]].fill(held);
            }
        }
        self.numbering = timeline.numbering();
        for warning in timeline.warnings() {
            self.warnings.push(message!("{}: {warning}", self.path.display()));
        }
        self.times = timeline.into_times();
    }
}

/// The rows of each frame or image: one, or one for each rater.
fn rows_by_place(
    columns: &Columns,
    rows: &[usize],
    warnings: &mut Vec<Message>,
) -> Result<Vec<Vec<usize>>, Problem> {
    let table = columns.table();
    let alone = || Ok(rows.iter().map(|&row| vec![row]).collect());
    let Some(rater) = columns.find(Role::Rater) else { return alone() };
    let raters: BTreeSet<&str> = rows.iter().map(|&row| table.text(row, rater)).collect();
    if raters.len() == 1 {
        return alone();
    }
    let name = &columns.all()[rater].name;
    let in_time = columns.find(Role::Frame).or(columns.clock().map(|(column, _)| column));
    let mut placing = columns.with_role(Role::Key);
    // A row's own number would keep the raters of one image apart.
    if placing.len() > 1 || in_time.is_some() {
        placing.retain(|&column| !columns.all()[column].name.eq_ignore_ascii_case("id"));
    }
    placing.extend(in_time);
    if placing.is_empty() {
        warnings.push(message!(
            "{}: `{name}` has {} raters, and nothing pairs their rows, so each row is a label of \
             its own",
            table.path().display(),
            raters.len()
        ));
        return alone();
    }

    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_of: HashMap<Vec<&str>, usize> = HashMap::new();
    for &row in rows {
        let place = placing.iter().map(|&column| table.text(row, column)).collect();
        let group = *group_of.entry(place).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(row);
    }
    let is_unplaced = groups.iter().any(|group| group.len() > raters.len());
    let is_unshared = in_time.is_some()
        && groups.iter().any(|group| group.len() > 1)
        && groups.iter().any(|group| group.len() < raters.len());
    let takes_turns = in_time.is_some() && placing.len() == 1 && groups.len() == rows.len();
    if is_unplaced || is_unshared || takes_turns {
        let cause = message!(
            "`{name}` has {} raters, whose rows do not pair up by a key, frame or time; fuse them \
             with {} first, or keep one rater's",
            raters.len(),
            Call::FuseRaters
        );
        return Err(Problem::new(ErrorKind::Mismatch, table.path(), cause));
    }
    if groups.len() < rows.len() {
        warnings.push(message!(
            "{}: its labels are the mean of the {} raters in `{name}`",
            table.path().display(),
            raters.len()
        ));
    }
    Ok(groups)
}

/// In a table of several recordings, the key and the frame or time together name a row.
fn recording_and_frame(
    columns: &Columns,
    rows: &[usize],
    keys: &[Key],
) -> Result<Option<Key>, Problem> {
    let restarts = || Timeline::of_rows(columns, rows, None).is_err();
    let mut repeating = keys.iter().filter(|key| !key.is_distinct);
    let known = repeating.clone().find(|key| key.is_known);
    let Some(recording) = known.or_else(|| repeating.next().filter(|_| restarts())) else {
        return Ok(None);
    };
    let frame = columns.find(Role::Frame);
    let places: Vec<f64> = match (frame, columns.times()?) {
        (Some(column), _) => {
            let numbers = rows.iter().map(|&row| columns.table().number(row, column));
            numbers.collect::<Result<_, _>>()?
        }
        (None, Some(times)) => {
            rows.iter().map(|&row| (times[row] * 1000.0).round() / 1000.0).collect()
        }
        (None, None) => return Ok(None),
    };
    let name = if frame.is_some() { "frame" } else { "time" };
    let pairs = recording.values.iter().zip(places);
    let values = pairs.map(|(recording, place)| format!("{recording} at {name} {place}"));
    Ok(Some(Key::new(format!("{} and {name}", recording.name), values.collect(), true)))
}
