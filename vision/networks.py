"""Runs the small networks in `weights` with OpenCV."""

import threading
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.patches import network_input

WEIGHTS = Path(__file__).with_name("weights")

# OpenCV plans a network anew whenever the batch's size changes, so it never does.
_BATCH = 8
_ONE_AT_A_TIME = threading.Lock()


def run_network(name: str, patches: np.ndarray) -> np.ndarray:
    """A row of outputs for each patch. There must be at least one."""
    rows = []
    batch = np.zeros((_BATCH, 3, *patches.shape[1:3]), np.float32)
    with _ONE_AT_A_TIME:
        network = _load(name)
        for start in range(0, len(patches), _BATCH):
            part = patches[start : start + _BATCH]
            batch[: len(part)] = network_input(part)
            network.setInput(batch)
            rows.append(network.forward().reshape(_BATCH, -1)[: len(part)].astype(np.float64))
    return np.concatenate(rows)


def probabilities(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


@cache
def _load(name: str) -> "cv2.dnn.Net":
    # From memory, since OpenCV cannot open every path that Python can.
    return cv2.dnn.readNetFromONNX(np.frombuffer((WEIGHTS / f"{name}.onnx").read_bytes(), np.uint8))
