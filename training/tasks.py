"""For each network: its layers, its pictures and its losses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from training import samples
from training.networks import Network, Plan
from training.samples import Samples
from training.scenes import Scene, random_scenes
from training.supply import Batch, Supply
from training.tables import random_tables
from training.tracking.filmed import filmed_moments
from training.tracking.filmed_pairs import filmed_pairs
from training.tracking.hand_pairs import HandPair, pair_sample
from training.tracking.moments import random_moments
from training.tracking.moved_pairs import moved_pairs
from training.tracking.samples import moment_sample
from training.tracking.tracked_pairs import tracked_pairs
from vision.networks import Edge, RobotOutput, SymbolOutput
from vision.patches import ROBOT_WINDOW, SYMBOL_WINDOW, WALL_WINDOW, Window, network_input
from vision.tracking.hand_patches import HAND_CHANNELS, PATCH, HandOutput
from vision.tracking.votes import CHANNELS, WINDOW, Vote

Losses = Callable[[Tensor, Batch], dict[str, Tensor]]


@dataclass(frozen=True)
class Task:
    build: Callable[[], Network]
    supply: Supply
    losses: Losses


def _patch_samples(sample: Callable[[Generator, Scene], Samples], random: Generator, scene: Scene) -> Samples:
    rows = sample(random, scene)
    return rows | {"patches": network_input(samples.relit(random, rows["patches"]))}


def _moment_samples(random: Generator, moment: Scene) -> Samples:
    return _one_row(moment_sample(random, moment))


def _pair_samples(random: Generator, pair: HandPair) -> Samples:
    rows = _one_row(pair_sample(random, pair))
    return rows | {"patches": network_input(rows["patches"])}


def _one_row(sample: Samples) -> Samples:
    return {name: values[None] for name, values in sample.items()}


def _class_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels.long(), ignore_index=samples.SKIP, label_smoothing=0.002)


def _offset_loss(offsets: Tensor, labels: Batch) -> Tensor:
    located = labels["located"]
    return functional.smooth_l1_loss(offsets[located], labels["offset"][located].float(), beta=0.05)


def _robot_losses(outputs: Tensor, labels: Batch) -> dict[str, Tensor]:
    covered = functional.binary_cross_entropy_with_logits(
        outputs[:, RobotOutput.COVERED], labels["covered"].float()
    )
    return {
        "color": _class_loss(outputs[:, RobotOutput.COLOR], labels["color"]),
        "foot": 4 * _offset_loss(outputs[:, RobotOutput.FOOT], labels),
        "covered": covered,
    }


def _symbol_losses(outputs: Tensor, labels: Batch) -> dict[str, Tensor]:
    return {
        "kind": _class_loss(outputs[:, SymbolOutput.KIND], labels["kind"]),
        "color": _class_loss(outputs[:, SymbolOutput.COLOR], labels["color"]),
        "shape": _class_loss(outputs[:, SymbolOutput.SHAPE], labels["shape"]),
        "middle": 2 * _offset_loss(outputs[:, SymbolOutput.MIDDLE], labels),
    }


def _wall_losses(outputs: Tensor, labels: Batch) -> dict[str, Tensor]:
    return {"edge": _class_loss(outputs, labels["edge"])}


def _following_losses(votes: Tensor, labels: Batch) -> dict[str, Tensor]:
    """Sums over a moment's votes, scaled so that each part weighs about as much as it matters."""
    counts = labels["hand"] != samples.SKIP
    color = functional.cross_entropy(
        votes[..., Vote.COLOR].flatten(0, 2), labels["color"].flatten(), ignore_index=samples.SKIP
    )
    hand = functional.binary_cross_entropy_with_logits(
        votes[..., Vote.HAND][counts], labels["hand"][counts].float()
    )
    robots, grips = votes[labels["near_foot"]], votes[labels["near_grip"]]
    foot_error = (robots[:, Vote.FOOT] - labels["foot"][labels["near_foot"]]).norm(dim=1)
    grip_error = (grips[:, Vote.GRIP] - labels["grip"][labels["near_grip"]]).norm(dim=1)
    return {
        "color": 40 * color,
        "foot": 2 * foot_error.mean(),
        "share": functional.l1_loss(robots[:, Vote.SHARE], labels["share"][labels["near_foot"]]) / 2,
        "hand": 25 * hand,
        "grip": 2 * grip_error.mean(),
        "errors": 2 * functional.mse_loss(robots[:, Vote.FOOT_ERROR], foot_error.detach())
        + functional.mse_loss(grips[:, Vote.GRIP_ERROR], grip_error.detach()) / 2,
        "arms": 3 * functional.binary_cross_entropy_with_logits(votes[..., Vote.ARMS], labels["arms"]),
    }


