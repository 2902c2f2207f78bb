"""Times avc.scores beside audmetric's CCC on 400 pairs, both called from Python.

pip install ./crates/avc-python audmetric
python benches/python_scores.py
"""

import timeit
from collections.abc import Callable
from functools import partial

import audmetric
import avc
import numpy as np


def microseconds(call: Callable[[], object]) -> float:
    return 1e6 * float(np.median(timeit.repeat(call, number=2000, repeat=15))) / 2000


if __name__ == "__main__":
    for dtype in (np.float64, np.float32):
        truth, predicted = np.random.default_rng(0).random((2, 400)).astype(dtype)
        ours = microseconds(partial(avc.scores, truth, predicted))
        peer = microseconds(partial(audmetric.concordance_cc, truth, predicted))
        print(f"{dtype.__name__}: ours {ours:.2f} us, audmetric {peer:.2f} us, ratio {peer / ours:.1f}")
