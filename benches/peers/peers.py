"""Times what a user would pick instead of this project, on the papers' workloads.

Each line is the median of repeated runs after a warm-up, in milliseconds. compare.py runs it
next to `cargo bench`.
"""

import argparse
import functools
import io
import json
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import networks
import numpy as np
import siglip
import torch

Case = tuple[str, Callable[[], object]]


class BiGru(torch.nn.Module):
    """Two bidirectional layers of 128 over 50 coefficients, one label pair per frame."""

    def __init__(self) -> None:
        super().__init__()
        self.gru = torch.nn.GRU(50, 128, 2, batch_first=True, dropout=0.5, bidirectional=True)
        self.head = torch.nn.Linear(256, 2)

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        return self.head(self.gru(frames)[0])


class CausalGru(torch.nn.Module):
    """Two one-way layers of 64 over 50 coefficients, with the state given and returned."""

    def __init__(self) -> None:
        super().__init__()
        self.gru = torch.nn.GRU(50, 64, 2, batch_first=True)
        self.head = torch.nn.Linear(64, 2)

    def forward(self, frames: torch.Tensor, state: torch.Tensor | None = None) -> tuple[torch.Tensor, ...]:
        states, state = self.gru(frames, state)
        return self.head(states), state


class Aggregator(torch.nn.Module):
    """Attention pooling of 256-d frame embeddings through a 128-d projection."""

    def __init__(self) -> None:
        super().__init__()
        self.project = torch.nn.Linear(256, 128)
        self.key = torch.nn.Linear(128, 128)
        self.score = torch.nn.Linear(128, 1, bias=False)
        self.value = torch.nn.Linear(128, 128)
        self.head = torch.nn.Linear(128, 2)

    def forward(self, bags: torch.Tensor) -> torch.Tensor:
        s = torch.tanh(self.key(self.project(bags)))
        attention = torch.softmax(self.score(s), dim=1)
        pooled = (attention * torch.nn.functional.gelu(self.value(s))).sum(1)
        return torch.sigmoid(self.head(pooled))


def combined_loss(predicted: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    p, t = predicted.reshape(-1, 2), truth.reshape(-1, 2)
    covariance = ((p - p.mean(0)) * (t - t.mean(0))).mean(0)
    var_p, var_t = p.var(0, correction=0), t.var(0, correction=0)
    pcc = covariance / (var_p * var_t).sqrt()
    ccc = 2 * covariance / (var_p + var_t + (p.mean(0) - t.mean(0)) ** 2)
    return (((p - t) ** 2).mean(0).sqrt().sum() + (1 - pcc.mean()) + (1 - ccc.mean())) / 3


def train_step(
    model: torch.nn.Module, optimizer: torch.optim.Optimizer, x: torch.Tensor, y: torch.Tensor
) -> Callable[[], None]:
    def step() -> None:
        optimizer.zero_grad()
        combined_loss(model(x), y).backward()
        optimizer.step()

    return step


def onnx_session(model: torch.nn.Module, inputs: dict[str, torch.Tensor]) -> Any:
    import onnxruntime as ort

    graph = io.BytesIO()
    torch.onnx.export(model, tuple(inputs.values()), graph, input_names=list(inputs), dynamo=False)
    options = ort.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    return ort.InferenceSession(graph.getvalue(), options)


def gru_inference(batch: int) -> Iterator[Case]:
    model, x = BiGru().eval(), torch.randn(batch, 100, 50)
    yield "pytorch", torch.inference_mode()(lambda: model(x))
    session = onnx_session(model, {"x": x})
    yield "onnxruntime", lambda: session.run(None, {"x": x.numpy()})


def gru_step() -> Iterator[Case]:
    model, x, state = CausalGru().eval(), torch.randn(1, 1, 50), torch.zeros(2, 1, 64)
    yield "pytorch", torch.inference_mode()(lambda: model(x, state))
    session = onnx_session(model, {"x": x, "state": state})
    inputs = {"x": x.numpy(), "state": state.numpy()}

    def step() -> None:
        inputs["state"] = session.run(None, inputs)[1]

    yield "onnxruntime", step


def causal_training() -> Iterator[Case]:
    """With the loss on changes within runs of frames. Ours also averages the weights."""
    model, x, y = CausalGru(), torch.randn(4, 300, 50), torch.rand(4, 300, 2)
    optimizer = torch.optim.Adam(model.parameters(), 3e-3, weight_decay=1e-5, fused=True)

    def step() -> None:
        optimizer.zero_grad()
        predicted = model(x)[0]
        runs = (predicted - y).reshape(-1, 20, 2)
        change = ((runs - runs.mean(1, keepdim=True)) ** 2).mean((0, 1)).sqrt().mean()
        (combined_loss(predicted, y) + 20 * change).backward()
        optimizer.step()

    yield "pytorch", step


def gru_training() -> Iterator[Case]:
    model = BiGru()
    optimizer = torch.optim.Adam(model.parameters(), 1e-3, weight_decay=1e-4, fused=True)
    yield "pytorch", train_step(model, optimizer, torch.randn(4, 100, 50), torch.rand(4, 100, 2))


def aggregator_training() -> Iterator[Case]:
    model = Aggregator()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3, fused=True)
    yield "pytorch", train_step(model, optimizer, torch.randn(8, 200, 256), torch.rand(8, 2))


