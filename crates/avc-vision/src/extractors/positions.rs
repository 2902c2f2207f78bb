//! A vision transformer's position embeddings, for a picture of another size than it learned from.

/// Position embeddings of `side` x `side` patches on `grid` x `grid`, by PyTorch's bicubic interpolation.
pub(super) fn resized(embeddings: &[f32], side: usize, grid: usize) -> Vec<f32> {
    let width = embeddings.len() / (side * side);
    let mut resized = vec![0.0; grid * grid * width];
    for (patch, sums) in resized.chunks_mut(width).enumerate() {
        for (row, row_weight) in taps(patch / grid, side, grid) {
            for (column, column_weight) in taps(patch % grid, side, grid) {
                let embedding = &embeddings[(row * side + column) * width..];
                for (sum, value) in sums.iter_mut().zip(embedding) {
                    *sum += row_weight * column_weight * value;
                }
            }
        }
    }
    resized
}

/// The four places along a `side` that one place of the `grid` is made of, and their weights.
fn taps(place: usize, side: usize, grid: usize) -> [(usize, f32); 4] {
    const A: f32 = -0.75;
    let centre = (place as f32 + 0.5) * side as f32 / grid as f32 - 0.5;
    [-1.0, 0.0, 1.0, 2.0].map(|offset| {
        let tap = centre.floor() + offset;
        let distance = (tap - centre).abs();
        let weight = if distance <= 1.0 {
            ((A + 2.0) * distance - (A + 3.0)) * distance * distance + 1.0
        } else {
            A * (((distance - 5.0) * distance + 8.0) * distance - 4.0)
        };
        (tap.clamp(0.0, (side - 1) as f32) as usize, weight)
    })
}
