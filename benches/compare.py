"""Runs each criterion benchmark and its peers in turn, on one thread, and prints the ratios.

pip install -r benches/peers/requirements.txt
python benches/compare.py [WORKLOAD ...]
"""

import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
BENCH = ["cargo", "bench", "--workspace", "--features", "live,ort", "--bench", "workloads", "--"]


def output(command: list[str]) -> list[str]:
    # These two would hold NumPy to another processor's kernels.
    environment = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    return subprocess.check_output(command, cwd=HERE.parent, env=environment, text=True).splitlines()


def ours_ms(workload: str) -> float:
    output([*BENCH, "--exact", workload, "--warm-up-time", "1", "--measurement-time", "3"])
    target = json.loads(output(["cargo", "metadata", "--no-deps", "--format-version", "1"])[0])
    estimates = Path(target["target_directory"], "criterion", workload, "new/estimates.json")
    return float(json.loads(estimates.read_text())["median"]["point_estimate"]) / 1e6


def main() -> None:
    listed = [line.removesuffix(": benchmark") for line in output([*BENCH, "--list"]) if ": " in line]
    print("| Workload | Ours, ms | Peer | Peer, ms | Ratio |\n|---|---|---|---|---|")
    for workload in sys.argv[1:] or listed:
        ours = ours_ms(workload)
        for line in output([sys.executable, str(HERE / "peers/peers.py"), workload, "--json"]):
            peer = json.loads(line)
            ratio = peer["ms"] / ours
            print(
                f"| `{workload}` | {ours:.3g} | {peer['peer']} | {peer['ms']:.3g} | {ratio:.2f} |", flush=True
            )


if __name__ == "__main__":
    main()
