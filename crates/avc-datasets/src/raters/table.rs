//! The traces in one table: one rater's, a column for each, or rows for each.

use std::collections::HashMap;

use crate::wording::some_of;
use avc_core::Dimension;
use avc_features::{Columns, Reason, Role, Table, squeezed};
use avc_jobs::{Message, message, set, setting};

use super::folder::{File, without_dimension};
use super::trace::Trace;
use crate::labels::MARKS;
use crate::study::FILE_NAMES;
use crate::{ErrorKind, Options, Problem};

/// Columns that are made from the raters, and are none.
const DERIVED: [&str; 12] = [
    "mean",
    "average",
    "avg",
    "median",
    "sd",
    "std",
    "gold",
    "truth",
    "fused",
    "consensus",
    "ewe",
    "confidence",
];
/// Columns that may name the recording, where none names its file.
const RECORDING_NAMES: [&str; 4] = ["recording", "clip", "stimulus", "video_id"];
/// Seconds since 1970 are above this, and no recording is that long.
const WALL_CLOCK: f64 = 1e9;
/// Rows that are so many seconds apart are more likely milliseconds.
const SLOW_STEP: f64 = 8.0;

/// A trace, with what the table itself says of it.
pub(super) struct Found {
    pub(super) recording: Option<String>,
    pub(super) person: Option<String>,
    pub(super) subject: Option<String>,
    pub(super) rater: Option<String>,
    /// Whether the table has no other rater.
    pub(super) is_one_rater: bool,
    /// Whether it is one rating of a whole picture or recording.
    pub(super) is_timeless: bool,
    pub(super) dimension: Dimension,
    pub(super) trace: Trace,
}

/// A column of ratings.
struct Series {
    column: usize,
    dimension: Option<Dimension>,
    rater: Option<String>,
}

/// The cells that say whose a row is: its recording, its rater, its dimension and its person.
type Place<'a> = [Option<&'a str>; 4];
/// The rater's index in a [`Place`].
const RATER: usize = 1;

pub(super) fn read(
    file: &File,
    options: &Options,
    warnings: &mut Vec<Message>,
) -> Result<Vec<Found>, Problem> {
    let columns = Columns::read(&file.path, &options.roles)?;
    let table = columns.table();
    let mut of_file = columns.warnings().to_vec();

    let given_key = columns
        .with_role(Role::Key)
        .into_iter()
        .find(|&column| columns.all()[column].reason == Reason::Given);
    let is_a_path = |&column: &usize| {
        !["id", "name", "key"].contains(&squeezed(&columns.all()[column].name).as_str())
    };
    let recording = given_key
        .or(table.find(&FILE_NAMES)?)
        .or(table.find(&RECORDING_NAMES)?)
        .or(columns.with_role(Role::Key).into_iter().find(is_a_path));
    // Without a recording, these may as well name the rater.
    let of_recording = |names: &[&str]| -> Result<Option<usize>, Problem> {
        let Some(column) = table.find(names)? else { return Ok(None) };
        let is_free = columns.all()[column].reason != Reason::Given;
        Ok((recording.is_some() && is_free).then_some(column))
    };
    let subject = of_recording(&["subject"])?;
    let placing = [
        recording,
        columns.find(Role::Rater),
        table.find(&["dimension"])?,
        of_recording(&["person"])?,
    ];
    let series = series(&columns, &placing, &mut of_file)?;

    let groups = rows_by_place(table, placing)?;
    let has_clock = columns.clock().is_some() || columns.find(Role::Frame).is_some();
    let is_timeless =
        !has_clock && recording.is_some() && groups.iter().all(|(_, rows)| rows.len() == 1);
    let times =
        if is_timeless { vec![0.0; table.rows()] } else { times(&columns, &groups, options.fps)? };

    let mut found = Vec::new();
    for ([recording, rater, named, person], mut rows) in groups {
        if !rows.is_sorted_by(|&a, &b| times[a] <= times[b]) {
            rows.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
            of_file.push("its rows are not in order of time, and are sorted".into());
        }
        check_repeats(&columns, &series, &rows, &times)?;
        let named_dimension = named.and_then(Dimension::named_in);
        if let Some(text) = named
            && named_dimension.is_none()
        {
            return Err(table.error(rows[0], format!("`{text}` is neither arousal nor valence")));
        }
        let subject = subject.map(|column| table.text(rows[0], column));
        for own in &series {
            let dimension = match own.dimension.or(named_dimension) {
                Some(dimension) => dimension,
                None => dimension_of(file, options)?,
            };
            let values = values(table, own.column, &rows, &mut of_file)?;
            let timed: Vec<(f64, f32)> = rows.iter().map(|&row| times[row]).zip(values).collect();
            let rater = rater.map(str::to_owned).or(own.rater.clone());
            match Trace::of_rows(&file.path, &timed) {
                Some(trace) => found.push(Found {
                    recording: recording.map(str::to_owned),
                    person: person.map(str::to_owned),
                    subject: subject.filter(|name| !name.is_empty()).map(str::to_owned),
                    rater,
                    is_one_rater: false,
                    is_timeless,
                    dimension,
                    trace,
                }),
                None if is_timeless => {}
                None => of_file.push(message!(
                    "`{}` has no values{}",
                    columns.all()[own.column].name,
                    rater.map_or(String::new(), |rater| format!(" of `{rater}`"))
                )),
            }
        }
    }
    if found.is_empty() {
        return Err(Problem::new(
            ErrorKind::NoUsableFrames,
            &file.path,
            "it has no ratings; remove it",
        ));
    }
    let is_slow =
        |trace: &Trace| trace.rate.is_some_and(|rate| rate * SLOW_STEP < 1.0) && trace.rows() > 100;
    let has_given_unit =
        columns.clock().is_none_or(|(column, _)| columns.all()[column].reason == Reason::Given);
    if !has_given_unit && found.iter().any(|own| is_slow(&own.trace)) {
        let cause = message!(
            "its rows are many seconds apart; to say what its times are, give them the role \
             `time-ms` or `time-s` with {}",
            setting("roles")
        );
        return Err(Problem::new(ErrorKind::Column, &file.path, cause));
    }
    let is_one_rater = found.iter().all(|own| own.rater == found[0].rater);
    for own in &mut found {
        own.is_one_rater = is_one_rater;
    }
    of_file.sort_by_cached_key(Message::to_string);
    of_file.dedup();
    warnings.extend(of_file.iter().map(|warning| message!("{}: {warning}", file.path.display())));
    Ok(found)
}

