//! The label in a row of any table.

use std::path::Path;

use crate::wording::some_of;
use avc_core::{Av, Dimension, LabelScale};
use avc_features::{Columns, Reason, Role};
use avc_jobs::{Message, message, set, setting};

use super::{dimension_of_path, in_range};
use crate::{ErrorKind, Problem};

/// What corpora write for a frame without a label: Aff-Wild2's, and those of statistics programs.
pub(crate) const MARKS: [f64; 4] = [-5.0, -99.0, -999.0, -9999.0];
/// AffectNet's, which stands in all of a row's label columns.
const PAIRED_MARK: f64 = -2.0;
/// Words in the name of a column that describes a label, and is none.
const SPREADS: [&str; 6] = ["std", "sd", "var", "conf", "err", "count"];

/// The columns of AVEC 2018's files, which have no header.
const AVEC_COLUMNS: Av<usize> = Av { arousal: 2, valence: 3 };

/// Which columns of a table hold labels, and how to read them.
pub(crate) struct LabelCells<'a> {
    columns: &'a Columns,
    /// One for each rater; none for a dimension that the table lacks.
    places: Av<Vec<usize>>,
    scale: Option<LabelScale>,
    has_marks: bool,
    warnings: Vec<Message>,
}

impl<'a> LabelCells<'a> {
    /// Finds the labels of a table that must have both dimensions.
    pub(crate) fn of_both(columns: &'a Columns, scale: LabelScale) -> Result<Self, Problem> {
        let cells = Self::find(columns, Some(scale), None)?;
        match cells.only() {
            Some(dimension) => Err(cells.lacks(dimension.other())),
            None => Ok(cells),
        }
    }

    /// `dimension` says what a column such as `value` holds, where the file's path does not.
    pub(crate) fn find(
        columns: &'a Columns,
        scale: Option<LabelScale>,
        dimension: Option<Dimension>,
    ) -> Result<Self, Problem> {
        let mut cells =
            Self { columns, places: Av::default(), scale, has_marks: false, warnings: Vec::new() };
        cells.places = Dimension::BOTH.try_map(|dimension| cells.named(dimension))?;
        if cells.places == Av::default() {
            let of_path = dimension_of_path(cells.path());
            if let Some(named) = of_path
                && let Some(wanted) = dimension
                && named != wanted
            {
                return Err(cells.refusal(message!(
                    "by its path it holds {named}, where {wanted} is needed; name the dimension \
                     in its header"
                )));
            }
            cells.places = cells.unnamed(of_path.or(dimension))?;
        }
        for (name, places) in cells.places.clone().named() {
            if places.len() > 1 {
                let warning = message!(
                    "its {name} is the mean of {} raters' columns: {}",
                    places.len(),
                    cells.names(&places)
                );
                cells.warnings.push(warning);
            }
        }
        cells.has_marks = scale.is_some() || cells.is_signed_but_for_marks();
        let marked = (0..columns.table().rows()).filter(|&row| cells.is_marked(row)).count();
        if marked > 0 {
            cells.warnings.push(message!(
                "{marked} rows have a mark such as -5 or -2 in place of a label, and count as \
                 unlabelled"
            ));
        }
        Ok(cells)
    }

    /// The dimension, if it has only one.
    pub(crate) fn only(&self) -> Option<Dimension> {
        let lacks = |dimension: Dimension| dimension.of(self.places.as_ref()).is_empty();
        [Dimension::Arousal, Dimension::Valence].into_iter().find(|own| lacks(own.other()))
    }

