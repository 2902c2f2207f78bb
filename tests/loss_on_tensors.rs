//! The closed-form gradient and candle's autograd check each other.

use approx::assert_abs_diff_eq;
use avc_core::SeededRng;
use avc_metrics::candle_core::{Device, Tensor, Var};
use avc_metrics::{Av, CombinedLoss};

#[test]
fn both_gradients_agree() {
    for case in 0..20 {
        let mut stream = SeededRng::new(0, "loss", case);
        let frames = 2 + stream.below(50);
        let mut series = || {
            Av::<()>::default().map(|()| (0..frames).map(|_| stream.normal()).collect::<Vec<_>>())
        };
        let mut truth = series();
        let mut predicted = series();
        match case {
            0 => predicted = truth.clone(),
            1 => predicted.arousal.fill(0.5),
            2 => truth.valence.fill(0.5),
            _ => (truth.valence[1], predicted.valence[1]) = (f64::NAN, f64::NAN),
        }
        let loss = CombinedLoss::shake_shake(0, case).skip_unlabelled();
        let (value, gradient) = loss
            .with_gradient(truth.as_ref().map(Vec::as_slice), predicted.as_ref().map(Vec::as_slice))
            .unwrap();

        let truth = truth.map(|values| Tensor::new(values, &Device::Cpu).unwrap());
        let predicted = predicted.map(|values| Var::new(values, &Device::Cpu).unwrap());
        let tensor =
            loss.on_tensors(truth.as_ref(), predicted.as_ref().map(Var::as_tensor)).unwrap();
        assert_abs_diff_eq!(tensor.to_scalar::<f64>().unwrap(), value, epsilon = 1e-9);
        let automatic = tensor.backward().unwrap();
        for (_, (variable, closed_form)) in predicted.zip(gradient).named() {
            let found = automatic.get(&variable).unwrap().to_vec1::<f64>().unwrap();
            assert_abs_diff_eq!(found[..], closed_form[..], epsilon = 1e-7);
        }
    }
}
