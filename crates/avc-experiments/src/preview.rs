//! A page that shows a few blends beside their parents.

use avc_augment::Plan;
use avc_core::Clip;
use avc_features::Schema;
use avc_report::{BlendRow, Page, blend};

use crate::Error;

const BLENDS: usize = 4;
const FRAMES: usize = 7;
const MESH_WIDTH: usize = 50;

/// Draws the face that has these `mesh` features, as a JPEG file.
pub type FacePainter<'a> = &'a dyn Fn(&[f32]) -> Option<Vec<u8>>;

pub(crate) fn page(
    plan: &Plan,
    parents: &[Clip],
    schema: &Schema,
    paint: FacePainter,
) -> Result<Page, Error> {
    let first_of_mesh = first_mesh_feature(schema);
    let mut page = Page::new("Blends");
    page.note(if first_of_mesh.is_some() {
        "Each face is the mean face with the expression of one frame. They are spread evenly over the curves below them."
    } else {
        "These features are not of avc's face model, so each box shows one frame's first coefficients as bars."
    });
    let count = plan.recipes().len();
    for index in (0..count).step_by(count.div_ceil(BLENDS).max(1)) {
        let recipe = &plan.recipes()[index];
        let blended = plan.clip(index, parents)?;
        let mut clips = vec![("source", &parents[recipe.source()])];
        clips.extend(recipe.target().map(|target| ("target", &parents[target])));
        clips.push(("blend", &blended));

        let row_of = |(role, clip): (&'static str, &Clip)| {
            let used = plan.parent_frames(blended.frames(), clip.frames());
            let frame_at = |place: usize| {
                let features =
                    clip.features().row(used[(2 * place + 1) * used.len() / (2 * FRAMES)]).to_vec();
                let face =
                    first_of_mesh.and_then(|first| paint(features.get(first..first + MESH_WIDTH)?));
                (features, face)
            };
            let labels =
                clip.labels().map(|labels| used.iter().map(|&frame| labels[frame]).collect());
            BlendRow {
                role,
                name: clip.origin().id().to_owned(),
                labels,
                frames: (0..FRAMES).map(frame_at).collect(),
            }
        };
        let title =
            format!("{}, {:.0}% of it the source", blended.origin().id(), 100.0 * recipe.weight());
        page.figures(
            &title,
            vec![blend(&title, &Vec::from_iter(clips.into_iter().map(row_of)), schema.scale)],
        );
    }
    Ok(page)
}

/// `None` if it has none, or if they are no longer on their own scale.
fn first_mesh_feature(schema: &Schema) -> Option<usize> {
    let extractor = schema.extractor.as_deref().filter(|_| !schema.preparation.per_person)?;
    if extractor.split('+').next() == Some("mesh") {
        return Some(0);
    }
    schema.names.iter().position(|name| name == "mesh_0")
}
