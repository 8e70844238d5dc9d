"""Runs the small networks in `weights` with OpenCV, and names their outputs for reading and training."""

from __future__ import annotations

import lzma
import threading
from enum import IntEnum
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.patches import network_input

WEIGHTS = Path(__file__).with_name("weights")

_BATCH = 8  # Patches at a time, which bounds the memory that a network keeps.


class Print(IntEnum):
    """What lies flat at a place."""

    FLOOR = 0
    TARGET = 1
    CHIP = 2
    RISING = 3  # The barrier "/".
    FALLING = 4
    BLANK = 5  # The centre plate, a face-down chip, a sand timer or the table.
    HIDDEN = 6  # Under a robot, a marker or a hand, or out of the frame.


class Edge(IntEnum):
    OPEN = 0
    WALL = 1
    HIDDEN = 2


class RobotOutput:
    """The columns of the robot network's output."""

    COLOR = slice(0, 6)
    """The nearest robot's, in the order of ROBOT_COLORS; the last is "no robot stands near"."""
    NO_ROBOT = 5
    FOOT = slice(6, 8)
    COVERED = 8
    """By a hand or some other thing that is not of the game."""
    COUNT = 9


class SymbolOutput:
    """The columns of the symbol network's output."""

    KIND = slice(0, 7)
    COLOR = slice(7, 11)
    SHAPE = slice(11, 16)
    MIDDLE = slice(16, 18)
    COUNT = 18


def run_network(name: str, patches: np.ndarray) -> np.ndarray:
    """A row of outputs for each patch. There must be at least one."""
    parts = (patches[start : start + _BATCH] for start in range(0, len(patches), _BATCH))
    rows = [run_batch(name, network_input(part)).reshape(len(part), -1) for part in parts]
    return np.concatenate(rows).astype(np.float64)


def run_batch(name: str, inputs: np.ndarray) -> np.ndarray:
    network, one_at_a_time = _load(name)
    with one_at_a_time:
        network.setInput(np.ascontiguousarray(inputs))
        return network.forward()


@cache
def warm_up(name: str, shape: tuple[int, int, int]) -> None:
    """Load a network and run it once, which takes as long as ten frames. `shape` is that of one input."""
    run_batch(name, np.zeros((1, *shape), np.float32))


def probabilities(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


@cache
def _load(name: str) -> tuple[cv2.dnn.Net, threading.Lock]:
    weights = np.frombuffer(lzma.decompress((WEIGHTS / f"{name}.onnx.xz").read_bytes()), np.uint8)
    return cv2.dnn.readNetFromONNX(weights), threading.Lock()
