use std::process::Command;

use avc_features::Schema;
use avc_vision::{
    EmoNet, Emoca, Extractor, ExtractorChoice, ExtractorKind, OnnxExtractor, OnnxSettings, Runtime,
};

use crate::{assert_refused, fixture, largest_gap, runtimes, shared};

#[test]
#[ignore = "needs PyTorch and ../shared"]
fn emonet_and_emoca_match_pytorch_from_their_authors_layouts() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    assert!(
        Command::new("python")
            .args([fixture("make_checkpoints.py"), shared("networks"), path("")])
            .status()
            .unwrap()
            .success()
    );
    let expected = |network: &str, key: &str| {
        let reference: serde_json::Value = serde_json::from_slice(
            &std::fs::read(shared(&format!("networks/{network}.json"))).unwrap(),
        )
        .unwrap();
        serde_json::from_value::<Vec<f32>>(reference[key].clone()).unwrap()
    };
    let [small, large] = ["input-224.npy", "input-256.npy"]
        .map(|name| Vec::from_iter(avc_features::read_npy(&path(name)).unwrap()));
    for runtime in runtimes() {
        let emonets = ["emonet.pth", "emonet-legacy.pth"]
            .map(|name| EmoNet::load(&path(name), runtime).unwrap());
        for emonet in emonets {
            // Models and datasets record these names, so they must never change.
            assert_eq!(emonet.name(), "emonet:70f42cccdb2a:68");
            let features = emonet.features(&large).unwrap();
            let estimate = features.estimate.unwrap();
            let output = expected("emonet", "output");
            assert!(largest_gap(&features.values, &expected("emonet", "embedding")) < 1e-3);
            assert!(
                largest_gap(&[estimate.valence, estimate.arousal], &output[output.len() - 2..])
                    < 1e-3
            );
        }
        for (file, name) in
            [("EMOCA", "emoca:01813a50e2f8"), ("deca_model.tar", "deca:4c525e9db3b9")]
        {
            let emoca = Emoca::load(&path(file), runtime).unwrap();
            assert_eq!(emoca.name(), format!("{name}:68"));
            assert!(
                largest_gap(
                    &emoca.features(&small).unwrap().values,
                    &expected("emoca", "output")[..50]
                ) < 1e-3
            );
        }
    }
    let in_floats = &expected("emoca", "output")[..50];
    let in_bytes = Emoca::load(&path("EMOCA"), Runtime::Int8).unwrap().features(&small).unwrap();
    let largest = largest_gap(in_floats, &[0.0; 50]);
    assert!(largest_gap(&in_bytes.values, in_floats) < 0.05 * largest);

    let mut choice = ExtractorChoice::default();
    choice.weights = Some(path("EMOCA"));
    let load = |recorded| choice.load(&[ExtractorKind::Emoca], recorded).unwrap();
    let with_mesh_crop = "emoca:01813a50e2f8";
    assert_eq!(load(None).name(), format!("{with_mesh_crop}:68"));
    // A model keeps its crop, and its checkpoint beside one that would be preferred.
    std::fs::copy(path("deca_model.tar"), path("EMOCA/detail/checkpoints/loss=1.ckpt")).unwrap();
    let mut model = Schema::new(50);
    model.extractor = Some(with_mesh_crop.into());
    load(Some(with_mesh_crop)).check_suits(&model).unwrap();
    assert_refused(load(None).check_suits(&model), "from the extractor `deca:");

    assert_refused(Emoca::load(&path("emonet.pth"), Runtime::Rten), "no checkpoint of EMOCA");
    assert_refused(EmoNet::load(&path("deca_model.tar"), Runtime::Rten), "EmoNet");
    assert_refused(EmoNet::load(&path("no-bias.pth"), Runtime::Rten), "no tensor `bl0.bias`");
    assert_refused(
        EmoNet::load(&path("negative-variance.pth"), Runtime::Rten),
        "`bn1.running_var` has a negative variance",
    );
}

#[test]
fn a_wrong_checkpoint_is_refused_by_name() {
    for name in ["zipped.pth", "legacy.pth", "mean-colour.onnx", "missing.pth"] {
        assert_refused(Emoca::load(&fixture(name), Runtime::Rten), name);
        assert_refused(EmoNet::load(&fixture(name), Runtime::Rten), name);
    }
    assert_refused(
        OnnxExtractor::load(&fixture("zipped.pth"), OnnxSettings::default(), Runtime::Rten),
        "not a usable ONNX file",
    );
}

#[test]
fn an_onnx_network_gets_its_own_size_and_normalisation() {
    let load = |settings: &OnnxSettings| {
        OnnxExtractor::load(&fixture("mean-colour.onnx"), settings.clone(), Runtime::Rten)
    };
    let mut settings = OnnxSettings::default();
    assert_refused(load(&settings), "it does not take an image of 224 pixels");
    settings.size = 32;
    let usual = load(&settings).unwrap();
    settings.mean = [0.5, 0.25, 0.0];
    settings.deviation = [0.5, 0.5, 2.0];
    let own = load(&settings).unwrap();
    let planes = [1.0, 0.5, 0.5].map(|colour| [colour; 32 * 32]);
    assert_eq!(own.features(planes.as_flattened()).unwrap().values, [1.0, 0.5, 0.25]);
    assert_ne!(own.name(), usual.name());
}