    /// What was concluded that the header does not say.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Message> {
        let warnings = self.columns.warnings().iter().chain(&self.warnings);
        warnings.map(|warning| message!("{}: {warning}", self.path().display()))
    }

    pub(crate) fn holds_labels(&self, column: usize) -> bool {
        self.places.arousal.contains(&column) || self.places.valence.contains(&column)
    }

    /// The mean over the raters who gave one.
    pub(crate) fn label(&self, row: usize) -> Result<Av, Problem> {
        let table = self.columns.table();
        if self.is_marked(row) && self.places.arousal.len() <= 1 && self.places.valence.len() <= 1 {
            return Ok(Av::NAN);
        }
        Dimension::BOTH.zip(self.places.as_ref()).try_map(|(dimension, places)| {
            let mut values = Vec::new();
            for &column in places {
                let value = table.number(row, column)?;
                if !self.is_mark(value, &MARKS) {
                    let label = in_range(dimension.name(), value, self.scale);
                    values.push(label.map_err(|cause| table.error(row, cause))?);
                }
            }
            Ok(mean(values))
        })
    }

    /// A bag's comfort, on the labels' scale.
    pub(crate) fn comfort(&self, row: usize) -> Result<Option<f32>, Problem> {
        let table = self.columns.table();
        let Some(column) = table.find(&["comfort"])? else { return Ok(None) };
        let comfort = table.number(row, column)? as f32;
        Ok(comfort.is_finite().then_some(comfort))
    }

    pub(crate) fn lacks(&self, dimension: Dimension) -> Problem {
        let found = match self.columns.table().names() {
            [] => "the table has no header".to_owned(),
            names => format!("the header has {:.120}", names.join(", ")),
        };
        self.refusal(message!(
            "no column `{dimension}`; {found}. If it is there, name it with {}",
            setting("roles")
        ))
    }

    fn path(&self) -> &Path {
        self.columns.table().path()
    }

    fn refusal(&self, cause: Message) -> Problem {
        Problem::new(ErrorKind::Column, self.path(), cause)
    }

    fn names(&self, places: &[usize]) -> String {
        let names: Vec<String> =
            places.iter().map(|&column| format!("`{}`", self.columns.all()[column].name)).collect();
        some_of(&names)
    }

    /// The columns with this dimension's role, or else the one column that mentions it, such as `mean_arousal`.
    fn named(&mut self, dimension: Dimension) -> Result<Vec<usize>, Problem> {
        let all = self.columns.all();
        let mut places = self.columns.with_role(Role::Label(dimension));
        if places.iter().any(|&column| all[column].reason == Reason::Given) {
            places.retain(|&column| all[column].reason == Reason::Given);
        }
        // Beside a plain `arousal`, only its repeats are raters. pandas writes those as `arousal.1`.
        let is_plain = |&column: &usize| {
            let stem = all[column].name.split('.').next();
            stem.is_some_and(|stem| stem.eq_ignore_ascii_case(dimension.name()))
        };
        if places.iter().any(|column| is_plain(column) && all[*column].reason != Reason::Given) {
            places.retain(is_plain);
        }
        let mentions = |&column: &usize| {
            let name = all[column].name.to_lowercase();
            let is_spread = name
                .split(|letter: char| !letter.is_alphabetic())
                .any(|word| SPREADS.iter().any(|spread| word.starts_with(spread)));
            all[column].reason != Reason::Given
                && Dimension::named_in(&name) == Some(dimension)
                && !is_spread
        };
        let others: Vec<usize> =
            (0..all.len()).filter(|column| mentions(column) && !places.contains(column)).collect();
        if let Some(&column) = places.first() {
            if !others.is_empty() && all[column].reason != Reason::Given {
                self.warnings.push(message!(
                    "{} is read as its {dimension}, and not {}; {} changes that",
                    self.names(&places),
                    self.names(&others),
                    setting("roles")
                ));
            }
            return Ok(places);
        }
        // PsychoPy logs when a slider appeared and how long its answer took, beside the answer.
        let is_response = |&column: &usize| {
            let name = all[column].name.to_lowercase();
            name.ends_with(".response") || name.ends_with(".rating")
        };
        let mut places = others;
        if places.iter().any(is_response) {
            places.retain(is_response);
        }
        match places.len() {
            0 => {}
            1 => self.warnings.push(message!("{} is read as its {dimension}", self.names(&places))),
            _ => {
                let names = self.names(&places);
                return Err(self.refusal(message!(
                    "{names} may each be its {dimension}; give one, or all that are raters, the \
                     role `{dimension}` with {}",
                    setting("roles")
                )));
            }
        }
        Ok(places)
    }

    /// Where no column names a dimension.
    fn unnamed(&mut self, dimension: Option<Dimension>) -> Result<Av<Vec<usize>>, Problem> {
        let table = self.columns.table();
        let numbers = self.columns.with_role(Role::Feature);
        let mut places = self.columns.with_role(Role::Rating);
        if places.is_empty() && numbers.len() == 1 && dimension.is_some() {
            places.clone_from(&numbers);
        }
        let is_like_avec = table.names().is_empty()
            && self.columns.find(Role::Key) == Some(0)
            && (4..=5).contains(&table.width());
        match dimension {
            Some(dimension) if !places.is_empty() => {
                let places_of = |own| if own == dimension { places.clone() } else { Vec::new() };
                Ok(Dimension::BOTH.map(places_of))
            }
            Some(dimension) if numbers.len() > 1 && dimension_of_path(self.path()).is_some() => {
                let cause = message!(
                    "no header says which of the columns {} hold its {dimension}; add one, or \
                     give them that role with {}",
                    self.names(&numbers),
                    setting("roles")
                );
                Err(self.refusal(cause))
            }
            None if !places.is_empty() => {
                let cause = message!(
                    "nothing says whether {} holds arousal or valence; {}, or put \
                     that word in the file's name",
                    self.names(&places),
                    set("dimension")
                );
                Err(self.refusal(cause))
            }
            _ if is_like_avec => {
                let warning =
                    "it has no header, and is read as AVEC 2018's: name, time, arousal, valence";
                self.warnings.push(warning.into());
                Ok(AVEC_COLUMNS.map(|column| vec![column]))
            }
            _ => Err(self.lacks(Dimension::Arousal)),
        }
    }

    fn values(&self, row: usize) -> impl Iterator<Item = f64> {
        let places = self.places.arousal.iter().chain(&self.places.valence);
        places.map(move |&column| {
            self.columns.table().number_or_none(row, column).unwrap_or(f64::NAN)
        })
    }

    fn is_mark(&self, value: f64, marks: &[f64]) -> bool {
        self.has_marks
            && marks.contains(&value)
            && self.scale.is_none_or(|scale| !scale.contains(value as f32))
    }

    fn is_marked(&self, row: usize) -> bool {
        self.values(row).any(|value| self.is_mark(value, &MARKS))
            || self.values(row).all(|value| self.is_mark(value, &[PAIRED_MARK]))
    }

    /// With no declared scale, a mark stands out only among values in -1..1 that are not all whole.
    fn is_signed_but_for_marks(&self) -> bool {
        let rows = 0..self.columns.table().rows();
        let unpaired = rows.filter(|&row| !self.values(row).all(|value| value == PAIRED_MARK));
        let others: Vec<f64> = unpaired
            .flat_map(|row| self.values(row))
            .filter(|value| !value.is_nan() && !MARKS.contains(value))
            .collect();
        others.iter().all(|value| value.abs() <= 1.0)
            && others.iter().any(|value| value.fract() != 0.0)
    }
}

/// The mean of the values that are not NaN.
pub(super) fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let given: Vec<f64> =
        values.into_iter().filter(|value| !value.is_nan()).map(f64::from).collect();
    if given.is_empty() {
        f32::NAN
    } else {
        (given.iter().sum::<f64>() / given.len() as f64) as f32
    }
}
