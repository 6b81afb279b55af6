"""Trains a small model, and records eight steps: train.py TRACE [--fixed]. docs/guide.md walks through it."""
import sys

import torch
from torch.profiler import profile, schedule


def normalise(batch: torch.Tensor) -> torch.Tensor:
    if "--fixed" in sys.argv:
        return batch / 255 - 0.5
    return torch.tensor([[pixel / 255 - 0.5 for pixel in image] for image in batch.tolist()])


torch.set_num_threads(1)
images, labels = torch.randint(256, (256, 784)), torch.randint(10, (256,))
model = torch.nn.Sequential(torch.nn.Linear(784, 1024), torch.nn.ReLU(), torch.nn.Linear(1024, 10))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)

with profile(schedule=schedule(wait=1, warmup=2, active=8, repeat=1), record_shapes=True, with_stack=True) as profiler:
    for _ in range(11):
        loss = torch.nn.functional.cross_entropy(model(normalise(images)), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        profiler.step()
profiler.export_chrome_trace(sys.argv[1])