fn dimension_of(file: &File, options: &Options) -> Result<Dimension, Problem> {
    let cause = match (file.dimension, options.dimension) {
        (Some(named), Some(given)) if named != given => {
            message!("by its path it holds {named}, but {} is {given}", setting("dimension"))
        }
        (Some(dimension), _) | (_, Some(dimension)) => return Ok(dimension),
        (None, None) => message!(
            "nothing says whether it holds arousal or valence; {}, or put that word \
             in its header or its path",
            set("dimension")
        ),
    };
    Err(Problem::new(ErrorKind::Column, &file.path, cause))
}

/// Each row's, in seconds.
fn times(
    columns: &Columns,
    groups: &[(Place, Vec<usize>)],
    fps: Option<f64>,
) -> Result<Vec<f64>, Problem> {
    let table = columns.table();
    let refusal = |cause: Message| Err(Problem::new(ErrorKind::Column, table.path(), cause));
    let frame = columns.find(Role::Frame);
    let times = if let Some(times) = columns.times()? {
        times.to_vec()
    } else if frame.is_none()
        && let Some(clock) = columns.unknown_clock()
    {
        return refusal(message!(
            "its column `{}` may be the time; if so, give it the role `time-s` or `time-ms` with \
             {}",
            clock.name,
            setting("roles")
        ));
    } else if let Some(fps) = fps
        && (frame.is_some() || columns.find(Role::Rater).is_none())
    {
        match frame {
            Some(column) => times_of_frames(table, column, fps)?,
            None => times_of_rows(table, groups, fps),
        }
    } else if frame.is_some() {
        return refusal(message!("it has frame numbers and no times; {}", set("fps")));
    } else {
        let cause = message!(
            "no column `time`; name one with {}, or, if each row is a frame, {}",
            setting("roles"),
            set("fps")
        );
        return refusal(cause);
    };
    for (row, time) in times.iter().enumerate() {
        if time.is_nan() {
            return Err(table.error(row, "the time is missing"));
        }
        if time.abs() >= WALL_CLOCK {
            let cause = "the time is a date; count the seconds from the start of the recording";
            return Err(table.error(row, cause));
        }
    }
    Ok(times)
}

/// Each row's time by its frame number, which counts from 0 or 1.
fn times_of_frames(table: &Table, frame: usize, fps: f64) -> Result<Vec<f64>, Problem> {
    let numbers =
        (0..table.rows()).map(|row| table.number(row, frame)).collect::<Result<Vec<f64>, _>>()?;
    let lowest = numbers.iter().copied().reduce(f64::min);
    let first = if lowest == Some(1.0) { 1.0 } else { 0.0 };
    Ok(numbers.into_iter().map(|number| (number - first) / fps).collect())
}

