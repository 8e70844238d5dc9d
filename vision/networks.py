"""Runs the small networks in `weights` with OpenCV."""

from __future__ import annotations

import threading
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.patches import network_input

WEIGHTS = Path(__file__).with_name("weights")

# OpenCV plans a network anew whenever the batch's size changes, so it never does.
_BATCH = 8


def run_network(name: str, patches: np.ndarray) -> np.ndarray:
    """A row of outputs for each patch. There must be at least one."""
    rows = []
    batch = np.zeros((_BATCH, 3, *patches.shape[1:3]), np.float32)
    for start in range(0, len(patches), _BATCH):
        part = patches[start : start + _BATCH]
        batch[: len(part)] = network_input(part)
        rows.append(run_batch(name, batch).reshape(_BATCH, -1)[: len(part)].astype(np.float64))
    return np.concatenate(rows)


def run_batch(name: str, inputs: np.ndarray) -> np.ndarray:
    """Each shape of batch has its own copy of the network, so following a try never waits for a reading."""
    network, one_at_a_time = _load(name, inputs.shape)
    with one_at_a_time:
        network.setInput(inputs)
        return network.forward()


def probabilities(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


@cache
def _load(name: str, _shape: tuple[int, ...]) -> tuple[cv2.dnn.Net, threading.Lock]:
    # From memory, since OpenCV cannot open every path that Python can.
    weights = np.frombuffer((WEIGHTS / f"{name}.onnx").read_bytes(), np.uint8)
    return cv2.dnn.readNetFromONNX(weights), threading.Lock()
