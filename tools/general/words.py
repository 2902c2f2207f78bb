"""Runs SigLIP's network for text on words.csv and captions.csv: words.py OUT

The siglip-words files are assets of avc-vision, and the others belong in this folder.
It needs torch, transformers, sentencepiece and numpy.
"""

import csv
import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipModel

MODEL = "google/siglip-base-patch16-224"
PROMPTS = [
    "a photo of a {} face.",
    "a {} person",
    "a close-up of a person looking {}",
    "a {} facial expression",
]


def rows(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / name).open() as file:
        return list(csv.DictReader(file))


def main(out: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    network = SiglipModel.from_pretrained(MODEL).text_model.eval()

    @torch.no_grad()
    def mean_direction(texts: list[str]) -> torch.Tensor:
        tokens = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt").input_ids
        directions = torch.nn.functional.normalize(network(input_ids=tokens).pooler_output, dim=-1)
        return torch.nn.functional.normalize(directions.mean(0), dim=0)

    words = [row["word"] for row in rows("words.csv")]
    vectors = [mean_direction([prompt.format(word) for prompt in PROMPTS]) for word in words]
    np.save(out / "siglip-words.npy", torch.stack(vectors).numpy())
    (out / "siglip-words.txt").write_text("".join(f"{word}\n" for word in words))

    captions = rows("captions.csv")
    for trait in {row["trait"] for row in captions}:
        own = [row for row in captions if row["trait"] == trait]
        has_it = mean_direction([row["caption"] for row in own if row["has_it"] == "yes"])
        lacks_it = mean_direction([row["caption"] for row in own if row["has_it"] == "no"])
        np.save(out / f"{trait}.npy", (has_it - lacks_it).numpy())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
