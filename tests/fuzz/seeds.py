"""Writes the tests' own fixtures as the fuzzers' first inputs, a folder for each target."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

CRATES = Path(__file__).parents[2] / "crates"
PATTERNS = {"xlsx": "*.xlsx", "array": "*.np[yz]", "model": "aggregator.safetensors", "checkpoint": "*.pth"}
LOG = """[info]   Duration: 00:00:04.00, start: 0.0
[showinfo@marker @ 0x1] [info] n:0 pts:40000 s:8x6
[mov @ 0x1] [error] partial file"""


def seeds() -> Iterator[tuple[str, bytes]]:
    for case in json.loads((CRATES / "avc-cli/tests/fixtures/cases.json").read_text()):
        files = {name: text.encode() for name, text in case["files"].items()}
        tables = [text for name, text in files.items() if name != "manifest.csv"]
        yield from (("table", text) for text in tables)
        yield from (("manifest", text) for text in files.values())
        yield ("dataset" if "manifest.csv" in files else "score", b"\0".join(tables[:2]))
    for target, pattern in PATTERNS.items():
        yield from ((target, path.read_bytes()) for path in CRATES.glob(f"*/tests/fixtures/{pattern}"))
    yield "json", b'{"frames": {"00000": {"arousal": 1, "valence": 2}}}'
    yield "log", LOG.encode()


if __name__ == "__main__":
    for index, (target, seed) in enumerate(seeds()):
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"seed-{index}").write_bytes(seed)