def frozen(model: torch.nn.Module, side: int) -> Iterator[Case]:
    # The exporter shares equal tensors, which untrained norms and biases are.
    for values in model.state_dict().values():
        if values.dim() == 1:
            values += 0.01 * torch.rand_like(values)
    image = torch.rand(1, 3, side, side)
    session = onnx_session(model.eval(), {"image": image})
    yield "onnxruntime", lambda: session.run(None, {"image": image.numpy()})


def general() -> Iterator[Case]:
    """SigLIP on one grey crop, in floats and with ONNX Runtime's dynamic 8-bit quantisation."""
    import onnxruntime as ort

    options = ort.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    image = np.random.default_rng(0).uniform(-1, 1, (1, 1, 160, 160)).astype("f4")
    for peer, file in zip(["onnxruntime", "onnxruntime int8"], siglip.files(), strict=True):
        yield peer, functools.partial(ort.InferenceSession(file, options).run, None, {"image": image})


def metrics(pairs: int) -> Iterator[Case]:
    """CCC alone: the project must give CCC, PCC and RMSE together in less time."""
    import audmetric
    from torchmetrics.functional import concordance_corrcoef

    truth = np.random.default_rng(0).random(pairs, dtype=np.float32)
    predicted = truth + np.random.default_rng(1).random(pairs, dtype=np.float32)

    def with_numpy() -> float:
        dt, dp = truth - truth.mean(), predicted - predicted.mean()
        bias = pairs * (truth.mean() - predicted.mean()) ** 2
        return 2 * (dt @ dp) / (dt @ dt + dp @ dp + bias)

    yield "numpy", with_numpy
    yield "audmetric", lambda: audmetric.concordance_cc(truth, predicted)
    yield "torchmetrics", lambda: concordance_corrcoef(torch.from_numpy(predicted), torch.from_numpy(truth))


def augmentation(videos: int, keep: bool) -> Iterator[Case]:
    """KMeans (K = 16) sources, the 6 most similar targets of each, full weighted blending."""
    from sklearn.cluster import KMeans

    rng = np.random.default_rng(0)
    lengths = rng.integers(500, 1500, videos)
    features = [rng.standard_normal((n, 50), dtype=np.float32) for n in lengths]
    labels = [(rng.normal(0, 0.3, 2) + rng.normal(0, 0.05, (n, 2))).astype("f4") for n in lengths]

    def augment() -> list[list[np.ndarray]]:
        cluster = KMeans(16, n_init=10, random_state=0).fit_predict([y.mean(0) for y in labels])
        sources = np.argsort(np.bincount(cluster)[cluster], kind="stable")[: videos * 100 // 430]
        moments = np.stack([np.r_[x.mean(0), x.var(0)] for x in features])
        blends = []
        for s in sources:
            for t in np.argsort(((moments - moments[s]) ** 2).sum(1))[1:7]:
                n, w = min(lengths[s], lengths[t]), np.float32(rng.uniform(0.25, 0.75))
                blend = [w * v[s][:n] + (1 - w) * v[t][:n] for v in (features, labels)]
                if keep:
                    blends.append(blend)
        return blends

    yield "numpy+sklearn", augment


WORKLOADS: dict[str, Callable[[], Iterator[Case]]] = {
    "gru-infer-1": lambda: gru_inference(1),
    "gru-infer-64": lambda: gru_inference(64),
    "gru-train-4": gru_training,
    "gru-step": gru_step,
    "causal-train": causal_training,
    "aggregator-train-8": aggregator_training,
    "emoca-1": lambda: frozen(networks.Emoca(), 224),
    "emoca-1-int8": lambda: frozen(networks.Emoca(), 224),
    "general-1": general,
    "emonet-1": lambda: frozen(networks.EmoNet(), 256),
    "dinov2-1": lambda: frozen(networks.Dinov2(), 112),
    "metrics-400": lambda: metrics(400),
    "metrics-1m": lambda: metrics(1_000_000),
    "augment-430": lambda: augmentation(430, keep=True),
    "augment-430-new-memory": lambda: augmentation(430, keep=True),
    "augment-430-on-demand": lambda: augmentation(430, keep=False),
}


def median_ms(run: Callable[[], object], seconds: float = 1.5) -> float:
    for _ in range(3):
        run()
    samples: list[float] = []
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline or len(samples) < 5:
        start = time.perf_counter()
        run()
        samples.append(time.perf_counter() - start)
    return 1e3 * statistics.median(samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--json", action="store_true", help="one JSON object a line")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"unknown workload {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore")
    torch.set_num_threads(args.threads)
    import sklearn.cluster  # noqa: F401  (loads its thread pool, so that the limit reaches it)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(args.threads):
        for workload in args.workloads or WORKLOADS:
            for peer, run in WORKLOADS[workload]():
                ms = median_ms(run)
                row = {"workload": workload, "peer": peer, "threads": args.threads, "ms": ms}
                print(json.dumps(row) if args.json else f"{workload:24}{peer:16}{ms:10.4f} ms", flush=True)


if __name__ == "__main__":
    main()
