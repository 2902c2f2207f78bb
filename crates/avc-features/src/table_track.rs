//! A track from the columns of a table.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::crowding;
use avc_core::ndarray::{Array2, ArrayView1, aview1};
use avc_jobs::{Call, Message, message, setting};

use crate::{
    AngleUnit, Column, Columns, Error, ErrorKind, FeatureChoice, Reason, Role, Timeline, Track,
    head_angle_from_euler, limits,
};

/// What some tools write for a value that they lack.
const MISSING: [f64; 3] = [-999.0, -9999.0, -99999.0];

/// A column, or one item of the lists in it.
#[derive(Clone, Copy)]
struct Feature {
    column: usize,
    item: Option<usize>,
}

pub(crate) fn from_columns(columns: &Columns, choice: &FeatureChoice) -> Result<Track, Error> {
    let table = columns.table();
    let has_header = !table.names().is_empty();
    let mut warnings = columns.warnings().to_vec();
    let features = if has_header && !choice.names.is_empty() {
        named_features(columns, &choice.names)?
    } else {
        default_features(columns, choice, &mut warnings)?
    };
    let timeline = Timeline::of_columns(columns, columns.first_frame())?;
    limits::check_spread(table.path(), table.rows(), timeline.frames(), features.len())?;
    warnings.extend_from_slice(timeline.warnings());

    let mut values = Array2::from_elem((timeline.frames(), features.len()), f32::NAN);
    let mut angles = vec![f32::NAN; timeline.frames()];
    let pose = pose_columns(columns);
    for (frame, row) in one_face_a_frame(columns, &timeline, &features, &mut warnings)? {
        let of_row = read_row(columns, row, &features)?;
        values.row_mut(frame).assign(&aview1(&of_row));
        if let Some([pitch, yaw]) = pose {
            let pitch = radians(columns, row, pitch)?;
            let yaw = radians(columns, row, yaw)?;
            angles[frame] = head_angle_from_euler(pitch, yaw);
        }
    }
    warnings.extend(blank_rows_of_marks(columns, &mut values));

    let mut track = Track::named(table.path(), values)?;
    if has_header {
        track.names = features.iter().map(|&feature| name_of(columns, feature)).collect();
    }
    track.head_angles = pose.map(|_| angles);
    track.numbering = timeline.numbering();
    if let Some(times) = timeline.into_times() {
        track.set_times(times)?;
    }
    track.columns = columns.all().to_vec();
    track.unknown_clock = columns.unknown_clock();
    track.warnings = warnings;
    Ok(track)
}

fn name_of(columns: &Columns, feature: Feature) -> String {
    let name = &columns.all()[feature.column].name;
    match feature.item {
        Some(item) => format!("{name}[{item}]"),
        None => name.clone(),
    }
}

fn features_in(
    columns: &Columns,
    places: impl IntoIterator<Item = usize>,
) -> Result<Vec<Feature>, Error> {
    let mut features = Vec::new();
    for column in places {
        match columns.list_length(column) {
            Some(length) => {
                features.extend((0..length).map(|item| Feature { column, item: Some(item) }))
            }
            None => features.push(Feature { column, item: None }),
        }
        limits::check_shape(columns.table().path(), 1, features.len())?;
    }
    Ok(features)
}

/// Whatever their roles. A name that ends in `*` stands for all that start with it.
fn named_features(columns: &Columns, wanted: &[String]) -> Result<Vec<Feature>, Error> {
    let table = columns.table();
    let mut exact: HashMap<&str, Option<usize>> = HashMap::new();
    for (column, name) in table.names().iter().enumerate() {
        exact.entry(name).and_modify(|twice| *twice = None).or_insert(Some(column));
    }
    let find = |name: &str| match exact.get(name) {
        Some(&Some(column)) => Ok(column),
        _ => table.require(&[name]),
    };
    let mut features = Vec::new();
    for name in wanted {
        let starting: Vec<usize> = match name.strip_suffix('*') {
            Some(prefix) => (0..table.width())
                .filter(|&column| table.names()[column].starts_with(prefix))
                .collect(),
            None => Vec::new(),
        };
        if !starting.is_empty() {
            features.extend(features_in(columns, starting)?);
        } else if let Some((list, item)) = list_item(name)
            && !exact.contains_key(name.as_str())
        {
            let column = find(list).or_else(|_| find(name))?;
            features.push(Feature { column, item: Some(item) });
        } else {
            features.extend(features_in(columns, [find(name)?])?);
        }
    }
    Ok(features)
}

/// `exp` and 3 for `exp[3]`.
fn list_item(name: &str) -> Option<(&str, usize)> {
    let (list, item) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((list, item.parse().ok()?))
}

