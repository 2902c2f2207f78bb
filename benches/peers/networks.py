"""The frozen face networks in PyTorch, with their authors' tensor names and synthetic weights.

Usage: networks.py FOLDER writes their checkpoints, which our benchmarks load.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, width, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(width)
        self.conv2 = nn.Conv2d(width, width, 3, stride, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(width)
        self.conv3 = nn.Conv2d(width, 4 * width, 1, bias=False)
        self.bn3 = nn.BatchNorm2d(4 * width)
        self.downsample = nn.Sequential()
        if inputs != 4 * width:
            self.downsample.append(nn.Conv2d(inputs, 4 * width, 1, stride, bias=False))
            self.downsample.append(nn.BatchNorm2d(4 * width))

    def forward(self, x: Tensor) -> Tensor:
        y = F.relu(self.bn1(self.conv1(x)))
        y = F.relu(self.bn2(self.conv2(y)))
        return F.relu(self.bn3(self.conv3(y)) + self.downsample(x))


class Emoca(nn.Module):
    """A ResNet-50 and two linear layers."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential()
        self.encoder.add_module("conv1", nn.Conv2d(3, 64, 7, 2, 3, bias=False))
        self.encoder.add_module("bn1", nn.BatchNorm2d(64))
        self.encoder.add_module("relu", nn.ReLU())
        self.encoder.add_module("maxpool", nn.MaxPool2d(3, 2, 1))
        inputs = 64
        for stage, (width, blocks) in enumerate([(64, 3), (128, 4), (256, 6), (512, 3)], 1):
            first = Bottleneck(inputs, width, 1 if stage == 1 else 2)
            inputs = 4 * width
            others = [Bottleneck(inputs, width, 1) for _ in range(blocks - 1)]
            self.encoder.add_module(f"layer{stage}", nn.Sequential(first, *others))
        self.layers = nn.Sequential(nn.Linear(2048, 1024), nn.ReLU(), nn.Linear(1024, 50))

    def forward(self, image: Tensor) -> Tensor:
        return self.layers(F.adaptive_avg_pool2d(self.encoder(image), 1).flatten(1))


class Block(nn.Module):
    """Three convolutions in a row, whose results are joined and added to the input."""

    def __init__(self, inputs: int = 256, outputs: int = 256) -> None:
        super().__init__()
        widths = [inputs, outputs // 2, outputs // 4, outputs // 4]
        for step in (1, 2, 3):
            self.add_module(f"bn{step}", nn.BatchNorm2d(widths[step - 1]))
            self.add_module(f"conv{step}", nn.Conv2d(widths[step - 1], widths[step], 3, 1, 1, bias=False))
        self.downsample = nn.Sequential()
        if inputs != outputs:
            widen = nn.Conv2d(inputs, outputs, 1, bias=False)
            self.downsample = nn.Sequential(nn.BatchNorm2d(inputs), nn.ReLU(), widen)

    def forward(self, x: Tensor) -> Tensor:
        parts = [x]
        for step in (1, 2, 3):
            active = F.relu(self.get_submodule(f"bn{step}")(parts[-1]))
            parts.append(self.get_submodule(f"conv{step}")(active))
        return torch.cat(parts[1:], 1) + self.downsample(x)


class Hourglass(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.b2_plus_1 = Block()
        for name in (f"b{place}_{level}" for place in (1, 2, 3) for level in (1, 2, 3, 4)):
            self.add_module(name, Block())

    def forward(self, x: Tensor, level: int = 4) -> Tensor:
        down = self.get_submodule(f"b2_{level}")(F.max_pool2d(x, 2))
        inner = self.forward(down, level - 1) if level > 1 else self.b2_plus_1(down)
        lower = F.interpolate(self.get_submodule(f"b3_{level}")(inner), scale_factor=2)
        return self.get_submodule(f"b1_{level}")(x) + lower


class EmoNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(3, 64, 7, 2, 3)
        self.bn1 = nn.BatchNorm2d(64)
        self.conv2 = Block(64, 128)
        self.conv3 = Block(128, 128)
        self.conv4 = Block(128, 256)
        for index in (0, 1):
            self.add_module(f"m{index}", Hourglass())
            self.add_module(f"top_m_{index}", Block())
            self.add_module(f"conv_last{index}", nn.Conv2d(256, 256, 1))
            self.add_module(f"bn_end{index}", nn.BatchNorm2d(256))
            self.add_module(f"l{index}", nn.Conv2d(256, 68, 1))
        self.bl0 = nn.Conv2d(256, 256, 1)
        self.al0 = nn.Conv2d(68, 256, 1)
        self.conv1x1_input_emo_2 = nn.Conv2d(768, 256, 1)
        self.emo_net_2 = nn.Sequential(*(layer for _ in range(4) for layer in (Block(), nn.MaxPool2d(2))))
        self.emo_fc_2 = nn.Sequential(nn.Linear(256, 128), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, 10))

    def stack(self, x: Tensor, index: int) -> tuple[Tensor, Tensor]:
        for name in ("m", "top_m_", "conv_last", "bn_end"):
            x = self.get_submodule(f"{name}{index}")(x)
        features = F.relu(x)
        return features, self.get_submodule(f"l{index}")(features)

    def forward(self, image: Tensor) -> Tensor:
        stem = self.conv2(F.relu(self.bn1(self.conv1(image))))
        stem = self.conv4(self.conv3(F.max_pool2d(stem, 2)))
        features, maps = self.stack(stem, 0)
        first = self.bl0(features)
        second, maps = self.stack(stem + first + self.al0(maps), 1)
        masked = torch.cat([first, second], 1) * maps.sum(1, keepdim=True)
        top = self.emo_net_2(self.conv1x1_input_emo_2(torch.cat([stem, masked], 1)))
        return self.emo_fc_2(F.adaptive_avg_pool2d(top, 1).flatten(1))


class Dinov2(nn.Module):
    """`facebook/dinov2-small`, with position embeddings for our crop of 112 pixels."""

    def __init__(self) -> None:
        from transformers import Dinov2Config, Dinov2Model

        super().__init__()
        self.model = Dinov2Model(Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=112))

    def forward(self, image: Tensor) -> Tensor:
        return self.model(image).last_hidden_state


def write(folder: Path) -> None:
    torch.manual_seed(0)
    emoca = {f"deca.E_expression.{name}": value for name, value in Emoca().state_dict().items()}
    torch.save({"state_dict": emoca}, folder / "emoca.ckpt")
    torch.save(EmoNet().state_dict(), folder / "emonet.pth")
    Dinov2().model.save_pretrained(folder / "dinov2")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