/// Each row is the next frame of its recording.
fn times_of_rows(table: &Table, groups: &[(Place, Vec<usize>)], fps: f64) -> Vec<f64> {
    let mut times = vec![0.0; table.rows()];
    for (_, rows) in groups {
        for (frame, &row) in rows.iter().enumerate() {
            times[row] = frame as f64 / fps;
        }
    }
    times
}

/// Columns that name a dimension go before those named as ratings, and those before other numbers.
fn series(
    columns: &Columns,
    placing: &[Option<usize>; 4],
    warnings: &mut Vec<Message>,
) -> Result<Vec<Series>, Problem> {
    let all = columns.all();
    let refusal =
        |cause: Message| Err(Problem::new(ErrorKind::Column, columns.table().path(), cause));
    let names = |places: &[usize]| {
        some_of(&Vec::from_iter(places.iter().map(|&column| format!("`{}`", all[column].name))))
    };
    let dimension = |column: usize| match (all[column].role, all[column].reason) {
        (Role::Label(dimension), _) => Some(dimension),
        (Role::Ignored, Reason::Name) => Dimension::named_in(&all[column].name),
        _ => None,
    };
    let is_number = |column: usize| {
        let is_ramp = all[column].reason == Reason::CountsUp
            && columns.table().number_or_none(0, column).is_some_and(|first| first.fract() != 0.0);
        dimension(column).is_some()
            || is_ramp
            || matches!(all[column].role, Role::Rating | Role::Feature)
    };
    let is_derived = |column: usize| {
        let name = all[column].name.to_lowercase();
        all[column].reason != Reason::Given
            && name
                .split(|letter: char| !letter.is_alphabetic())
                .any(|word| DERIVED.contains(&word))
    };
    let numbers: Vec<usize> = (0..all.len())
        .filter(|&column| is_number(column) && !placing.contains(&Some(column)))
        .collect();
    let mut places: Vec<usize> =
        numbers.iter().copied().filter(|&column| !is_derived(column)).collect();
    let is_rating_by_itself =
        |&column: &usize| all[column].role == Role::Rating && all[column].reason != Reason::Given;
    if places.iter().any(|&column| dimension(column).is_some()) {
        places.retain(|&column| dimension(column).is_some());
    } else if places.iter().any(is_rating_by_itself) {
        places.retain(|&column| all[column].role == Role::Rating);
    }
    // A rater's initials may be a name that has a role, as `MS` and `ID` are.
    let has_other_role = |column: usize| {
        let is_numeric = columns.table().number_or_none(0, column).is_some();
        let reason = all[column].reason;
        let describes_the_row =
            matches!(all[column].role, Role::Key | Role::Face | Role::Validity | Role::Confidence);
        is_numeric && reason != Reason::Given && (reason == Reason::Taken || describes_the_row)
    };
    let is_unused = |&column: &usize| {
        let may_be_a_rater = numbers.contains(&column)
            || all[column].reason == Reason::Empty
            || has_other_role(column);
        may_be_a_rater && !places.contains(&column) && !placing.contains(&Some(column))
    };
    let unused: Vec<usize> = (0..all.len()).filter(is_unused).collect();
    if places.is_empty() {
        let cause = message!(
            "it has no column of ratings; if it does, give it the role `rating` with {}",
            setting("roles")
        );
        return refusal(cause);
    }
    if !unused.is_empty() {
        warnings.push(message!(
            "not read as a rater: {}; to read one, give it the role `rating` with \
             {}",
            names(&unused),
            setting("roles")
        ));
    }

    let is_wide = places
        .iter()
        .any(|&one| places.iter().any(|&other| one != other && dimension(one) == dimension(other)));
    let is_axis = |&column: &usize| ["x", "y"].contains(&all[column].name.to_lowercase().as_str());
    let has_initial = |initial: &str| {
        let is_tagged = |&column: &usize| {
            let name = all[column].name.to_lowercase();
            name.split(['_', '-', '.']).skip(1).any(|word| word == initial)
        };
        places.iter().filter(|&&column| dimension(column).is_none()).any(is_tagged)
    };
    let has_both_initials =
        (has_initial("a") && has_initial("v")) || (has_initial("aro") && has_initial("val"));
    if is_wide && (placing[RATER].is_some() || places.iter().all(is_axis) || has_both_initials) {
        return refusal(message!(
            "nothing says what {} hold; put `arousal` or `valence` in their names, or give them \
             those roles with {}",
            names(&places),
            setting("roles")
        ));
    }
    let mut series: Vec<Series> = Vec::new();
    for column in places {
        let name = without_dimension(&all[column].name);
        let earlier = || series.iter().filter(|other| other.dimension == dimension(column));
        let is_taken =
            name.is_empty() || earlier().any(|other| other.rater.as_ref() == Some(&name));
        let name = if is_taken { format!("{name}#{}", earlier().count() + 1) } else { name };
        series.push(Series {
            column,
            dimension: dimension(column),
            rater: is_wide.then_some(name),
        });
    }
    Ok(series)
}

