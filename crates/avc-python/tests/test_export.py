"""ONNX Runtime gives what `avc predict` gives."""

import json

import avc
import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

KINDS = [
    {},
    {"output": "window", "layers": 1, "window": 40},
    {"standardise": True, "clip_outliers": True, "leading_features": 3, "label_range": (-2, 6)},
    {"model": "causal", "steps_per_epoch": 5, "layers": 3},
    {"model": "aggregator", "window": 50},
    {"model": "aggregator", "window": 50, "aggregation": "mean"},
    {"model": "aggregator", "window": 50, "aggregation": "per-frame"},
    "starter",
    "general",
]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_every_kind_agrees_within_a_ten_thousandth(program, clips, kind):
    name = kind if isinstance(kind, str) else "run/model.safetensors"
    if not isinstance(kind, str):
        avc.train(*clips, subjects=range(6), out="run", epochs=3, hidden=12, rate=0.01, **kind)
    program(f"export {name} --out model.onnx")
    onnx.checker.check_model("model.onnx", full_check=True)
    session = onnxruntime.InferenceSession("model.onnx")
    metadata = session.get_modelmeta().custom_metadata_map
    batch = np.random.default_rng(1).normal(0, 2, (2, 230, avc.Model.load(name).width)).astype(np.float32)
    batch[0, :2], batch[0, 60:75, -1], batch[1, 100:150] = np.nan, np.nan, np.nan

    is_causal = metadata["model"] == "causal"
    step = 7 if is_causal else json.loads(metadata["window"])
    state = {"state": np.zeros((3, 2, 12), np.float32)} if is_causal else {}
    pieces = []
    for start in range(0, 230, step):
        arousal, valence, *rest = session.run(None, {"features": batch[:, start : start + step], **state})
        state = dict(zip(state, rest, strict=True))
        pieces.append(np.stack([arousal, valence], axis=-1))
    for rows, found in zip(batch, np.concatenate(pieces, axis=1), strict=True):
        np.save("rows.npy", rows)
        declared = " --features-from mesh" if name == "starter" else ""
        program(f"predict {name} rows.npy --out rows.csv{declared}")
        expected = pd.read_csv("rows.csv")[["arousal", "valence"]]
        assert expected.valence.std() > 0
        np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_metadata_names_what_stays_outside(program, clips):
    avc.train(*clips, subjects=range(6), out="run", epochs=1, per_person=True, fill_gaps=4, fps=25).export(
        "model.onnx"
    )
    metadata = onnxruntime.InferenceSession("model.onnx").get_modelmeta().custom_metadata_map
    assert all(
        step in metadata["outside"] for step in ["gaps of up to 4", "person's own mean", "Resample to 25"]
    )
    assert "windows of 100 frames" in metadata["windows"]
    assert (
        "it is the input"
        in program("export run/model.safetensors --out run/model.safetensors", fails=True)[1]
    )
