"""The program's commands as calls, with DataFrames for tables."""

import inspect
import json
import shutil
import subprocess
from pathlib import Path

import avc
import numpy as np
import pandas as pd
import pytest


def test_predict_gives_the_programs_tables_and_a_figure(program, video):
    Path("videos").mkdir()
    for name in ["a", "b"]:
        shutil.copy(video, f"videos/{name}.mkv")
    rows = [
        (file, side, f"0{number}", start, start + 0.6, event)
        for number, (file, side) in enumerate([("a", "left"), ("a", "right"), ("b", "left"), ("b", "right")])
        for start, event in [(0, "rest"), (0.6, "=talk")]
    ]
    events = pd.DataFrame(rows, columns=["file", "person", "subject", "start", "end", "event"])
    found = avc.predict("starter", "videos", everyone=True, events=events, compare="event", with_=["pose"])
    assert set(Path().iterdir()) == {Path("videos"), Path(video.name)}

    events.to_csv("events.csv", index=False)
    printed, _ = program(
        "predict starter videos --everyone --events events.csv --compare event --out tables --json"
    )
    assert found["comparisons"] == json.loads(printed)["comparisons"]
    assert list(found.frames.query("file == 'b.mkv'").valence) == list(pd.read_csv("tables/b.csv").valence)
    assert list(found.frames.subject[:2]) == ["00", "01"] and "yaw" in found.frames
    assert list(found.summary.event[:2]) == ["rest", "=talk"] and list(found.comparisons.subjects) == [4, 4]
    assert len(found.plot().axes[0].lines) == 4 and "paired" in found._repr_html_()

    alone = avc.predict("starter", video, everyone=True)
    assert len(alone.plot().axes[0].lines) == 2 and alone.comparisons.empty


def test_videos_and_a_table_of_labels_become_a_dataset(program, video):
    labels = pd.DataFrame(
        {"file": ["pair"], "subject": ["p"], "person": ["left"], "arousal": [0.1], "valence": [0.2]}
    )
    assert avc.extract(video, "data", labels=labels, everyone=True, extractor="mesh")["samples"] == 1
    assert avc.inspect("data")["bags"] == 1 and "valence" in repr(avc.inspect(labels))


@pytest.mark.filterwarnings("ignore::avc.AvcWarning")
def test_evaluation_studies_and_raters_give_the_programs_results(program):
    avc.sample(".")
    model = avc.train("sewa", epochs=1, hidden=8, out="run")
    printed, _ = program("evaluate run/model.safetensors sewa --json")
    assert avc.evaluate(model, "sewa")["valence"] == json.loads(printed)["valence"]
    printed, _ = program("study folds sewa --folds 2 --seeds 1 --epochs 1 --hidden 8 --out theirs --json")
    assert avc.study("folds", "sewa", "ours", folds=2, seeds=1, epochs=1, hidden=8, threads=1) == json.loads(
        printed
    )
    assert avc.report("ours", "theirs").exists()
    avc.write_blends("sewa", preview="blends.html")
    assert "<svg" in Path("blends.html").read_text()

    signal = np.sin(np.arange(50) / 5) / 2
    ratings = pd.DataFrame({"time": np.arange(50) / 10, "ann": signal, "bo": signal + 0.1}).set_index("time")
    for _ in range(2):
        fused = avc.raters(ratings, "fused.csv", dimension="valence")
    np.testing.assert_allclose(fused.labels.valence, signal + 0.05, atol=1e-6)
    with pytest.raises(ValueError, match="another input's results"):
        avc.raters(ratings / 2, "fused.csv", dimension="valence")
    assert avc.score(fused.labels, fused.labels)["valence"]["ccc"] == pytest.approx(1)


def test_keywords_are_in_the_signature_and_mypy_checks_them(program):
    assert {"everyone", "compare", "with_"} <= set(inspect.signature(avc.predict).parameters)
    calls = [
        "avc.predict('a', everyone=True)",
        "avc.predict('a', evryone=True)",
        "avc.train('a', epochs='3')",
    ]
    Path("use.py").write_text("\n".join(["import avc", *calls]))
    said = subprocess.run(
        ["mypy", "--follow-imports=silent", "use.py"], capture_output=True, text=True
    ).stdout
    assert "use.py:2" not in said and "use.py:3" in said and "use.py:4" in said
