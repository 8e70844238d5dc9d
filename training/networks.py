"""The three networks: plain stacks of convolutions, which every release of OpenCV can run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import onnx
import torch
from numpy.random import Generator
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from training import samples
from training.scenes import Scene
from vision.outputs import Edge, RobotOutput, SymbolOutput
from vision.patches import ROBOT_WINDOW, SYMBOL_WINDOW, WALL_WINDOW, Window

Labels = dict[str, Tensor]

_KERNEL_NORM = 2.0


class Layer(nn.Module):
    """Convolution, normalisation and ReLU. The weights are a matrix, since the Muon optimiser wants one."""

    def __init__(self, inputs: int, outputs: int, kernel: tuple[int, int], stride: int, padding: int) -> None:
        super().__init__()
        self.shape, self.stride, self.padding = (outputs, *kernel, inputs), stride, padding
        self.matrix = nn.Parameter(
            nn.init.kaiming_normal_(torch.empty(outputs, kernel[0] * kernel[1] * inputs))
        )
        self.norm = nn.BatchNorm2d(outputs)

    @property
    def kernels(self) -> Tensor:
        return self.matrix.view(self.shape).permute(0, 3, 1, 2)

    def forward(self, patches: Tensor) -> Tensor:
        return self.norm(functional.conv2d(patches, self.kernels, None, self.stride, self.padding)).relu_()


class Network(nn.Module):
    def __init__(
        self, window: Window, plan: Sequence[tuple[int, int, int]], hidden: int, outputs: int
    ) -> None:
        """`plan` has each layer's channels, kernel and stride."""
        super().__init__()
        self.window = window
        self.layers = nn.Sequential()
        inputs, height, width = 3, window.height, window.width
        for channels, kernel, stride in plan:
            self.layers.append(Layer(inputs, channels, (kernel, kernel), stride, (kernel - 1) // 2))
            inputs, height, width = channels, height // stride, width // stride
        self.layers.append(Layer(inputs, hidden, (height, width), 1, 0))
        self.layers.append(Layer(hidden, hidden, (1, 1), 1, 0))
        self.head = nn.Conv2d(hidden, outputs, 1)

    def forward(self, patches: Tensor) -> Tensor:
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=self.training):
            features = self.layers(patches)
        return self.head(features.float()).flatten(1)

    @torch.no_grad()
    def load(self, path: Path, patches: Tensor) -> None:
        """Take over exported weights. The normalisation that was folded in is measured anew on `patches`."""
        tensors = onnx.load(path).graph.initializer
        values = iter([torch.tensor(numpy_helper.to_array(tensor)) for tensor in tensors])
        self.eval()
        for layer in self.layers:
            weights, bias = next(values), next(values)
            # At the size that fresh weights have, which the learning rate was chosen for.
            scale = weights.flatten(1).norm(dim=1).clamp(min=1e-6) / _KERNEL_NORM
            layer.matrix.copy_(weights.permute(0, 2, 3, 1).flatten(1) / scale[:, None])
            sums = functional.conv2d(patches, layer.kernels, None, layer.stride, layer.padding)
            norm = layer.norm
            norm.running_var, norm.running_mean = torch.var_mean(sums, dim=(0, 2, 3))
            norm.weight.copy_(scale * (norm.running_var + norm.eps).sqrt())
            norm.bias.copy_(bias + scale * norm.running_mean)
            patches = layer(patches)
        self.head.weight.copy_(next(values))
        self.head.bias.copy_(next(values))
        self.train()

    @torch.no_grad()
    def export(self, path: Path) -> None:
        """Write ONNX of nothing but Conv and Relu, with the normalisation folded into the weights."""
        nodes, tensors = [], []

        def convolve(
            source: str, name: str, weights: Tensor, bias: Tensor, stride: int, padding: int
        ) -> None:
            for part, values in (("weights", weights), ("bias", bias)):
                tensors.append(numpy_helper.from_array(values.detach().numpy(), f"{name}.{part}"))
            geometry = {"kernel_shape": weights.shape[2:], "strides": [stride] * 2, "pads": [padding] * 4}
            nodes.append(
                helper.make_node("Conv", [source, f"{name}.weights", f"{name}.bias"], [name], **geometry)
            )

        source = "patches"
        for number, layer in enumerate(self.layers):
            scale = layer.norm.weight / (layer.norm.running_var + layer.norm.eps).sqrt()
            bias = layer.norm.bias - layer.norm.running_mean * scale
            weights = layer.kernels * scale.view(-1, 1, 1, 1)
            convolve(source, f"conv{number}", weights, bias, layer.stride, layer.padding)
            source = f"relu{number}"
            nodes.append(helper.make_node("Relu", [f"conv{number}"], [source]))
        convolve(source, "outputs", self.head.weight, self.head.bias, 1, 0)
        shapes = {
            "patches": (3, self.window.height, self.window.width),
            "outputs": (self.head.out_channels, 1, 1),
        }
        ends = [[helper.make_tensor_value_info(n, TensorProto.FLOAT, ("N", *s))] for n, s in shapes.items()]
        graph = helper.make_graph(nodes, path.stem, *ends, tensors)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=6), path)


def _class_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels.long(), ignore_index=samples.SKIP, label_smoothing=0.002)


def _offset_loss(offsets: Tensor, labels: Labels) -> Tensor:
    located = labels["located"]
    return functional.smooth_l1_loss(offsets[located], labels["offset"][located].float(), beta=0.05)


def _robot_losses(outputs: Tensor, labels: Labels) -> dict[str, Tensor]:
    covered = functional.binary_cross_entropy_with_logits(
        outputs[:, RobotOutput.COVERED], labels["covered"].float()
    )
    return {
        "color": _class_loss(outputs[:, RobotOutput.COLOR], labels["color"]),
        "foot": 4 * _offset_loss(outputs[:, RobotOutput.FOOT], labels),
        "covered": covered,
    }


def _symbol_losses(outputs: Tensor, labels: Labels) -> dict[str, Tensor]:
    return {
        "kind": _class_loss(outputs[:, SymbolOutput.KIND], labels["kind"]),
        "color": _class_loss(outputs[:, SymbolOutput.COLOR], labels["color"]),
        "shape": _class_loss(outputs[:, SymbolOutput.SHAPE], labels["shape"]),
        "middle": 2 * _offset_loss(outputs[:, SymbolOutput.MIDDLE], labels),
    }


def _wall_losses(outputs: Tensor, labels: Labels) -> dict[str, Tensor]:
    return {"edge": _class_loss(outputs, labels["edge"])}


@dataclass(frozen=True)
class Task:
    build: Callable[[], Network]
    sample: Callable[[Generator, Scene], samples.Samples]
    losses: Callable[[Tensor, Labels], dict[str, Tensor]]


_BODY = ((16, 4, 2), (32, 3, 2), (48, 3, 1), (64, 3, 2), (64, 3, 1), (32, 1, 1))
_SMALL_BODY = ((16, 4, 2), (32, 3, 2), (32, 3, 2))
TASKS = {
    "robots": Task(
        lambda: Network(ROBOT_WINDOW, _BODY, 96, RobotOutput.COUNT), samples.robot_samples, _robot_losses
    ),
    "symbols": Task(
        lambda: Network(SYMBOL_WINDOW, _BODY, 96, SymbolOutput.COUNT), samples.symbol_samples, _symbol_losses
    ),
    "walls": Task(
        lambda: Network(WALL_WINDOW, _SMALL_BODY, 48, len(Edge)), samples.wall_samples, _wall_losses
    ),
}
