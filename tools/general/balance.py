"""Writes what 8-bit SigLIP knows of its layers' inputs: balance.py SYNTHETIC_FACES crates/avc-vision/assets

Rounding errors grow with the length of a layer's input and with that of its weights. So each channel of the
input loses its mean, and gets the gain that makes it as large as its weights. In the first blocks, whose
errors carry furthest, the input's main directions then stay in floats. The layer undoes all that, so the
network is the same in exact arithmetic.

siglip-balance.npy has a row of means and a row of gains, and siglip-directions.npy a row for each
direction. Their columns are the channels of each block's four inputs in turn.
"""

import functools
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from transformers import SiglipModel

SIZE = 160
PICTURES = 64
DIRECTIONS = 32
BLOCKS_WITH_DIRECTIONS = 4
# Each channel's deviation gets this share of the usual one, since other pictures may use it more.
FLOOR = 0.2
# The layers that read each input.
READERS = [
    ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    ["self_attn.out_proj"],
    ["mlp.fc1"],
    ["mlp.fc2"],
]


def crop_of(file: Path, rng: np.random.Generator) -> torch.Tensor:
    """Grey in -1..1, as near or far, sharp or blurred, and bright or dim as faces come."""
    picture = ImageOps.expand(Image.open(file).convert("L"), int(rng.integers(30)), int(rng.integers(256)))
    side = int(rng.choice([40, 64, SIZE]))
    picture = picture.resize((side, side)).resize((SIZE, SIZE))
    grey = torch.tensor(np.asarray(picture) / 255 * rng.uniform(0.6, 1), dtype=torch.float32)
    return (2 * grey - 1).expand(1, 3, SIZE, SIZE)


def balance(tokens: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    deviations = tokens.std(0)
    # Each output's weights are rounded by a step of their own.
    weight_sizes = torch.nn.functional.normalize(weights, dim=1).norm(dim=0)
    gains = (weight_sizes / (deviations + FLOOR * deviations.median())).sqrt()
    return torch.stack([tokens.mean(0), gains / gains.median()])


def directions(tokens: torch.Tensor, means: torch.Tensor, gains: torch.Tensor) -> torch.Tensor:
    """The principal components, in bytes. They need not be exact."""
    balanced = (tokens - means) * gains
    rows = torch.linalg.eigh(balanced.T @ balanced).eigenvectors.T[-DIRECTIONS:]
    return (127 * rows / rows.abs().amax(1, keepdim=True)).round().to(torch.int8)


def main(folder: Path, out: Path) -> None:
    network = SiglipModel.from_pretrained("google/siglip-base-patch16-224").vision_model.requires_grad_(False)
    balances: list[torch.Tensor] = []
    main_directions: list[torch.Tensor] = []

    def measure(weights: torch.Tensor, _layer: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        tokens = inputs[0].flatten(0, 1)
        balances.append(balance(tokens, weights))
        if len(main_directions) < BLOCKS_WITH_DIRECTIONS * len(READERS):
            main_directions.append(directions(tokens, *balances[-1]))

    for block in network.encoder.layers:
        for names in READERS:
            weights = torch.cat([block.get_submodule(name).weight for name in names])
            block.get_submodule(names[0]).register_forward_pre_hook(functools.partial(measure, weights))

    rng = np.random.default_rng(0)
    files = sorted(folder.iterdir())
    crops = [crop_of(files[index], rng) for index in rng.choice(len(files), PICTURES, replace=False)]
    network(torch.cat(crops), interpolate_pos_encoding=True)
    np.save(out / "siglip-balance.npy", torch.cat(balances, 1).numpy())
    np.save(out / "siglip-directions.npy", torch.cat(main_directions, 1).contiguous().numpy())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