fn default_features(
    columns: &Columns,
    choice: &FeatureChoice,
    warnings: &mut Vec<Message>,
) -> Result<Vec<Feature>, Error> {
    let table = columns.table();
    let all = columns.all();
    let mut places = columns.with_role(Role::Feature);
    let those = |keep: &dyn Fn(usize) -> bool| {
        (0..all.len()).filter(|&column| keep(column)).collect::<Vec<_>>()
    };
    if places.is_empty() {
        // With nothing else in it, these are what the table is for.
        places = those(&|column| {
            all[column].reason == Reason::CountsUp
                || matches!(all[column].role, Role::Pitch(_) | Role::Yaw(_) | Role::Rating)
        });
    }
    let numeric = those(&|column| table.number_or_none(0, column).is_some());
    if table.names().is_empty()
        && choice.width == Some(numeric.len())
        && numeric.len() != places.len()
    {
        warnings.push(
            "the model takes all of its columns of numbers, also those that only count up".into(),
        );
        places = numeric;
    }
    for column in those(&|column| places.binary_search(&column).is_err()) {
        let Column { name, role, reason } = &all[column];
        let warning = match reason {
            Reason::Text => message!("the column `{name}` holds text, and is no feature"),
            Reason::CountsUp => message!(
                "the column `{name}` only counts up, and is no feature; if it is the time or a \
                 feature, say so with {}",
                setting("roles")
            ),
            Reason::Empty => message!("the column `{name}` is empty, and is no feature"),
            Reason::Place if matches!(role, Role::Time(_)) => {
                "it has no header; as in AVEC's files, its second column is read as seconds".into()
            }
            _ => continue,
        };
        warnings.push(warning);
    }
    warnings.extend(left_out_by_name(columns, &places));
    let refusal = |cause: Message| Err(Error::new(ErrorKind::Column, table.path(), cause));
    let mut seen = HashSet::new();
    if let Some(&twice) = places.iter().find(|&&column| !seen.insert(&all[column].name)) {
        return refusal(message!("two columns are named `{}`; rename one", all[twice].name));
    }
    if places.is_empty() {
        return refusal(message!(
            "no column holds features; {} of the file lists their roles",
            Call::Inspect
        ));
    }
    features_in(columns, places)
}

/// In a table of no known tool, a measurement may happen to have a name such as `width`.
fn left_out_by_name(columns: &Columns, features: &[usize]) -> Option<Message> {
    let table = columns.table();
    let measures = |column: usize| {
        let mut values = (0..table.rows()).filter_map(|row| table.number_or_none(row, column));
        values.any(|value| value.is_finite() && value.fract() != 0.0)
    };
    if columns.tool().is_some() {
        return None;
    }
    let mut names = Vec::new();
    for (index, column) in columns.all().iter().enumerate() {
        let is_left_out = column.reason == Reason::Name
            && matches!(column.role, Role::Ignored | Role::Rating)
            && features.binary_search(&index).is_err();
        if is_left_out && measures(index) {
            names.push(column.name.as_str());
        }
    }
    if names.is_empty() {
        return None;
    }
    Some(message!(
        "by their names, {} columns are no features: {:.120}; {} changes that",
        names.len(),
        names.join(", "),
        setting("roles")
    ))
}

fn read_row(columns: &Columns, row: usize, features: &[Feature]) -> Result<Vec<f32>, Error> {
    let table = columns.table();
    let mut values = Vec::with_capacity(features.len());
    let are_of_one_list =
        |a: &Feature, b: &Feature| a.column == b.column && a.item.is_some() && b.item.is_some();
    for of_column in features.chunk_by(are_of_one_list) {
        let column = of_column[0].column;
        if of_column[0].item.is_none() {
            values.push(table.number(row, column)?);
            continue;
        }
        let list = table.list(row, column);
        if list.is_none() && !table.number(row, column)?.is_nan() {
            let name = &columns.all()[column].name;
            let cause = format!("`{name}` holds a number, where other rows have a list");
            return Err(table.error(row, cause));
        }
        let list = list.unwrap_or_default();
        for &feature in of_column {
            match feature.item.and_then(|item| list.get(item)) {
                Some(&value) => values.push(value),
                None if list.is_empty() => values.push(f64::NAN),
                None => {
                    return Err(table.error(
                        row,
                        format!("its list is too short for `{}`", name_of(columns, feature)),
                    ));
                }
            }
        }
    }
    let unmarked = |value: f64| if MISSING.contains(&value) { f32::NAN } else { value as f32 };
    Ok(values.into_iter().map(unmarked).collect())
}

fn pose_columns(columns: &Columns) -> Option<[(usize, AngleUnit); 2]> {
    let find = |role: fn(AngleUnit) -> Role| {
        [AngleUnit::Degrees, AngleUnit::Radians]
            .into_iter()
            .find_map(|unit| Some((columns.find(role(unit))?, unit)))
    };
    Some([find(Role::Pitch)?, find(Role::Yaw)?])
}

