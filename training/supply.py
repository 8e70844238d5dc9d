"""Supplies training with batches. Other processes draw pictures and cut samples from them while it runs.

Drawing is far slower than learning on a GPU. So each picture gives several samples, and the latest samples
wait in a pool, from which each is taken several times.
"""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from training.samples import Samples

Batch = dict[str, Tensor]
"""The network's input as `patches`, and the labels."""
Source = Callable[[int], Iterator[Any]]
"""Endless pictures, from a first seed."""

_KEPT_PICTURES = 1500  # By each process, to cut samples from.
_SEEDS = 10**6  # Set aside for each source in each process. The lowest are for held-out pictures and tests.
_HELD_OUT = 400  # Pictures of each source.
_FIRST_BATCHES = 16  # In the pool before training begins.


@dataclass(frozen=True)
class Supply:
    sources: Mapping[Source, float]
    """With the share of each."""
    sample: Callable[[Generator, Any], Samples]
    uses: int
    """How often each picture is sampled."""
    batch_size: int

    def held_out(self, source: Source) -> Batch:
        random = np.random.default_rng(0)
        return _joined([self.sample(random, picture) for picture in islice(source(0), _HELD_OUT)])


class _Drawing(IterableDataset):
    def __init__(self, supply: Supply, seed: int) -> None:
        self._supply, self._seed = supply, seed

    def __iter__(self) -> Iterator[Batch]:
        cv2.setNumThreads(1)
        parts, rows = [], 0
        for part in self._samples(np.random.default_rng([self._seed, get_worker_info().id])):
            parts.append(part)
            rows += len(part["patches"])
            if rows >= self._supply.batch_size:
                yield _joined(parts)
                parts, rows = [], 0

    def _samples(self, random: Generator) -> Iterator[Samples]:
        supply = self._supply
        sources = [source(_SEEDS * int(random.integers(1, _SEEDS))) for source in supply.sources]
        pictures: deque[Any] = deque(maxlen=_KEPT_PICTURES)
        while True:
            pictures.append(next(sources[random.choice(len(sources), p=list(supply.sources.values()))]))
            for index in random.integers(len(pictures), size=min(supply.uses, len(pictures))):
                yield supply.sample(random, pictures[index])


class Pool:
    """The latest samples, on the device that trains."""

    def __init__(self, supply: Supply, seed: int, workers: int, gigabytes: float, device: str) -> None:
        self._batch_size, self._device = supply.batch_size, device
        self._fresh = iter(DataLoader(_Drawing(supply, seed), batch_size=None, num_workers=workers))
        first = next(self._fresh)
        self._size = int(gigabytes * 1e9 / sum(values[0].nbytes for values in first.values()))
        self._rows = {
            name: values.new_empty(self._size, *values.shape[1:], device=device)
            for name, values in first.items()
        }
        self.count = 0
        """Of the samples that it has had."""
        self._lock, self._is_closed = threading.Lock(), False
        for batch in (first, *islice(self._fresh, _FIRST_BATCHES - 1)):
            self._add(batch)
        self._filling = threading.Thread(target=self._fill)
        self._filling.start()

    def batch(self) -> Batch:
        if not self._filling.is_alive():
            raise RuntimeError("No more pictures are drawn.")
        with self._lock:
            chosen = torch.randint(min(self.count, self._size), (self._batch_size,), device=self._device)
            return on_device({name: values[chosen] for name, values in self._rows.items()}, self._device)

    def close(self) -> None:
        self._is_closed = True
        self._filling.join()

    def _fill(self) -> None:
        while not self._is_closed:
            self._add(next(self._fresh))

    def _add(self, batch: Batch) -> None:
        batch = {name: values.to(self._device) for name, values in batch.items()}
        rows = len(batch["patches"])
        with self._lock:
            places = torch.arange(self.count, self.count + rows, device=self._device) % self._size
            for name, values in batch.items():
                self._rows[name][places] = values
            self.count += rows


def on_device(batch: Batch, device: str) -> Batch:
    """The patches are at full precision, with their channels last in memory, which is quicker to train on."""
    batch = {name: values.to(device) for name, values in batch.items()}
    return batch | {"patches": batch["patches"].to(torch.float32, memory_format=torch.channels_last)}


def _joined(parts: list[Samples]) -> Batch:
    """The patches are kept at half precision, so that twice as many fit in the pool."""
    labels = (name for name in parts[0] if name != "patches")
    batch = {name: torch.from_numpy(np.concatenate([part[name] for part in parts])) for name in labels}
    return batch | {"patches": torch.cat([torch.from_numpy(part["patches"]).half() for part in parts])}
