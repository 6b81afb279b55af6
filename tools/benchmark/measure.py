"""Times commands, and prints the rows of a table against their targets."""
import json
import shlex
import statistics
import subprocess
from typing import Optional, Sequence

import inputs

Command = Sequence[object]

OPSTAT = inputs.ROOT / "build/opstat"
MIB = 1 << 20


def medians(commands: Sequence[Command], rounds: int, runs: int = 3) -> list[float]:
    """In seconds. The commands take turns, so that a slow spell of the machine falls on all alike."""
    results = inputs.FOLDER / "times.json"
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        # Into a pipe, since grep stops at the first match when it writes to /dev/null.
        subprocess.run(["hyperfine", "-N", "--warmup", str(int(runs > 1)), "--runs", str(runs), "--export-json", results,
                        "--output", "pipe" if any(c[0] == "grep" for c in commands) else "null",
                        *(shlex.join(map(str, command)) for command in commands)], check=True, capture_output=True)
        for kept, result in zip(times, json.loads(results.read_text())["results"]):
            kept += result["times"]
    return [statistics.median(each) for each in times]


def close_medians(commands: Sequence[Command], rounds: int) -> list[float]:
    """For times that differ by little more than their noise: three times the runs, and a turn after each."""
    return medians(commands, 9 * rounds, runs=1)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{int(seconds < 0.01)}f}"


def peak(command: Command) -> float:
    """In MiB."""
    done = subprocess.run(list(map(str, ["time", "-f", "%M", *command])), check=True, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True)
    return int(done.stderr.split()[-1]) / 1024


def peak_and_spans(*args: object) -> tuple[float, int]:
    done = subprocess.run(list(map(str, ["time", "-f", "%M", OPSTAT, "-q", "--format=json", *args])), check=True,
                          capture_output=True, text=True)
    return int(done.stderr) / 1024, sum(table["spans"] for table in json.loads(done.stdout)["tables"])


class Tables:
    def __init__(self, rounds: int) -> None:
        self.rounds, self.missed = rounds, 0

    def row(self, *cells: str, met: bool = True) -> None:
        self.missed += not met
        print("| " + " | ".join(cells) + (" |" if met else " **missed** |"), flush=True)

    def head(self, *titles: str) -> None:
        print("\n| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")

    def compare(self, work: str, ours: float, peer: str, theirs: float, faster: Optional[float] = None,
                within: Optional[float] = None) -> None:
        ratio = f"{theirs / ours:.1f}x as fast" if within is None and ours <= theirs else f"{ours / theirs:.2f}x the time"
        target = f"{faster:g}x" if faster else f"at most {within:g}x" if within else ""
        self.row(work, milliseconds(ours), peer, milliseconds(theirs), ratio, target,
                 met=(not faster or theirs >= faster * ours) and (not within or ours <= within * theirs))
