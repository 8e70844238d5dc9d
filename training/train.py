"""Train one network, on a GPU if there is one, and write it to vision/weights. Needs PyTorch 2.9 and onnx.

python -m training.train following --minutes 10 --workers 6 --pool 25
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

import torch

from training.networks import Network
from training.supply import Batch, Pool, on_device
from training.tasks import TASKS, Task
from vision.networks import WEIGHTS

_REPORTS = 4
_WARM_UP = 0.08  # The share of the time in which the learning rate rises, and the pool fills.


@torch.no_grad()
def held_out_losses(network: Network, task: Task, batch: Batch) -> str:
    network.eval()
    losses = task.losses(network(batch["patches"]), batch)
    network.train()
    return " ".join(f"{name} {loss:.4f}" for name, loss in losses.items())


def train(network: Network, task: Task, pool: Pool, seconds: float, rate: float) -> Iterator[int]:
    """Yields the number of steps made, now and then."""
    matrices = [p for p in network.parameters() if p.ndim == 2]
    others = [p for p in network.parameters() if p.ndim != 2]
    optimisers = [
        torch.optim.Muon(matrices, lr=0.006, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=0.004, weight_decay=0.0, fused=True),
    ]
    begun, reports = time.monotonic(), 0
    for step in count():
        done = (time.monotonic() - begun) / seconds
        if done >= reports / _REPORTS:
            reports += 1
            yield step
        if done >= 1:
            return
        network.zero_grad()
        batch = pool.batch()
        torch.stack(list(task.losses(network(batch["patches"]), batch).values())).sum().backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * rate * min(done / _WARM_UP, 1 - done)
            optimiser.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=TASKS)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--workers", type=int, default=1, help="processes that draw pictures")
    parser.add_argument("--pool", type=float, default=4, help="gigabytes of samples, kept on the GPU if any")
    parser.add_argument("--seed", type=int, default=0, help="take another for each run")
    parser.add_argument("--rate", type=float, default=1.0, help="a factor on the learning rate")
    parser.add_argument("--fresh", action="store_true", help="start from nothing, not from vision/weights")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    if min(options.minutes, options.workers, options.pool) <= 0:
        parser.error("--minutes, --workers and --pool must be above 0")
    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    device = "cuda" if torch.cuda.is_available() else "cpu"
    task, name = TASKS[options.network], f"{options.network}.onnx.xz"
    with closing(Pool(task.supply, options.seed, options.workers, options.pool, device)) as pool:
        held_out = {
            source.__name__: on_device(task.supply.held_out(source), device) for source in task.supply.sources
        }
        network = task.build().to(device)
        if not options.fresh:
            network.load(WEIGHTS / name, torch.cat([pool.batch()["patches"] for _ in range(4)]))
        for step in train(network, task, pool, options.minutes * 60, options.rate):
            print(f"step {step}, {pool.count} samples")
            for kind, batch in held_out.items():
                print(f"  {kind}: {held_out_losses(network, task, batch)}", flush=True)
            network.export(options.output / name)


if __name__ == "__main__":
    main()
