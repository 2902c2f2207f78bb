//! Ridge regression.

use avc_core::ndarray::{Array1, ArrayView1, ArrayView2, Axis};

/// Far more steps of conjugate gradients than these problems take.
const MOST_STEPS: usize = 2000;

/// The weights and the bias that minimise `|rows . weights + bias - targets|² + penalty |weights|²`.
pub fn ridge(
    rows: ArrayView2<'_, f32>,
    targets: ArrayView1<'_, f32>,
    penalty: f64,
) -> (Array1<f32>, f32) {
    let rows = rows.mapv(f64::from);
    let targets = targets.mapv(f64::from);
    let means = rows.sum_axis(Axis(0)) / rows.nrows() as f64;
    let centred = &rows - &means;
    let products = centred.t().dot(&centred);

    let mut weights = Array1::<f64>::zeros(rows.ncols());
    let mut residual = centred.t().dot(&targets);
    let mut direction = residual.clone();
    for _ in 0..MOST_STEPS {
        let error = residual.dot(&residual);
        if error < 1e-14 {
            break;
        }
        let effect = products.dot(&direction) + penalty * &direction;
        let step = error / direction.dot(&effect);
        weights.scaled_add(step, &direction);
        residual.scaled_add(-step, &effect);
        direction = &residual + residual.dot(&residual) / error * &direction;
    }
    let bias = targets.sum() / targets.len() as f64 - means.dot(&weights);
    (weights.mapv(|weight| weight as f32), bias as f32)
}
