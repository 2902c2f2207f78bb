"""Each call's keywords, which are made from the program's flags. docs/commands.md explains them."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from avc._settings import Path, Table


class PredictKeywords(TypedDict, total=False):
    out: Path | None
    summary: Path | None
    events: Table | None
    offset: float | None
    compare: str | None
    with_: Sequence[str] | None
    start: float | None
    end: float | None
    step: float | None
    baseline: str | None
    annotate: Path | None
    hide_faces: bool | None
    report: Path | None
    fps: float | None
    topic: str | None
    pose: Path | None
    neutral: Path | None
    same_person: bool | None
    neutral_seconds: float | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    everyone: bool | None
    people: int | None
    streaming: bool | None
    overlap: bool | None
    features_from: str | None
    extractor: str | None
    weights: Path | None
    crop: Literal["authors", "mesh"] | None
    min_face: int | None
    runtime: Literal["rten", "f32", "int8", "ort"] | None
    input_size: int | None
    input_crop: float | None
    input_mean: Sequence[float] | None
    input_deviation: Sequence[float] | None
    channels_last: bool | None
    threads: int | None
    device: Literal["cpu", "plain", "cuda", "metal"] | None
    overwrite: bool | None
    config: Path | None


class PipelineKeywords(TypedDict, total=False):
    max_angle: float | None
    hold: float | None
    neutral_seconds: float | None
    topic: str | None
    features_from: str | None
    extractor: str | None
    weights: Path | None
    crop: Literal["authors", "mesh"] | None
    min_face: int | None
    runtime: Literal["rten", "f32", "int8", "ort"] | None
    input_size: int | None
    input_crop: float | None
    input_mean: Sequence[float] | None
    input_deviation: Sequence[float] | None
    channels_last: bool | None
    device: Literal["cpu", "plain", "cuda", "metal"] | None
    config: Path | None


class ExtractKeywords(TypedDict, total=False):
    labels: Table | None
    offset: float | None
    fps: float | None
    contact_sheets: bool | None
    topic: str | None
    shard: str | None
    everyone: bool | None
    people: int | None
    label_range: tuple[float, float] | str | None
    trim: bool | None
    max_angle: float | None
    rating: Literal["a", "v", "av"] | None
    keep_excluded: bool | None
    drop_warm_up: bool | None
    hold_labels: bool | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    features_from: str | None
    extractor: str | None
    weights: Path | None
    crop: Literal["authors", "mesh"] | None
    min_face: int | None
    runtime: Literal["rten", "f32", "int8", "ort"] | None
    input_size: int | None
    input_crop: float | None
    input_mean: Sequence[float] | None
    input_deviation: Sequence[float] | None
    channels_last: bool | None
    threads: int | None
    overwrite: bool | None
    config: Path | None


class TrainKeywords(TypedDict, total=False):
    split_by: Literal["subject", "sample", "trial"] | None
    model: Literal["bigru", "aggregator", "causal"] | None
    recipe: Literal["paper", "recommended"] | None
    epochs: int | None
    steps_per_epoch: int | None
    augment: bool | None
    output: Literal["frame", "window"] | None
    aggregation: Literal["attention", "mean", "per-frame"] | None
    window: int | None
    bag_frames: int | None
    hidden: int | None
    layers: int | None
    leading_features: int | None
    batch: int | None
    optimizer: Literal["adam", "adamw"] | None
    rate: float | None
    decay: float | None
    restart_epochs: int | None
    dropout: float | None
    shake_shake: bool | None
    standardise: bool | None
    random_offsets: bool | None
    change_weight: float | None
    averaging: float | None
    train_on_validation: bool | None
    clip_frames: int | None
    selection: Literal["paper", "balanced", "repeat"] | None
    granularity: Literal["video", "frame"] | None
    clustering: Literal["kmeans", "bins"] | None
    clusters: int | None
    target: Literal["similar", "similar-in-cluster", "near", "random"] | None
    blend: Literal["full-weighted", "selective-weighted", "random"] | None
    lengths: Literal["cut", "resample"] | None
    sources: int | None
    targets: int | None
    neighbours: int | None
    blend_weights: tuple[float, float] | str | None
    kept_share: float | None
    features_from: str | None
    features: Path | None
    fps: float | None
    columns: Sequence[str] | None
    delay: float | str | None
    jaw: bool | None
    clip_outliers: bool | None
    fill_gaps: int | None
    per_person: bool | None
    label_range: tuple[float, float] | str | None
    trim: bool | None
    max_angle: float | None
    rating: Literal["a", "v", "av"] | None
    keep_excluded: bool | None
    drop_warm_up: bool | None
    hold_labels: bool | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    seed: int | None
    threads: int | None
    device: Literal["cpu", "plain", "cuda", "metal"] | None
    overwrite: bool | None
    config: Path | None


class EvaluateKeywords(TypedDict, total=False):
    split: str | None
    include_trained: bool | None
    predictions: Path | None
    pooling: Literal["joined", "clip", "subject"] | None
    streaming: bool | None
    overlap: bool | None
    features_from: str | None
    features: Path | None
    fps: float | None
    columns: Sequence[str] | None
    delay: float | str | None
    jaw: bool | None
    clip_outliers: bool | None
    fill_gaps: int | None
    per_person: bool | None
    label_range: tuple[float, float] | str | None
    trim: bool | None
    max_angle: float | None
    rating: Literal["a", "v", "av"] | None
    keep_excluded: bool | None
    drop_warm_up: bool | None
    hold_labels: bool | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    seed: int | None
    threads: int | None
    device: Literal["cpu", "plain", "cuda", "metal"] | None
    overwrite: bool | None
    config: Path | None


class ScoreKeywords(TypedDict, total=False):
    against: Path | None
    trim: bool | None
    label_range: tuple[float, float] | str | None
    dimension: Literal["arousal", "valence"] | None
    find_delay: bool | None
    fps: float | None
    hold_labels: bool | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    pooling: Literal["joined", "clip", "subject"] | None
    seed: int | None
    threads: int | None
    config: Path | None


class InspectKeywords(TypedDict, total=False):
    dimension: Literal["arousal", "valence"] | None
    features_from: str | None
    features: Path | None
    fps: float | None
    columns: Sequence[str] | None
    delay: float | str | None
    jaw: bool | None
    clip_outliers: bool | None
    fill_gaps: int | None
    per_person: bool | None
    label_range: tuple[float, float] | str | None
    trim: bool | None
    max_angle: float | None
    rating: Literal["a", "v", "av"] | None
    keep_excluded: bool | None
    drop_warm_up: bool | None
    hold_labels: bool | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    threads: int | None
    config: Path | None


class RatersKeywords(TypedDict, total=False):
    dimension: Literal["arousal", "valence"] | None
    fps: float | None
    method: Literal["mean", "median", "ewe", "aligned"] | None
    subfolders: Literal["recordings", "raters"] | None
    drop: Sequence[str] | None
    keep_inverted: bool | None
    max_delay: float | None
    report: Path | None
    hold_labels: bool | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    threads: int | None
    overwrite: bool | None
    config: Path | None


class BlendKeywords(TypedDict, total=False):
    clip_frames: int | None
    selection: Literal["paper", "balanced", "repeat"] | None
    granularity: Literal["video", "frame"] | None
    clustering: Literal["kmeans", "bins"] | None
    clusters: int | None
    target: Literal["similar", "similar-in-cluster", "near", "random"] | None
    blend: Literal["full-weighted", "selective-weighted", "random"] | None
    lengths: Literal["cut", "resample"] | None
    sources: int | None
    targets: int | None
    neighbours: int | None
    blend_weights: tuple[float, float] | str | None
    kept_share: float | None
    config: Path | None


class AugmentKeywords(TypedDict, total=False):
    split_by: Literal["subject", "sample", "trial"] | None
    all: bool | None
    clip_frames: int | None
    selection: Literal["paper", "balanced", "repeat"] | None
    granularity: Literal["video", "frame"] | None
    clustering: Literal["kmeans", "bins"] | None
    clusters: int | None
    target: Literal["similar", "similar-in-cluster", "near", "random"] | None
    blend: Literal["full-weighted", "selective-weighted", "random"] | None
    lengths: Literal["cut", "resample"] | None
    sources: int | None
    targets: int | None
    neighbours: int | None
    blend_weights: tuple[float, float] | str | None
    kept_share: float | None
    features_from: str | None
    features: Path | None
    fps: float | None
    columns: Sequence[str] | None
    delay: float | str | None
    jaw: bool | None
    clip_outliers: bool | None
    fill_gaps: int | None
    per_person: bool | None
    label_range: tuple[float, float] | str | None
    trim: bool | None
    max_angle: float | None
    rating: Literal["a", "v", "av"] | None
    keep_excluded: bool | None
    drop_warm_up: bool | None
    hold_labels: bool | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    seed: int | None
    threads: int | None
    overwrite: bool | None
    config: Path | None


class StudyKeywords(TypedDict, total=False):
    folds: int | None
    shard: str | None
    seeds: int | None
    baseline: Literal["paper", "recommended"] | None
    include_test: bool | None
    split_by: Literal["trial", "sample", "subject"] | None
    paper_fold: bool | None
    init: Path | None
    finetune_epochs: int | None
    finetune_rate: float | None
    model: Literal["bigru", "aggregator", "causal"] | None
    recipe: Literal["paper", "recommended"] | None
    epochs: int | None
    steps_per_epoch: int | None
    augment: bool | None
    output: Literal["frame", "window"] | None
    aggregation: Literal["attention", "mean", "per-frame"] | None
    window: int | None
    bag_frames: int | None
    hidden: int | None
    layers: int | None
    leading_features: int | None
    batch: int | None
    optimizer: Literal["adam", "adamw"] | None
    rate: float | None
    decay: float | None
    restart_epochs: int | None
    dropout: float | None
    shake_shake: bool | None
    standardise: bool | None
    random_offsets: bool | None
    change_weight: float | None
    averaging: float | None
    train_on_validation: bool | None
    clip_frames: int | None
    selection: Literal["paper", "balanced", "repeat"] | None
    granularity: Literal["video", "frame"] | None
    clustering: Literal["kmeans", "bins"] | None
    clusters: int | None
    target: Literal["similar", "similar-in-cluster", "near", "random"] | None
    blend: Literal["full-weighted", "selective-weighted", "random"] | None
    lengths: Literal["cut", "resample"] | None
    sources: int | None
    targets: int | None
    neighbours: int | None
    blend_weights: tuple[float, float] | str | None
    kept_share: float | None
    features_from: str | None
    features: Path | None
    fps: float | None
    columns: Sequence[str] | None
    delay: float | str | None
    jaw: bool | None
    clip_outliers: bool | None
    fill_gaps: int | None
    per_person: bool | None
    label_range: tuple[float, float] | str | None
    trim: bool | None
    max_angle: float | None
    rating: Literal["a", "v", "av"] | None
    keep_excluded: bool | None
    drop_warm_up: bool | None
    hold_labels: bool | None
    role: Mapping[str, str] | str | None
    roles: Mapping[str, str] | str | None
    seed: int | None
    threads: int | None
    device: Literal["cpu", "plain", "cuda", "metal"] | None
    overwrite: bool | None
    config: Path | None
