"""The package gives what the program gives."""

import _thread
import json
import signal
import subprocess
import threading
from pathlib import Path

import avc
import numpy as np
import pandas as pd
import pytest

QUICK = {"epochs": 2, "hidden": 8}


def test_scores_take_any_layout_and_refuse_what_is_unclear():
    truth, predicted = np.array([3.0, -0.5, 2, 7]), np.array([2.5, 0, 2, 8])
    packed = np.zeros(4, [("flag", "u1"), ("value", "f8")])
    packed["value"] = truth
    for own in [
        truth,
        truth.astype(">f4"),
        list(truth),
        pd.Series(truth),
        np.repeat(truth, 2)[::2],
        packed["value"],
    ]:
        found = avc.scores(own, predicted)
        assert (found.ccc, found.pcc, found.rmse) == pytest.approx((0.976789, 0.984870, 0.612372), abs=1e-6)
    assert avc.scores([1, 1], [2, 3]).pcc is None
    hidden = np.ma.array(truth, mask=[0, 0, 1, 0])
    assert avc.scores(hidden, predicted, skip_nan=True).n == 3
    for own, cause in [
        (hidden, "pair 2 is not finite"),
        (truth[:3], "3 true values"),
        (np.ones((4, 2)), "one axis"),
    ]:
        with pytest.raises(ValueError, match=cause):
            avc.scores(own, predicted)


def test_training_on_a_folder_gives_the_programs_model_file(program):
    program("sample --out .")
    printed, _ = program(
        "train sewa --out theirs --model causal --steps-per-epoch 2 --epochs 2 --seed 3 --json"
    )
    model = avc.train(Path("sewa"), out="ours", model="causal", steps_per_epoch=2, epochs=2, seed=3)
    assert Path("ours/model.safetensors").read_bytes() == Path("theirs/model.safetensors").read_bytes()
    assert model.kind == "causal" and model.summary["test"] == json.loads(printed)["test"]
    with pytest.raises(ValueError, match="`epocs` is no setting"):
        avc.train("sewa", epocs=2)
    with pytest.raises(FileNotFoundError, match="missing"):
        avc.Model.load("missing")


@pytest.mark.parametrize("flags", [{}, {"per_person": True}, {"fill_gaps": 3, "fps": 25}])
def test_a_model_from_arrays_predicts_as_the_program_does(program, clips, flags):
    features, labels = clips
    model = avc.train(features, labels, subjects="aabbcc", out="run", **QUICK, **flags)
    rows = np.asfortranarray(features[0].astype(np.float64))
    rows[40:42] = np.nan
    np.save("rows.npy", rows)
    for keywords, extra in [({}, ""), ({"fps": 10}, "--fps 10"), ({"overlap": True}, "--overlap")]:
        program(f"predict run/model.safetensors rows.npy --out rows.csv {extra}")
        expected = pd.read_csv("rows.csv", dtype={"valence": np.float32})
        np.testing.assert_array_equal(model.predict(rows, **keywords).valence, expected.valence)
    with pytest.raises(ValueError, match="4 features in a frame, but the model takes 5"):
        model.predict(rows[:, :4])


def test_bags_train_the_aggregator_and_warnings_are_pythons(clips):
    features, labels = clips
    bags = [5 + own.mean(0) for own in labels]
    with pytest.raises(ValueError, match="nothing says who is in.*split_by"):
        avc.train(features, bags, label_range=(1, 9), **QUICK)
    with pytest.warns(avc.AvcWarning, match="has no effect"):
        model = avc.train(features, bags, label_range=(1, 9), split_by="subject", delay=1, **QUICK)
    assert model.label_range == (1, 9) and model.predict(features[0]).attention.sum() == pytest.approx(1)
    with pytest.raises(ValueError, match=r"labels\[0\] must have the shape \(130, 2\)"):
        avc.train(features, [own[1:] for own in labels], subjects=range(6))


def test_blends_are_the_programs(program, clips):
    features, labels = clips
    Path("data").mkdir()
    rows = ["id,subject,features,labels"]
    for index, (own_features, own_labels) in enumerate(zip(features, labels, strict=True)):
        np.save(f"data/{index}.npy", own_features)
        pd.DataFrame(own_labels, columns=["arousal", "valence"]).to_csv(f"data/{index}.csv", index=False)
        rows.append(f"{index},{index},{index}.npy,{index}.csv")
    Path("data/manifest.csv").write_text("\n".join(rows))
    program("augment data --all --seed 4 --sources 2 --targets 2 --out blends")
    blends = avc.augment(features, labels, seed=4, sources=2, targets=2)
    manifest = pd.read_csv("blends/manifest.csv")
    assert len(blends) == len(manifest) == 4 and len(blends[1:]) == 3
    for (own_features, own_labels), row in zip(blends, manifest.itertuples(), strict=True):
        np.testing.assert_array_equal(own_features, np.load(f"blends/{row.features}"))
        expected = pd.read_csv(f"blends/{row.labels}", dtype=np.float32)[["arousal", "valence"]]
        np.testing.assert_array_equal(own_labels, expected)
    # The arrays are read in place.
    features[blends.recipes[0][0]][:] = np.nan
    assert np.isnan(blends[0].features).all()


def test_frames_and_videos_give_the_programs_values(program, frames, video):
    printed, _ = program(f"live {video} --model starter --every-frame --json")
    pipeline = avc.Pipeline(avc.Model.load("starter"))
    for frame, line in zip(frames, map(json.loads, printed.splitlines()), strict=True):
        bgr = frame[..., ::-1].copy()
        people = pipeline.push(bgr[..., ::-1], line["time"]).people
        assert [own.valence for own in people] == [np.float32(own["valence"]) for own in line["people"]]
        assert len(people) == 2
    with pytest.raises(ValueError, match="runs backwards"):
        pipeline.push(frames[0], 0)
    with pytest.raises(TypeError, match="uint8"):
        pipeline.push(frames[0] / 255, 9)

    with pytest.warns(avc.AvcWarning, match="other faces"):
        one_face = avc.predict_video("starter", video)
    for columns, flag in [(one_face, ""), (avc.predict_video("starter", video, everyone=True), "--everyone")]:
        program(f"predict starter {video} --out table.csv {flag}")
        table = pd.read_csv("table.csv", keep_default_na=False)
        pd.testing.assert_frame_equal(pd.DataFrame(columns), table, check_dtype=False)


def test_ctrl_c_stops_work_that_would_not_end(program, clips, video):
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    repeating = "-vf scale=160:90,loop=2000:12 -preset ultrafast"
    subprocess.run(f"ffmpeg -v error -i {video} {repeating} long.mp4".split(), check=True)
    endless = {"subjects": range(6), "steps_per_epoch": 10**9}
    for work in [lambda: avc.train(*clips, **endless), lambda: avc.predict_video("starter", "long.mp4")]:
        # The timer's thread runs only if the GIL is released.
        threading.Timer(0.5, _thread.interrupt_main).start()
        with pytest.raises(KeyboardInterrupt):
            work()


def test_the_stubs_are_installed():
    assert {"py.typed", "_native.pyi"} <= {path.name for path in Path(avc.__file__).parent.iterdir()}
