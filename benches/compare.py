"""Runs each criterion benchmark and its peers in turn, and prints the ratios.

pip install -r benches/peers/requirements.txt
python benches/compare.py [WORKLOAD ...] [--threads N] [--rounds N] [--video FILE --mediapipe PYTHON]
python benches/compare.py --jobs VIDEO ... --mediapipe PYTHON
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
BENCH = ["cargo", "bench", "-p", "avc", "--features", "live", "--bench", "workloads", "--"]


def output(command: list[str]) -> list[str]:
    return subprocess.check_output(command, cwd=HERE.parent, text=True).splitlines()


def ours_ms(workload: str) -> float:
    output([*BENCH, "--exact", workload, "--warm-up-time", "1", "--measurement-time", "3"])
    target = json.loads(output(["cargo", "metadata", "--no-deps", "--format-version", "1"])[0])
    estimates = Path(target["target_directory"], "criterion", workload, "new/estimates.json")
    return float(json.loads(estimates.read_text())["median"]["point_estimate"]) / 1e6


def peers_command(workload: str, args: argparse.Namespace) -> list[str]:
    if workload == "live-1":
        return [args.mediapipe, str(HERE / "peers/faces.py"), str(args.video.resolve())]
    return [sys.executable, str(HERE / "peers/peers.py"), workload, "--json", f"--threads={args.threads}"]


def compare(workload: str, args: argparse.Namespace) -> None:
    """Both sides take turns, since a machine's speed drifts. It prints the medians of the rounds."""
    ours: list[float] = []
    peers: dict[str, list[float]] = {}
    for _ in range(args.rounds):
        ours.append(ours_ms(workload))
        for peer in map(json.loads, output(peers_command(workload, args))):
            peers.setdefault(peer["peer"], []).append(peer["ms"])
    for name, times in peers.items():
        ratios = [theirs / own for theirs, own in zip(times, ours, strict=True)]
        medians = f"{median(ours):.3g} | {name} | {median(times):.3g} | {median(ratios):.2f}"
        print(f"| `{workload}` | {medians} | {min(ratios):.2f} to {max(ratios):.2f} |", flush=True)


def timed(command: list[str]) -> tuple[float, float]:
    """Seconds, and the peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1e3


def whole_jobs(videos: list[Path], python: str) -> None:
    """From the file to the table on all cores, with the `avc` on the PATH."""
    network = output([sys.executable, str(HERE / "peers/siglip.py")])[-1]
    print("| Video | Ours, s | MB | Rows | Peer, s | MB | Rows | Ratio |\n|---|---|---|---|---|---|---|---|")
    for video in videos:
        with tempfile.TemporaryDirectory() as folder:
            tables = Path(folder, "ours.csv"), Path(folder, "peer.csv")
            ours = timed(["avc", "predict", str(video), "--everyone", "--out", str(tables[0])])
            peer = timed([python, str(HERE / "peers/whole_job.py"), str(video), network, str(tables[1])])
            rows = [len(table.read_text().splitlines()) for table in tables]
        figures = f"{ours[0]:.1f} | {ours[1]:.0f} | {rows[0] - 1} | {peer[0]:.1f} | {peer[1]:.0f} | {rows[1]}"
        print(f"| {video.name} | {figures} | {peer[0] / ours[0]:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--video", type=Path, help="for live-1: a video of one face")
    parser.add_argument("--mediapipe", default=sys.executable, help="a Python that has it")
    parser.add_argument("--jobs", type=Path, nargs="+", metavar="VIDEO", help="time whole jobs on these")
    args = parser.parse_args()
    if args.jobs:
        return whole_jobs(args.jobs, args.mediapipe)

    # These two would hold NumPy to another processor's kernels.
    os.environ.pop("OPENBLAS_CORETYPE", None)
    os.environ.pop("OPENBLAS_L2_SIZE", None)
    os.environ["AVC_BENCH_THREADS"] = str(args.threads)
    os.environ["AVC_BENCH_PYTHON"] = sys.executable
    if args.video:
        os.environ["AVC_BENCH_VIDEO"] = str(args.video.resolve())
    listed = [line.removesuffix(": benchmark") for line in output([*BENCH, "--list"]) if ": " in line]
    if unknown := set(args.workloads) - set(listed):
        parser.error(f"no workload {', '.join(sorted(unknown))}; live-1 needs --video")
    # MediaPipe has no setting for its threads, so every side gets the same cores.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-args.threads :])

    print("| Workload | Ours, ms | Peer | Peer, ms | Ratio | Its range |\n|---|---|---|---|---|---|")
    for workload in args.workloads or listed:
        compare(workload, args)


if __name__ == "__main__":
    main()
