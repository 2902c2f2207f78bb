/// Where a clip or a bag comes from: what splits and leak checks go by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    id: String,
    subject: String,
    trial: Option<String>,
    parents: Vec<Origin>,
}

impl Origin {
    /// A recording of one person.
    pub fn new(id: impl Into<String>, subject: impl Into<String>) -> Self {
        Self { id: id.into(), subject: subject.into(), trial: None, parents: Vec::new() }
    }

    /// Names the trial: recordings of one trial resemble each other, so splits keep them together.
    #[must_use]
    pub fn in_trial(mut self, trial: impl Into<String>) -> Self {
        self.trial = Some(trial.into());
        self
    }

    /// Marks this as a blend of `parents`, the source first.
    #[must_use]
    pub fn blended_from(mut self, parents: Vec<Origin>) -> Self {
        self.parents = parents;
        self
    }

    /// Gives its subject, and those of its parents, the names that `rename` makes of theirs.
    pub fn rename_subjects(&mut self, rename: &mut impl FnMut(&str) -> String) {
        self.subject = rename(&self.subject);
        for parent in &mut self.parents {
            parent.rename_subjects(rename);
        }
    }

    /// The name, unique in its dataset.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The person shown.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The trial, if the dataset has trials.
    pub fn trial(&self) -> Option<&str> {
        self.trial.as_deref()
    }

    /// The parents of a blend; empty for a recording.
    pub fn parents(&self) -> &[Origin] {
        &self.parents
    }

    /// The id of the recording that this was cut from: `s01` for `s01@600`, else the id itself.
    pub fn recording(&self) -> &str {
        match self.id.rsplit_once('@') {
            Some((recording, start)) if start.parse::<usize>().is_ok() => recording,
            _ => &self.id,
        }
    }

    /// The id of the file that this is a stretch of: `talk` for `talk_0-5` and `talk_5-end`, else that of its recording.
    pub fn file(&self) -> &str {
        let is_time = |text: &str| text == "end" || text.parse::<f64>().is_ok();
        let is_stretch = |text: &str| {
            text.rsplit_once('-').is_some_and(|(start, end)| is_time(start) && is_time(end))
        };
        match self.recording().rsplit_once('_') {
            Some((file, stretch)) if is_stretch(stretch) => file,
            _ => self.recording(),
        }
    }

    /// A piece from frame `start` on. The pieces of a recording make one trial.
    pub(crate) fn piece(&self, start: usize) -> Self {
        Self {
            id: format!("{}@{start}", self.id),
            trial: Some(self.trial().unwrap_or(&self.id).to_owned()),
            ..self.clone()
        }
    }
}
