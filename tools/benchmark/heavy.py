"""Measure the inputs whose size lies in their rows rather than their bytes, at one and at ten times the size.
Exits 1 if a target is missed."""
import argparse
import json
import random
import sys
from pathlib import Path
from typing import Callable, NamedTuple, Optional

import inputs
from measure import MIB, OPSTAT, Command, Tables, medians, milliseconds, peak

MILLION = 10**6
MOST_GROWTH = 20  # They outgrow the caches on the way. Quadratic would be 100.


def events(name: str, count: int, fields: Callable[[int], str]) -> Path:
    return inputs.written(f"{name}-{count}.json", (f'{{"ph":"X",{fields(i)},"ts":{2 * i},"dur":1}}\n' for i in range(count)))


def names(count: int) -> Command:
    return [events("names", count, lambda i: f'"name":"op{i}"')]


def threads(count: int) -> Command:
    return [events("threads", count, lambda i: f'"name":"op","pid":1,"tid":{i}'), "--by", "thread"]


def args(count: int) -> Command:
    return [events("args", count, lambda i: f'"name":"op","args":{{"id":{i}}}'), "--by", "arg.id"]


def saved(count: int) -> Command:
    return [inputs.made(f"saved-{count}.json", [OPSTAT, *names(count), "--format", "json"])]


def ranks(count: int) -> Command:
    """A file for each rank, with 5 steps of 10 ops."""
    def write(folder: Path) -> None:
        folder.mkdir()
        for rank in range(count):
            spans = [f'{{"ph":"X","cat":"cpu_op","name":"op{op}","ts":{1000 * step + 50 * op},"dur":{1 + (rank + step * op) % 40}}}'
                     for step in range(5) for op in range(10)]
            spans += [f'{{"ph":"X","cat":"user_annotation","name":"ProfilerStep#{step}","ts":{1000 * step},"dur":900}}'
                      for step in range(5)]
            (folder / f"{rank}.json").write_text(f'{{"distributedInfo":{{"rank":{rank}}},"traceEvents":[{",".join(spans)}]}}')
    folder = inputs.kept(f"{count}-ranks", write)
    return ["diff", folder, folder, "--by", "rank,op"]


def nights(count: int) -> Command:
    """A saved report for each night, with 3 recordings of 10 runs of 20 ops."""
    def write(folder: Path) -> None:
        folder.mkdir()
        draw = random.Random(1)
        for night in range(count):
            rows = [{"op": f"op{op}", "file": str(file), "run": run, "count": 1, "self_ns": draw.randrange(10**5, 10**5 + 3000)}
                    for file in range(3) for run in range(1, 11) for op in range(20)]
            report = {"schema": "opstat/1", "by": ["op", "file", "run"], "options": {}, "warnings": [],
                      "inputs": [{"path": str(file), "format": "chrome", "runs": 10} for file in range(3)],
                      "tables": [{"scope": "host", "hidden_rows": 0, "rows": [{**row, "total_ns": row["self_ns"]} for row in rows]}]}
            (folder / f"{night}.json").write_text(json.dumps(report))
    return ["trend", inputs.kept(f"{count}-nights", write)]


def own_rows(runs: int) -> Path:
    """An onnx-mlir log in which each run has an op and a node of its own."""
    return inputs.written(f"own-rows-{runs}.log", (f"==START-REPORT==\n==PERF-REPORT==, onnx.Op{run}, n{run}, after, 0.000001, 1.000000\n"
                                                   for run in range(runs)))


def chatter(lines: int) -> Command:
    table = (inputs.ROOT / "testdata/tables/pytorch-cuda.txt").read_text()
    return [inputs.written(f"chatter-{lines}.log", [table, *(f"epoch {i}: loss 0.{i}, 12 samples/s\n" for i in range(lines))])]


class Work(NamedTuple):
    name: str
    words: Callable[[int], Command]  # for a size
    size: int
    bytes_each: Optional[int] = None  # the limit of memory, beside 24 MiB


WORKS = [
    Work("a million distinct names", names, MILLION, 300),
    Work("a million threads, `--by thread`", threads, MILLION, 400),
    Work("a million args, `--by arg.id`", args, MILLION, 300),
    Work("a saved report of a million rows", saved, MILLION, 400),
    Work("the same, written as JSON", lambda size: [*saved(size), "--format", "json"], MILLION, 400),
    Work("the same, as a page", lambda size: [*saved(size), "--format", "html"], MILLION, 400),
    Work("`diff --by rank,op`, 10,000 ranks", ranks, 10_000),
    Work("`trend`, 1,000 nights", nights, 1000, 64 * 600),
    Work("`diff`, 100,000 runs with rows of their own", lambda size: ["diff", own_rows(size), own_rows(size)], 100_000),
    Work("the same, `--per-run median`", lambda size: [own_rows(size), "--per-run", "median"], 100_000),
    Work("the same, `make-report`", lambda size: ["make-report", "-r", own_rows(size), "-l", "1"], 100_000),
    Work("`make-report`, one node a million times", lambda size: ["make-report", "-r", inputs.one_node(size)], MILLION),
    Work("a table and a million lines of other output", chatter, MILLION),
    Work("nesting a million deep", lambda size: [inputs.deep_nesting(size)], MILLION),
]


def measure(bench: Tables) -> None:
    bench.head("Work", "A tenth, ms", "All, ms", "Growth", "A tenth, MiB", "All, MiB", "Limit, MiB")
    for work in WORKS:
        sizes = work.size // 10, work.size
        commands = [[OPSTAT, *work.words(size)] for size in sizes]
        times, peaks = medians(commands, bench.rounds, runs=1), [peak(command) for command in commands]
        limits = [24 + work.bytes_each * size / MIB if work.bytes_each else float("inf") for size in sizes]
        bench.row(work.name, *map(milliseconds, times), f"{times[1] / times[0]:.1f}x", *(f"{each:.0f}" for each in peaks),
                  f"{limits[1]:.0f}" if work.bytes_each else "",
                  met=times[1] <= MOST_GROWTH * times[0] and all(each <= limit for each, limit in zip(peaks, limits)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="of one timed run each (5)")
    bench = Tables(parser.parse_args().rounds)
    measure(bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
