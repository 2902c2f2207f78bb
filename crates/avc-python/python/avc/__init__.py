"""Arousal and valence from faces, on a CPU.

Keywords are the flags of the avc program, with underscores. Where both dimensions share an array, arousal
is the first column and valence the second.
"""

from importlib.metadata import version

from avc._augment import Blend, Blends, augment
from avc._jobs import evaluate, extract, inspect, predict, raters, report, sample, score, study, write_blends
from avc._model import Model, Prediction
from avc._native import AvcWarning, Person, Reading, Scores, scores
from avc._results import Fused, Predictions, Result
from avc._train import train
from avc._video import Pipeline, predict_video, setup

__version__ = version("avc-affect")
__all__ = [
    "AvcWarning",
    "Blend",
    "Blends",
    "Fused",
    "Model",
    "Person",
    "Pipeline",
    "Prediction",
    "Predictions",
    "Reading",
    "Result",
    "Scores",
    "augment",
    "evaluate",
    "extract",
    "inspect",
    "predict",
    "predict_video",
    "raters",
    "report",
    "sample",
    "score",
    "scores",
    "setup",
    "study",
    "train",
    "write_blends",
]
