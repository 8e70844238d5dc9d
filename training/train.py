"""Train one network on files of scenes, and write it to vision/weights. Needs PyTorch 2.9 and onnx.

python -m training.train robots SCENES... --steps 10000
"""

import argparse
import pickle
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from training.networks import Network
from training.scenes import Scene
from training.tasks import TASKS, Labels, Task
from vision.networks import WEIGHTS

HELD_OUT = 160
"""Scenes of each file that are only used to report the loss."""


@torch.no_grad()
def held_out_losses(network: Network, task: Task, scenes: list[Scene]) -> str:
    network.eval()
    totals: Counter[str] = Counter()
    for _, batch in zip(range(24), task.batches(np.random.default_rng(0), scenes), strict=False):
        totals.update(
            {name: float(loss) / 24 for name, loss in task.losses(network(batch["patches"]), batch).items()}
        )
    network.train()
    return " ".join(f"{name} {loss:.4f}" for name, loss in totals.items())


def train(network: Network, task: Task, source: Iterator[Labels], steps: int, rate: float) -> Iterator[int]:
    """Yields the number of steps made, now and then."""
    matrices = [p for p in network.parameters() if p.ndim == 2]
    others = [p for p in network.parameters() if p.ndim != 2]
    optimisers = [
        torch.optim.Muon(matrices, lr=0.006, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=0.004, weight_decay=0.0, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: rate * min((step + 1) / 50, 1 - step / steps)
        )
        for optimiser in optimisers
    ]
    yield 0
    for step, batch in zip(range(1, steps + 1), source, strict=False):
        network.zero_grad()
        loss = torch.stack(list(task.losses(network(batch["patches"]), batch).values())).sum()
        loss.backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        if step % 4000 == 0 or step == steps:
            yield step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=TASKS)
    parser.add_argument(
        "scenes", type=Path, nargs="+", help="scenes and tables, moments (following) or pairs (hands)"
    )
    parser.add_argument("--steps", type=int, default=10000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate", type=float, default=1.0, help="a factor on the learning rate")
    parser.add_argument("--fresh", action="store_true", help="start from nothing, not from vision/weights")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    task, name = TASKS[options.network], f"{options.network}.onnx.xz"
    scenes, held_out = [], {}
    for path in options.scenes:
        with path.open("rb") as file:
            loaded = pickle.load(file)
        held_out[path.stem] = loaded[:HELD_OUT]
        scenes += loaded[HELD_OUT:]
    network, source = task.build(), task.batches(np.random.default_rng(options.seed), scenes)
    if not options.fresh:
        network.load(WEIGHTS / name, torch.cat([batch["patches"] for batch in islice(source, 8)]))
    for step in train(network, task, source, options.steps, options.rate):
        for kind, unseen in held_out.items():
            print(f"step {step}, {kind}: {held_out_losses(network, task, unseen)}", flush=True)
        network.export(options.output / name)


if __name__ == "__main__":
    main()
