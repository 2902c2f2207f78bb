//! The extractors that this crate has, by their names.

use serde::{Deserialize, Serialize};

/// One of the extractors that this crate has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExtractorKind {
    /// The built-in [`FaceModel`](crate::FaceModel).
    Mesh,
    /// [`Emoca`](crate::Emoca), which reads DECA's checkpoints too.
    Emoca,
    /// [`EmoNet`](crate::EmoNet).
    EmoNet,
    /// [`OnnxExtractor`](crate::OnnxExtractor).
    Onnx,
    /// [`Blendshapes`](crate::Blendshapes).
    Blendshapes,
    /// [`Dinov2`](crate::Dinov2).
    Dinov2,
    /// [`Siglip`](crate::Siglip).
    Siglip,
}

/// DECA's checkpoints are read as EMOCA's.
const NAMES: [(&str, ExtractorKind); 8] = [
    ("mesh", ExtractorKind::Mesh),
    ("siglip", ExtractorKind::Siglip),
    ("emoca", ExtractorKind::Emoca),
    ("deca", ExtractorKind::Emoca),
    ("emonet", ExtractorKind::EmoNet),
    ("onnx", ExtractorKind::Onnx),
    ("blendshapes", ExtractorKind::Blendshapes),
    ("dinov2", ExtractorKind::Dinov2),
];

impl ExtractorKind {
    pub(super) fn needs_weights(self) -> bool {
        matches!(self, Self::Emoca | Self::EmoNet | Self::Onnx)
    }
}

/// One or more kinds, in the order of their features. It is written like `blendshapes+dinov2`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Extractors(pub Vec<ExtractorKind>);

/// Those of the `general` model.
impl Default for Extractors {
    fn default() -> Self {
        Self(vec![ExtractorKind::Mesh, ExtractorKind::Siglip])
    }
}

impl Extractors {
    /// Reads a name in any letter case, with or without the hashes that a model records. `None` if a part is not ours.
    ///
    /// ```
    /// use avc_vision::{ExtractorKind::{Blendshapes, Dinov2}, Extractors};
    ///
    /// assert_eq!(Extractors::named("Blendshapes+dinov2:ae1e"), Some(Extractors(vec![Blendshapes, Dinov2])));
    /// assert_eq!(Extractors::named("openface"), None);
    /// ```
    pub fn named(name: &str) -> Option<Self> {
        let kind_of = |part: &str| {
            let bare = part.split(':').next()?.trim();
            NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(bare)).map(|(_, kind)| *kind)
        };
        name.split('+').map(kind_of).collect::<Option<_>>().map(Self)
    }
}

impl TryFrom<String> for Extractors {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::named(&name).filter(|_| !name.contains(':')).ok_or(
            "write mesh, siglip, blendshapes, dinov2, emoca, emonet or onnx, or several, as in \
             mesh+siglip",
        )
    }
}

impl From<Extractors> for String {
    fn from(Extractors(kinds): Extractors) -> Self {
        let name_of = |kind| NAMES.iter().find(|(_, own)| *own == kind).map(|(name, _)| *name);
        kinds.into_iter().filter_map(name_of).collect::<Vec<_>>().join("+")
    }
}
