"""The labels must lie on what is drawn. Training itself needs PyTorch, and is not tested."""

from itertools import islice

import numpy as np
import pytest

from engine.pieces import ROBOT_COLORS, Color
from training.samples import SKIP, robot_samples
from training.tables import random_tables
from training.tracking.filmed_pairs import filmed_pairs
from training.tracking.hand_pairs import pair_sample
from training.tracking.moments import random_moments
from training.tracking.moved_pairs import moved_pairs
from training.tracking.samples import moment_sample
from training.tracking.tracked_pairs import tracked_pairs
from vision.networks import WEIGHTS, RobotOutput, run_batch, run_network
from vision.tracking.hand_patches import HandOutput
from vision.tracking.votes import Vote


def test_the_shipped_network_agrees_with_the_labels_of_tables():
    samples = [robot_samples(np.random.default_rng(0), table) for table in islice(random_tables(7), 3)]
    patches, colors = (np.concatenate([part[name] for part in samples]) for name in ("patches", "color"))
    read = run_network("robots", patches)[:, RobotOutput.COLOR].argmax(1)
    assert len(set(colors)) > len(ROBOT_COLORS)
    assert (read == colors)[colors != SKIP].mean() > 0.9


def test_the_shipped_network_agrees_with_the_labels_of_moments_from_every_side():
    random, feet, arms = np.random.default_rng(0), [], []
    for moment in islice(random_moments(500_000), 16):
        sample = moment_sample(random, moment)
        rows, columns = sample["color"].shape
        planes = np.pad(sample["patches"], ((0, 0), (0, 56), (0, 56)))
        votes = run_batch("following", planes[None])[0, :, :rows, :columns].transpose(1, 2, 0)
        plain = (
            sample["near_foot"]
            & (sample["share"] > 0.9)
            & (sample["color"] < ROBOT_COLORS.index(Color.BLACK))
        )
        feet += list(np.linalg.norm(votes[..., Vote.FOOT] - sample["foot"], axis=2)[plain])
        arms.append(((votes[..., Vote.ARMS] > 0) == (sample["arms"] > 0.5)).mean())
    assert np.median(feet) < 0.15
    assert np.mean(arms) > 0.95


@pytest.mark.parametrize(
    ("pairs", "grip_error"), [(filmed_pairs, 0.25), (moved_pairs, 0.5), (tracked_pairs, 0.25)]
)
def test_the_shipped_network_agrees_with_the_labels_of_hand_pairs(pairs, grip_error):
    random = np.random.default_rng(0)
    samples = [pair_sample(random, pair) for pair in islice(pairs(500_000), 40)]
    labels = {name: np.stack([sample[name] for sample in samples]) for name in samples[0]}
    rows = run_network("hands", labels["patches"])
    for name, columns, most in (("grip", HandOutput.GRIP, grip_error), ("step", HandOutput.STEP, 0.15)):
        errors = np.linalg.norm(rows[:, columns] - labels[name], axis=1)
        assert np.median(errors[labels["located"]]) < most
    assert ((rows[:, HandOutput.HAND] > 0) == labels["hand"]).mean() > 0.85


def test_the_weights_stay_under_two_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 2_000_000
