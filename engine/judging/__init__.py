"""Judging a demonstration from what a camera saw of it."""

from engine.judging.judge import Judge
from engine.judging.sighting import Glimpse, Hand, Sighting, cell_bits

__all__ = ["Glimpse", "Hand", "Judge", "Sighting", "cell_bits"]
