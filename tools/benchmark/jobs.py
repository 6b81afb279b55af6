"""Measure `memory` and `ranks` against the default report, at one and at ten times the size."""
import gzip
import re
import statistics
from pathlib import Path

import inputs
from measure import MIB, OPSTAT, Command, Tables, close_medians, milliseconds, peak

COLLECTIVES_OF_A_RANK = 5


def job(count: int) -> Path:
    """Copies of a real job's ranks, of which one is its straggler."""
    def write(folder: Path) -> None:
        folder.mkdir()
        usual, late = (gzip.decompress((inputs.ROOT / f"testdata/pytorch-job/rank-{rank}.json.gz").read_bytes()).decode()
                       for rank in (0, 1))
        for rank in range(count):
            text = re.sub(r'"rank": \d+, "world_size": 3', f'"rank": {rank}, "world_size": {count}', late if rank == 1 else usual, count=1)
            (folder / f"{rank}.json").write_text(text)
    return inputs.kept(f"job-of-{count}", write)


def usual_peak(command: Command) -> float:
    """One reading varies by 0.5 MiB either way, which is nearly half of what the small trace's events are allowed."""
    return statistics.median(peak(command) for _ in range(41))


def row(bench: Tables, name: str, command: str, path: Path, most_time: float, limit: float) -> None:
    usual, time = close_medians([[OPSTAT, path], [OPSTAT, command, path]], bench.rounds)
    most = usual_peak([OPSTAT, command, path])
    bench.row(name, milliseconds(time), milliseconds(usual), f"{time / usual:.2f}x", f"at most {most_time}x", f"{most:.1f}", f"{limit:.1f}",
              met=time <= most_time * usual and most <= limit)


def measure(bench: Tables) -> None:
    bench.head("Work", "ms", "Default report, ms", "Ratio", "Target", "Peak, MiB", "Limit, MiB")
    for megabytes in 40, 400:
        trace = inputs.sample("pytorch/leak.json.gz", megabytes)
        events = trace.read_bytes().count(b'"[memory]"')
        row(bench, f"`memory`, {events:,} events", "memory", trace, 1.75, usual_peak([OPSTAT, trace]) + 64 * events / MIB)
    for count in 102, 1024:
        folder = job(count)
        in_hand = 4 * (folder / "0.json").stat().st_size
        row(bench, f"`ranks`, {count:,} ranks", "ranks", folder, 2, 24 + (in_hand + 200 * COLLECTIVES_OF_A_RANK * count) / MIB)