fn radians(
    columns: &Columns,
    row: usize,
    (column, unit): (usize, AngleUnit),
) -> Result<f32, Error> {
    let angle = columns.table().number(row, column)? as f32;
    Ok(if unit == AngleUnit::Degrees { angle.to_radians() } else { angle })
}

/// Some tools fill a row with 0 or -1 for "no face". That is so unless the value is common in the other rows too, as
/// 0 is among action units.
fn blank_rows_of_marks(columns: &Columns, values: &mut Array2<f32>) -> Option<Message> {
    let says_so = columns.find(Role::Validity).or(columns.find(Role::Confidence)).is_some();
    if values.ncols() < 5 || says_so {
        return None;
    }
    let mut blanked = 0;
    for mark in [0.0, -1.0] {
        let is_marked = |row: ArrayView1<f32>| row.iter().all(|&value| value == mark);
        let others = values.rows().into_iter().filter(|&row| !is_marked(row));
        let in_others: usize = others.clone().flatten().filter(|&&value| value == mark).count();
        if 5 * in_others >= others.count() * values.ncols() {
            continue;
        }
        for mut row in values.rows_mut().into_iter().filter(|row| is_marked(row.view())) {
            row.fill(f32::NAN);
            blanked += 1;
        }
    }
    (blanked > 0)
        .then(|| message!("{blanked} rows are all zeros or all -1, and count as having no face"))
}

/// A row that has a face.
struct Sighting<'a> {
    frame: usize,
    row: usize,
    face: &'a str,
    confidence: f64,
}

/// How much one face is seen.
#[derive(Default)]
struct Presence {
    rows: usize,
    total_confidence: f64,
}

/// The row of each frame that has a face. Of several people whom the table tells apart, it follows the one seen most.
fn one_face_a_frame(
    columns: &Columns,
    timeline: &Timeline,
    features: &[Feature],
    warnings: &mut Vec<Message>,
) -> Result<Vec<(usize, usize)>, Error> {
    let mut sightings = sightings(columns, timeline, features[0])?;
    let mut seen: BTreeMap<&str, Presence> = BTreeMap::new();
    for sighting in &sightings {
        let presence = seen.entry(sighting.face).or_default();
        presence.rows += 1;
        presence.total_confidence += sighting.confidence;
    }
    // In reverse, so that the first wins a tie.
    let most_seen = seen.iter().rev().max_by(|(_, a), (_, b)| {
        a.rows.cmp(&b.rows).then(a.total_confidence.total_cmp(&b.total_confidence))
    });
    if seen.len() > 1
        && let Some((face, _)) = most_seen
    {
        let before = sightings.len();
        sightings.retain(|sighting| sighting.face == *face);
        let others = before - sightings.len();
        warnings.push(message!(
            "it has {} faces; face {face}, which is seen most or best, is used, and {others} rows \
             are not",
            seen.len()
        ));
    }
    let (alone, crowded): (Vec<_>, Vec<_>) =
        sightings.chunk_by(|a, b| a.frame == b.frame).partition(|faces| {
            faces.iter().all(|face| is_same_row(columns, features, face.row, faces[0].row))
        });
    if let Some(faces) = crowded.first()
        && !crowding::is_mostly_alone(alone.len(), crowded.len())
    {
        let cause = message!(
            "a second face in one frame, as in {} of its frames, and no column says whose each row \
             is; give one the role `face` with {}, or keep one person's rows. If only its times \
             are coarse, add a `frame` column",
            crowded.len(),
            setting("roles")
        );
        return Err(columns.table().error(faces[1].row, cause));
    }
    warnings.extend(crowding::warning(crowded.len()));
    Ok(alone.iter().map(|faces| (faces[0].frame, faces[0].row)).collect())
}

/// Some tools write a row twice.
fn is_same_row(columns: &Columns, features: &[Feature], row: usize, other: usize) -> bool {
    let table = columns.table();
    let is_same = |&Feature { column, .. }| table.text(row, column) == table.text(other, column);
    row == other || features.iter().all(is_same)
}

fn sightings<'a>(
    columns: &'a Columns,
    timeline: &Timeline,
    first: Feature,
) -> Result<Vec<Sighting<'a>>, Error> {
    let table = columns.table();
    let face = columns.find(Role::Face);
    let confidence = columns.find(Role::Confidence);
    let has_face = columns.rows_with_a_face()?;
    let mut sightings = Vec::new();
    for (row, &frame) in timeline.frame_of_rows().iter().enumerate() {
        if !has_face[row] {
            continue;
        }
        let confidence = match confidence {
            Some(column) => table.number(row, column)?,
            None => f64::NAN,
        };
        let face = match face {
            Some(column) => table.text(row, column),
            None => "",
        };
        let is_blank =
            face.is_empty() && table.number_or_none(row, first.column).is_some_and(f64::is_nan);
        if !is_blank {
            sightings.push(Sighting { frame, row, face, confidence: confidence.max(-1.0) });
        }
    }
    Ok(sightings)
}
