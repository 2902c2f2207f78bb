"""Runs each criterion benchmark and its peers in turn, and prints the ratios.

pip install -r benches/peers/requirements.txt
python benches/compare.py [WORKLOAD ...] [--threads N] [--video FILE --mediapipe PYTHON]
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--video", type=Path, help="for live-1: a video of one face")
    parser.add_argument("--mediapipe", default=sys.executable, help="for live-1: a Python that has it")
    args = parser.parse_args()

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

    print("| Workload | Ours, ms | Peer | Peer, ms | Ratio |\n|---|---|---|---|---|")
    for workload in args.workloads or listed:
        ours = ours_ms(workload)
        for line in output(peers_command(workload, args)):
            peer = json.loads(line)
            ratio = peer["ms"] / ours
            print(
                f"| `{workload}` | {ours:.3g} | {peer['peer']} | {peer['ms']:.3g} | {ratio:.2f} |", flush=True
            )


if __name__ == "__main__":
    main()