fn rows_by_place(
    table: &Table,
    placing: [Option<usize>; 4],
) -> Result<Vec<(Place<'_>, Vec<usize>)>, Problem> {
    let mut groups: Vec<(Place, Vec<usize>)> = Vec::new();
    let mut group_of: HashMap<Place, usize> = HashMap::new();
    let mut spellings: HashMap<String, &str> = HashMap::new();
    let mut group = 0;
    for row in 0..table.rows() {
        let mut place: Place = [None; 4];
        for (cell, column) in place.iter_mut().zip(placing) {
            let Some(column) = column else { continue };
            let text = table.text(row, column);
            if text.is_empty() {
                let name = table.names().get(column).map_or("its name", String::as_str);
                return Err(table.error(row, format!("`{name}` is empty")));
            }
            *cell = Some(text);
        }
        if groups.get(group).is_none_or(|(latest, _)| *latest != place) {
            // `ANN` and `Ann` are one rater.
            if let Some(rater) = &mut place[RATER] {
                *rater = *spellings.entry(rater.to_lowercase()).or_insert(*rater);
            }
            group = *group_of.entry(place).or_insert(groups.len());
        }
        if group == groups.len() {
            groups.push((place, Vec::new()));
        }
        let (_, rows) = &mut groups[group];
        rows.push(row);
    }
    Ok(groups)
}

/// A logger may write one time twice in a row. Any other repeat is of another recording or rater, or a second pass.
fn check_repeats(
    columns: &Columns,
    series: &[Series],
    rows: &[usize],
    times: &[f64],
) -> Result<(), Problem> {
    let table = columns.table();
    let repeats: Vec<&[usize]> =
        rows.windows(2).filter(|pair| times[pair[0]] == times[pair[1]]).collect();
    let differ =
        |pair: &[usize], column: usize| table.text(pair[0], column) != table.text(pair[1], column);
    let may_tell_apart = |&column: &usize| {
        let own = &columns.all()[column];
        let is_counter = ["", "index", "row", "idx"].contains(&own.name.to_lowercase().as_str())
            || own.name.starts_with("Unnamed");
        let describes = own.role == Role::Key
            || (own.role == Role::Ignored && [Reason::Name, Reason::Text].contains(&own.reason));
        describes && !is_counter && series.iter().all(|other| other.column != column)
    };
    for column in (0..table.width()).filter(may_tell_apart) {
        if 2 * repeats.iter().filter(|pair| differ(pair, column)).count() > repeats.len() {
            let name = &columns.all()[column].name;
            let cause = message!(
                "rows of one time differ in `{name}`; with {}, give it the role \
                 `rater`, or `key` if it names recordings",
                setting("roles")
            );
            return Err(table.error(repeats[0][1], cause));
        }
    }
    let mut in_file = rows.to_vec();
    in_file.sort_unstable();
    let are_apart = |pair: &[usize]| {
        in_file.binary_search(&pair[0]).map(|place| place + 1) != in_file.binary_search(&pair[1])
    };
    for pair in repeats {
        if are_apart(pair) && series.iter().any(|own| differ(pair, own.column)) {
            let later = pair[1];
            let cause = format!(
                "the time starts again, and {} s gets a second value; tell the passes apart by a \
                 `file` or `rater` column",
                times[later]
            );
            return Err(table.error(later, cause));
        }
    }
    Ok(())
}

/// A mark such as -99 is a missing value, where it lies far outside the others.
fn values(
    table: &Table,
    column: usize,
    rows: &[usize],
    warnings: &mut Vec<Message>,
) -> Result<Vec<f32>, Problem> {
    let value = |&row: &usize| match table.number(row, column)? {
        number if number.abs() > 1e15 => {
            Err(table.error(row, format!("the rating {number:e} is too large")))
        }
        number => Ok(number as f32),
    };
    let mut values = rows.iter().map(value).collect::<Result<Vec<f32>, _>>()?;
    let is_listed = |value: f32| MARKS.contains(&f64::from(value));
    let reach = values
        .iter()
        .filter(|&&value| !is_listed(value))
        .fold(0.0, |reach, value| value.abs().max(reach));
    let has_fractions = values.iter().any(|value| value.fract().abs() > 0.0);
    let mut marks = 0;
    for value in &mut values {
        let is_far_outside = -*value >= 5.0 * reach && (has_fractions || *value < -5.0);
        if is_listed(*value) && is_far_outside {
            *value = f32::NAN;
            marks += 1;
        }
    }
    if marks > 0 {
        warnings.push(message!("{marks} marks such as -99 count as missing"));
    }
    Ok(values)
}
