use crate::settings::settings;
use avc_augment::{Av, ClipView};
use avc_core::ndarray::{Array2, ArrayView1, ArrayView2};
use avc_experiments::BlendSettings;
use avc_jobs::message;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::calls::{exception, warn};

// The columns of a label array.
const AROUSAL: usize = 0;
const VALENCE: usize = 1;

/// A clip's features and its labels.
type Arrays<'py> = (Bound<'py, PyArray2<f32>>, Bound<'py, PyArray2<f32>>);

/// The recipes of the blends. It reads the caller's arrays each time.
#[pyclass(module = "avc._native", frozen)]
pub struct Plan {
    plan: avc_augment::Plan,
    clips: Vec<[Py<PyArray2<f32>>; 2]>,
}

#[pymethods]
impl Plan {
    #[new]
    fn new(py: Python<'_>, clips: Vec<Arrays<'_>>, seed: u64, keywords: &str) -> PyResult<Self> {
        let blending: BlendSettings = settings(py, keywords)?;
        if blending.clip_frames.is_some() {
            return Err(exception("`clip_frames` is for datasets; cut the arrays by slicing"));
        }
        let augmenter =
            blending.builder().map_err(exception)?.seed(seed).build().map_err(exception)?;
        let clips: Vec<_> = clips
            .into_iter()
            .map(|(features, labels)| [features.unbind(), labels.unbind()])
            .collect();
        let borrowed: Vec<_> = clips.iter().map(|clip| borrow(py, clip)).collect();
        let views = borrowed.iter().map(view).collect::<PyResult<Vec<_>>>()?;
        let plan = py.detach(|| augmenter.plan(&views)).map_err(exception)?;
        if plan.shortfall() > 0 {
            let made = plan.recipes().len();
            let asked = made + plan.shortfall();
            let warning =
                message!("these clips give only {made} of the {asked} blends that were asked for");
            warn(py, &warning)?;
        }
        Ok(Self { plan, clips })
    }

    /// Each blend's source, its target unless that is single frames, and the source's weight.
    fn recipes(&self) -> Vec<(usize, Option<usize>, f32)> {
        let recipes = self.plan.recipes().iter();
        recipes.map(|recipe| (recipe.source(), recipe.target(), recipe.weight())).collect()
    }

    fn render<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Arrays<'py>> {
        let parents = match self.plan.recipes().get(index) {
            Some(recipe) => self.plan.parents(recipe),
            None => Vec::new(),
        };
        let borrowed: Vec<_> =
            parents.iter().map(|&parent| borrow(py, &self.clips[parent])).collect();
        // Only the parents are read, so the others need not be borrowed.
        let no_labels = ArrayView1::from(&[]);
        let no_features = ArrayView2::from_shape((0, 1), &[]).map_err(exception)?;
        let unused = ClipView::new(no_features, Av { arousal: no_labels, valence: no_labels })
            .map_err(exception)?;
        let mut views = vec![unused; self.clips.len()];
        for (&parent, arrays) in parents.iter().zip(&borrowed) {
            views[parent] = view(arrays)?;
        }
        let blend = py.detach(|| self.plan.render(index, &views)).map_err(exception)?;
        let mut labels = Array2::zeros((blend.features.nrows(), 2));
        labels.column_mut(AROUSAL).assign(&ArrayView1::from(&blend.labels.arousal));
        labels.column_mut(VALENCE).assign(&ArrayView1::from(&blend.labels.valence));
        Ok((blend.features.into_pyarray(py), labels.into_pyarray(py)))
    }
}

fn borrow<'py>(py: Python<'py>, clip: &[Py<PyArray2<f32>>; 2]) -> [PyReadonlyArray2<'py, f32>; 2] {
    clip.each_ref().map(|array| array.bind(py).readonly())
}

fn view<'a>([features, labels]: &'a [PyReadonlyArray2<'_, f32>; 2]) -> PyResult<ClipView<'a>> {
    let labels = labels.as_array();
    if labels.ncols() != 2 {
        return Err(exception("labels have the two columns arousal and valence"));
    }
    let column = |place| labels.index_axis_move(avc_core::ndarray::Axis(1), place);
    let labels = Av { arousal: column(AROUSAL), valence: column(VALENCE) };
    ClipView::new(features.as_array(), labels).map_err(exception)
}
