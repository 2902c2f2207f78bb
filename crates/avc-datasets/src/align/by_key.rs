//! Matching rows by the image or recording that they name.

use avc_core::Av;
use avc_features::{Columns, Role, Track};
use avc_jobs::{Message, message, set, setting};

use crate::labels::Key;
use crate::{ErrorKind, Labels, Options, Problem};

impl Labels {
    /// Puts the labels in the order of a feature table that names its rows as they do.
    pub(super) fn order_by_key(
        &mut self,
        track: &Track,
        options: &Options,
        warnings: &mut Vec<Message>,
    ) -> Result<(), Problem> {
        if self.keys.is_empty() || self.times.is_some() || track.columns().is_empty() {
            return Ok(());
        }
        let columns = Columns::read(track.path(), &options.roles)?;
        if columns.table().rows() != track.frames() {
            return Ok(());
        }
        let rows: Vec<usize> = (0..track.frames()).collect();
        let mut frames = Labels::named(track.path(), vec![Av::NAN; rows.len()], None);
        frames.keys =
            Key::all_in(&columns, &rows, |column| columns.all()[column].role == Role::Feature);
        for known in [true, false] {
            if let Some(values) = self.by_key(&frames, known, options.trim, warnings)? {
                *self = Labels::named(&self.path, values, None);
                break;
            }
        }
        Ok(())
    }

    /// By the pair of columns that has the most in common. Columns that only look like keys must share most of theirs.
    pub(super) fn by_key(
        &self,
        truth: &Labels,
        known: bool,
        trim: bool,
        warnings: &mut Vec<Message>,
    ) -> Result<Option<Vec<Av>>, Problem> {
        let count = |places: &[Option<usize>]| places.iter().flatten().count();
        let joined = Key::joined(&self.keys, &truth.keys);
        let distinct = |key: &&Key| key.is_distinct;
        let singles =
            self.keys.iter().filter(distinct).flat_map(|own| {
                truth.keys.iter().filter(distinct).map(move |wanted| (own, wanted))
            });
        let mut pairs = Vec::new();
        for (own, wanted) in singles.chain(joined.as_ref().map(|(own, wanted)| (own, wanted))) {
            let are_keys = own.is_known && wanted.is_known;
            let are_alike = (own.is_text && wanted.is_text) || own.is_named_like(wanted);
            let go_first = are_keys && !(own.numbers_the_rows() && wanted.numbers_the_rows());
            if go_first != known || !(are_keys || are_alike) {
                continue;
            }
            let places = own.places_of(wanted);
            if known || 2 * count(&places) > places.len().min(own.values.len()) {
                pairs.push((own, wanted, places));
            }
        }
        // Numbers in order say no more than the rows do, so names go first.
        let best = pairs
            .into_iter()
            .rev()
            .max_by_key(|(own, _, places)| (count(places) > 0, own.is_text, count(places)));
        let Some((own, wanted, places)) = best else { return Ok(None) };

        let mismatch = |cause: Message| Err(Problem::new(ErrorKind::Mismatch, &self.path, cause));
        let truth_path = truth.path.display();
        let mut missing = Vec::new();
        for (key, place) in wanted.values.iter().zip(&places) {
            if place.is_none() && !key.is_empty() {
                missing.push(key);
            }
        }
        if count(&places) == 0 {
            return mismatch(message!(
                "its `{}`, such as `{}`, has nothing in common with `{}` of {truth_path}, such as \
                 `{}`; spell them alike, or give one the role `ignored` with {}",
                own.name,
                own.values[own.values.len() - 1],
                wanted.name,
                wanted.values[wanted.values.len() - 1],
                setting("roles")
            ));
        }
        if !trim && let Some(first) = missing.first() {
            return mismatch(message!(
                "no row for `{first}` of {truth_path}, or for {} in all; {} to score the \
                 others",
                missing.len(),
                set("trim")
            ));
        }
        let named_rows = own.values.iter().filter(|key| !key.is_empty()).count();
        let extra = named_rows - count(&places);
        if extra > 0 {
            warnings.push(message!(
                "{}: {extra} of its rows are not in {truth_path}, and are left out",
                self.path.display()
            ));
        }
        let value_at = |place: Option<usize>| place.map_or(Av::NAN, |place| self.values[place]);
        Ok(Some(places.into_iter().map(value_at).collect()))
    }
}
