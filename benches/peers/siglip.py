"""SigLIP's network for pictures as ONNX files, on the grey crop of 160 pixels that `general` takes.

Run alone, it prints the path of the one in floats.
"""

from pathlib import Path

import torch

FOLDER = Path(__file__).parents[2] / "target/peers"
SIZE = 160


class GreySiglip(torch.nn.Module):
    def __init__(self) -> None:
        from transformers import SiglipModel

        super().__init__()
        self.network = SiglipModel.from_pretrained("google/siglip-base-patch16-224").vision_model

    def forward(self, grey: torch.Tensor) -> torch.Tensor:
        return self.network(grey.expand(1, 3, SIZE, SIZE), interpolate_pos_encoding=True).pooler_output


def files() -> tuple[Path, Path]:
    """In floats, and with dynamic 8-bit quantisation. They are made once."""
    from onnxruntime.quantization import quantize_dynamic

    floats, integers = FOLDER / "siglip.onnx", FOLDER / "siglip-int8.onnx"
    if not integers.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        crop = (torch.zeros(1, 1, SIZE, SIZE),)
        torch.onnx.export(GreySiglip().eval(), crop, floats, input_names=["image"], dynamo=False)
        quantize_dynamic(floats, integers, op_types_to_quantize=["MatMul", "Gemm"])
    return floats, integers


if __name__ == "__main__":
    print(files()[0])
