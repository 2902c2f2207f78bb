//! Sizes whose products do not fit a `usize`.

use std::num::NonZeroUsize;

use avc_kernels::{Aggregator, AggregatorShape, Gru, GruShape, Isa, TensorSpec};

const HUGE: [usize; 4] = [usize::MAX / 2 + 1, usize::MAX / 4 + 1, usize::MAX / 3 + 1, usize::MAX];

fn size(value: usize) -> NonZeroUsize {
    NonZeroUsize::new(value).unwrap()
}

#[test]
fn no_short_slice_passes_for_the_weights_of_a_huge_network() {
    for huge in HUGE.map(size) {
        let small = size(2);
        for count in 0..200 {
            let weights = vec![0.0; count];
            for shape in [AggregatorShape::new(huge, small), AggregatorShape::new(small, huge)] {
                assert!(Aggregator::new(Isa::best(), shape, &weights).is_err());
            }
            for shape in [
                GruShape::new(huge, small, small),
                GruShape::new(small, huge, small),
                GruShape::new(small, small, huge),
            ] {
                assert!(Gru::new(Isa::best(), shape, &weights).is_err());
            }
        }
        assert_eq!(GruShape::new(huge, huge, small).tensors()[0].size(), usize::MAX);
    }
}

#[test]
fn a_gru_takes_exactly_the_weights_that_its_tensors_list() {
    for layers in 1..4 {
        let shape = GruShape::new(size(5), size(3), size(layers));
        let count = shape.tensors().iter().map(TensorSpec::size).sum();
        assert!(Gru::new(Isa::best(), shape, &vec![0.0; count]).is_ok());
        assert!(Gru::new(Isa::best(), shape, &vec![0.0; count + 1]).is_err());
    }
}
