"""What has been made out in one frame, before the robots are looked for."""

from dataclasses import dataclass

from engine.judging import Hand
from vision.following.plan import Pixels


@dataclass(frozen=True)
class Scene:
    """A levelled plan, its colour labels, and masks of 0 and 255 of the same size."""

    time: float
    plan: Pixels
    labels: Pixels
    changed: Pixels
    arms: Pixels
    hands: tuple[Hand, ...]
