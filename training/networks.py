"""Plain stacks of convolutions, which every release of OpenCV can run, and their ONNX files."""

import lzma
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

_KERNEL_NORM = 2.0
_XZ_FILTERS = [{"id": lzma.FILTER_LZMA2, "lc": 1, "lp": 2, "dict_size": 1 << 16}]  # For values of four bytes.


class Plan(NamedTuple):
    """Of one layer."""

    channels: int
    kernel: int | tuple[int, int]
    """A pair spans the whole picture, and is not padded."""
    stride: int = 1
    dilation: int = 1
    adds_input: bool = False

    @property
    def padding(self) -> int:
        return (
            0
            if isinstance(self.kernel, tuple)
            else (self.dilation * (self.kernel - 1) + 2 - self.stride) // 2
        )


class Layer(nn.Module):
    """Convolution, normalisation and ReLU. The weights are a matrix, since the Muon optimiser wants one."""

    def __init__(self, inputs: int, plan: Plan) -> None:
        super().__init__()
        height, width = plan.kernel if isinstance(plan.kernel, tuple) else (plan.kernel,) * 2
        self.plan, self.shape = plan, (plan.channels, height, width, inputs)
        self.matrix = nn.Parameter(
            nn.init.kaiming_normal_(torch.empty(plan.channels, height * width * inputs))
        )
        self.norm = nn.BatchNorm2d(plan.channels)

    @property
    def kernels(self) -> Tensor:
        return self.matrix.view(self.shape).permute(0, 3, 1, 2)

    def sums(self, patches: Tensor) -> Tensor:
        plan = self.plan
        return functional.conv2d(patches, self.kernels, None, plan.stride, plan.padding, plan.dilation)

    def forward(self, patches: Tensor) -> Tensor:
        normal = self.norm(self.sums(patches))
        return (normal + patches if self.plan.adds_input else normal).relu_()


class Network(nn.Module):
    def __init__(self, shape: tuple[int, int, int], plans: Sequence[Plan], outputs: int) -> None:
        """`shape` is the channels, height and width of what the exported network takes."""
        super().__init__()
        self.shape = shape
        inputs = [shape[0], *(plan.channels for plan in plans)]
        self.layers = nn.Sequential(*map(Layer, inputs, plans))
        self.head = nn.Conv2d(inputs[-1], outputs, 1)

    def forward(self, patches: Tensor) -> Tensor:
        """By patch, row, column and output."""
        with torch.autocast("cuda", dtype=torch.bfloat16, enabled=self.training and patches.is_cuda):
            features = self.layers(patches)
        return self.head(features.float()).permute(0, 2, 3, 1)

    @torch.no_grad()
    def load(self, path: Path, patches: Tensor) -> None:
        """Take over exported weights. The normalisation that was folded in is measured anew on `patches`."""
        tensors = onnx.load_from_string(lzma.decompress(path.read_bytes())).graph.initializer
        values = (self.head.bias.new_tensor(numpy_helper.to_array(tensor)) for tensor in tensors)
        self.eval()
        for layer in self.layers:
            weights, bias = next(values), next(values)
            # At the size that fresh weights have, which the learning rate was chosen for.
            scale = weights.flatten(1).norm(dim=1).clamp(min=1e-6) / _KERNEL_NORM
            layer.matrix.copy_(weights.permute(0, 2, 3, 1).flatten(1) / scale[:, None])
            sums = layer.sums(patches)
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
        """Write ONNX of nothing but Conv, Add and Relu, with the normalisation folded into the weights.

        They are rounded to half precision, so that xz halves the file. OpenCV 4.6 cannot read true halves.
        """
        nodes, tensors = [], []

        def convolve(source: str, name: str, weights: Tensor, bias: Tensor, plan: Plan) -> None:
            for part, values in (("weights", weights), ("bias", bias)):
                tensors.append(numpy_helper.from_array(values.half().float().cpu().numpy(), f"{name}.{part}"))
            geometry = {
                "kernel_shape": weights.shape[2:],
                "strides": [plan.stride] * 2,
                "pads": [plan.padding] * 4,
                "dilations": [plan.dilation] * 2,
            }
            nodes.append(
                helper.make_node("Conv", [source, f"{name}.weights", f"{name}.bias"], [name], **geometry)
            )

        source = "patches"
        for number, layer in enumerate(self.layers):
            scale = layer.norm.weight / (layer.norm.running_var + layer.norm.eps).sqrt()
            bias = layer.norm.bias - layer.norm.running_mean * scale
            convolve(source, f"conv{number}", layer.kernels * scale.view(-1, 1, 1, 1), bias, layer.plan)
            if layer.plan.adds_input:
                nodes.append(helper.make_node("Add", [f"conv{number}", source], [f"sum{number}"]))
            source = f"relu{number}"
            nodes.append(helper.make_node("Relu", nodes[-1].output, [source]))
        convolve(source, "outputs", self.head.weight, self.head.bias, Plan(self.head.out_channels, 1))
        self.eval()
        rows, columns, outputs = self(self.head.bias.new_zeros(1, *self.shape)).shape[1:]
        shapes = {"patches": self.shape, "outputs": (outputs, rows, columns)}
        ends = [[helper.make_tensor_value_info(n, TensorProto.FLOAT, ("N", *s))] for n, s in shapes.items()]
        graph = helper.make_graph(nodes, path.name, *ends, tensors)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=6)
        path.write_bytes(lzma.compress(model.SerializeToString(), filters=_XZ_FILTERS))
        self.train()
