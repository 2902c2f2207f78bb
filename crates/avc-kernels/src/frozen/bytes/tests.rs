use std::io;

use super::products::{Multiplier, Tile};
use super::rotation::Rotation;
use super::*;
use crate::frozen::tensor::Tensor;
use crate::frozen::{Network, Operation, Plan, Shape, Value, Window};
use crate::simd::Isa;

fn irregular(count: usize, rate: f32) -> Vec<f32> {
    Vec::from_iter((0..count).map(|index| (rate * (index * index % 9973) as f32).sin()))
}

fn assert_near_floats(input: &[f32], weights: &[f32], terms: usize, tolerance: f64) {
    let bias: Vec<f32> = (0..weights.len() / terms).map(|output| output as f32).collect();
    let mut plan = Plan::new(Shape::Rows { rows: input.len() / terms, channels: terms });
    let layer = Operation::Bytes {
        window: Window::PIXEL,
        weights: ByteWeights::new(weights, &bias).unwrap(),
    };
    let result = plan.add(layer, &[Value::INPUT]).unwrap();
    let file = tempfile::tempfile().unwrap();
    plan.write_to(&mut io::BufWriter::new(&file)).unwrap();
    let stored = MappedFile::of(&file).unwrap();
    let dot = |a: &[f32], b: &[f32]| -> f64 {
        a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
    };
    for isa in Isa::available() {
        let network = Network::new(isa, Plan::read_from(&stored).unwrap().0, &[result]);
        assert!(network.run(&vec![f32::NAN; input.len()]).unwrap()[0][0].is_nan());
        let found = network.run(input).unwrap().remove(0);
        for (row, found) in input.chunks(terms).zip(found.chunks(bias.len())) {
            for ((own, &bias), &found) in weights.chunks(terms).zip(&bias).zip(found) {
                let exact = dot(row, own) + f64::from(bias);
                let bound = tolerance * (dot(row, row) * dot(own, own)).sqrt() + 1e-5;
                assert!((f64::from(found) - exact).abs() <= bound, "{isa:?}: {found} for {exact}");
            }
        }
    }
}

#[test]
fn products_are_near_those_of_floats_in_every_shape() {
    for (rows, terms, outputs) in [(1, 256, 1), (7, 768, 35), (26, 3072, 112), (6, 1152, 64)] {
        assert_near_floats(
            &irregular(rows * terms, 0.73),
            &irregular(outputs * terms, 1.91),
            terms,
            4e-3,
        );
    }
    assert!(ByteWeights::new(&[1.0; 257], &[0.0]).is_none());
}

#[test]
fn parallel_rows_spikes_and_zeros_do_not_overflow() {
    let mut spike = vec![0.0; 768];
    spike[5] = -1e6;
    let rows =
        [vec![1.0; 768], vec![-3.0; 768], spike, vec![0.0; 768], irregular(768, 0.3)].concat();
    assert_near_floats(&rows, &rows, 768, 2e-2);
}

#[test]
fn every_instruction_set_gives_the_same_sums() {
    let values = irregular(PANEL * 768, 0.41);
    let weights = ByteWeights::new(&values, &[0.0; PANEL]).unwrap();
    let mut rounded = ByteRows::default();
    let input = Tensor::new(&values, Shape::Rows { rows: ROWS, channels: 768 }, 768);
    rounded.fill(Isa::best(), input, &Rotation::of_row(&[0.0; 768], &[1.0; 768]));
    let tile = Tile {
        inputs: &rounded.units,
        scales: &rounded.scales[0],
        weights: weights.units.as_slice(),
        ahead: std::ptr::null(),
    };
    let first_strip = |multiplier: Multiplier| multiplier.multiply::<1>(tile)[0];
    let all = Vec::from_iter(Multiplier::available(Isa::best()).map(first_strip));
    assert!(all.iter().all(|sums| *sums == all[0] && sums[0][0] > 0), "{all:?}");
}

#[test]
fn a_balance_leaves_the_product_as_it_is_and_saves_the_range_that_a_mean_would_take() {
    const TERMS: usize = 400;
    let sizes = Vec::from_iter((0..TERMS).map(|term| if term % 50 == 0 { 100.0 } else { 1.0 }));
    let spread = irregular(TERMS, 0.73).into_iter().zip(&sizes);
    let input = Vec::from_iter(spread.map(|(value, size)| 1000.0 + value * size));
    let weights = Vec::from_iter(
        irregular(TERMS, 1.91).iter().zip(&sizes).map(|(weight, size)| weight / size),
    );
    let exact: f64 = input.iter().zip(&weights).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
    let error_of = |packed: Option<ByteWeights>| {
        let mut plan = Plan::new(Shape::Rows { rows: 1, channels: TERMS });
        let layer = Operation::Bytes { window: Window::PIXEL, weights: packed.unwrap() };
        let result = plan.add(layer, &[Value::INPUT]).unwrap();
        let found = Network::new(Isa::best(), plan, &[result]).run(&input).unwrap();
        (f64::from(found[0][0]) - exact).abs()
    };
    let gains = sizes.iter().map(|size| size.recip()).collect();
    let balance = Balance { means: vec![1000.0; TERMS], gains };
    assert!(error_of(ByteWeights::balanced(&weights, &[0.0], balance)) < 0.5);
    assert!(error_of(ByteWeights::new(&weights, &[0.0])) > 5.0);
}