def _hand_losses(outputs: Tensor, labels: Batch) -> dict[str, Tensor]:
    rows, located, counts = outputs.flatten(1), labels["located"], labels["counts"]
    losses = {
        "hand": functional.binary_cross_entropy_with_logits(
            rows[counts, HandOutput.HAND], labels["hand"][counts]
        )
    }
    for name, way, error in (
        ("grip", HandOutput.GRIP, HandOutput.GRIP_ERROR),
        ("step", HandOutput.STEP, HandOutput.STEP_ERROR),
    ):
        missed, expected = (rows[located, way] - labels[name][located]).norm(dim=1), rows[located, error]
        losses[name] = 4 * missed.mean()
        losses[f"{name} error"] = (missed.detach() / expected.exp() + expected).mean() / 3
    return losses


def _patch_task(
    window: Window,
    body: Sequence[Plan],
    hidden: int,
    outputs: int,
    sample: Callable[[Generator, Scene], Samples],
    losses: Losses,
) -> Task:
    """A network that gives one row of outputs for a whole patch."""
    shrunk = int(np.prod([plan.stride for plan in body]))
    plans = [*body, Plan(hidden, (window.height // shrunk, window.width // shrunk)), Plan(hidden, 1)]
    return Task(
        lambda: Network((3, window.height, window.width), plans, outputs),
        Supply(
            {random_scenes: 0.68, random_tables: 0.32},
            partial(_patch_samples, sample),
            uses=25,
            batch_size=192,
        ),
        lambda rows, labels: losses(rows.flatten(1), labels),
    )


_BODY = (Plan(16, 4, 2), Plan(32, 3, 2), Plan(48, 3), Plan(64, 3, 2), Plan(64, 3), Plan(32, 1))
_SMALL_BODY = (Plan(16, 4, 2), Plan(32, 3, 2), Plan(32, 3, 2))
_FOLLOWING = (
    *(Plan(32, 4, 4), Plan(24, 3), Plan(48, 3, 2)),
    *(Plan(48, 3, dilation=dilation, adds_input=True) for dilation in (2, 3, 1)),
)
_HANDS = (
    *(Plan(32, 4, 4), Plan(32, 3), Plan(32, 3, adds_input=True)),
    *(Plan(64, 3, 2), Plan(64, 3, adds_input=True), Plan(64, 3, dilation=2, adds_input=True)),
    *(Plan(80, 3, 2), Plan(80, 3, adds_input=True), Plan(96, (4, 4)), Plan(96, 1)),
)
TASKS = {
    "robots": _patch_task(ROBOT_WINDOW, _BODY, 96, RobotOutput.COUNT, samples.robot_samples, _robot_losses),
    "symbols": _patch_task(
        SYMBOL_WINDOW, _BODY, 96, SymbolOutput.COUNT, samples.symbol_samples, _symbol_losses
    ),
    "walls": _patch_task(WALL_WINDOW, _SMALL_BODY, 48, len(Edge), samples.wall_samples, _wall_losses),
    "following": Task(
        lambda: Network((CHANNELS, WINDOW, WINDOW), _FOLLOWING, Vote.COUNT),
        Supply({random_moments: 0.55, filmed_moments: 0.45}, _moment_samples, uses=12, batch_size=96),
        _following_losses,
    ),
    "hands": Task(
        lambda: Network((HAND_CHANNELS, PATCH, PATCH), _HANDS, HandOutput.COUNT),
        Supply(
            {moved_pairs: 0.5, tracked_pairs: 0.35, filmed_pairs: 0.15},
            _pair_samples,
            uses=30,
            batch_size=512,
        ),
        _hand_losses,
    ),
}
