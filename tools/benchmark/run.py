"""Measure opstat against its peers and print the tables of docs/performance.md. Exits 1 if a target is missed."""
import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Sequence

import binary
import heavy
import inputs
import jobs
from measure import MIB, OPSTAT, Command, Tables, close_medians, medians, milliseconds, peak, peak_and_spans

MAWK = ["mawk", "-F", ", ", '$4=="after"{n[$2]++;t[$2]+=$5}END{for(k in n)print k,n[k],t[k]}']
PYTHON = """import collections, json, sys
total = collections.Counter()
for event in json.load(open(sys.argv[1]))["traceEvents"]:
    total[event["name"]] += event.get("dur", 0)
print(total)"""
JQ = "reduce .traceEvents[] as $e ({}; .[$e.name] += $e.dur)"
DUCKDB = ("select e.name, sum(e.dur) from (select unnest(traceEvents) e from read_json('{}', maximum_object_size=2000000000, "
          "columns={{traceEvents: 'struct(name text, dur double)[]'}})) group by 1")


class Bench(Tables):
    def __init__(self, megabytes: int, rounds: int) -> None:
        super().__init__(rounds)
        self.megabytes = megabytes

    def trace(self, name: str, path: Path, groupings: Sequence[str]) -> None:
        theirs, ours, single = medians([[inputs.simdjson(), path], [OPSTAT, path], [OPSTAT, "-j1", path]], self.rounds)
        self.compare(name, ours, "simdjson", theirs, faster=3)
        self.compare(f"{name}, `-j 1`", single, "simdjson", theirs, faster=2)
        usual, *grouped = close_medians([[OPSTAT, path], *([OPSTAT, "--by", by, path] for by in groupings)], self.rounds)
        for by, time in zip(groupings, grouped):
            self.compare(f"{name}, `--by {by}`", time, "default report", usual, within=1.5)

    def why(self, path: Path) -> None:
        """The commands that say why, against the default report."""
        commands = [["why"], ["gpu"], ["tree"], ["calls"], ["-c", "+gpu,flops_per_s"]]
        usual, *times = close_medians([[OPSTAT, path], *([OPSTAT, *words, path] for words in commands)], self.rounds)
        spans = peak_and_spans(path)[1]
        self.head("On the GPU trace", "ms", "Default report, ms", "Ratio", "Target", "Peak, MiB", "Limit, MiB")
        for words, time in zip(commands, times):
            ratio, bytes_a_span = (2.5, 160) if words == ["why"] else (1.75, 96)
            most, limit = peak([OPSTAT, *words, path]), 24 + bytes_a_span * spans / MIB
            self.row(f"`{' '.join(words)}`", milliseconds(time), milliseconds(usual), f"{time / usual:.2f}x", f"at most {ratio}x",
                     f"{most:.0f}", f"{limit:.0f}", met=time <= ratio * usual and most <= limit)

    def speed(self, traces: dict[str, Path]) -> None:
        self.head("Work", "opstat, ms", "Against", "ms", "Ratio", "Target")
        for name, path in traces.items():
            if "GPU" in name:
                self.trace(name, path, ["op,shape", "launcher"])
            elif "B/E" not in name:
                self.trace(name, path, ["op,shape"])
            else:
                ours, theirs = medians([[OPSTAT, path], [inputs.simdjson(), path]], self.rounds)
                self.compare(name, ours, "simdjson", theirs, faster=2)

        unalike = inputs.unalike(traces["PyTorch CPU"])
        ours, theirs = medians([[OPSTAT, unalike], [inputs.simdjson(), unalike]], self.rounds)
        self.compare("PyTorch CPU, no two events alike", ours, "simdjson", theirs)

        packed = inputs.gzipped(traces["PyTorch CPU"])
        ours, zcat, igzip = medians([[OPSTAT, packed], ["zcat", packed], ["igzip", "-dc", packed]], self.rounds)
        self.compare("PyTorch CPU, gzipped", ours, "`zcat`", zcat, faster=2.5)
        self.compare("PyTorch CPU, gzipped", ours, "`igzip -dc`", igzip)

        log = inputs.onnx_mlir_log(self.megabytes)
        report, drop_in, mawk, grep = medians([[OPSTAT, log], [OPSTAT, "make-report", "-r", log], [*MAWK, log],
                                               ["grep", "-c", "after", log]], self.rounds)
        self.compare("onnx-mlir", report, "mawk", mawk, faster=5)
        self.compare("onnx-mlir, `make-report`", drop_in, "mawk", mawk, faster=5)
        self.compare("onnx-mlir", report, "`grep -c after`", grep)

        small = inputs.small_trace()
        ours, wc = medians([[OPSTAT, small], ["wc", "-l", small]], self.rounds, runs=100)
        self.compare("a trace of 100 KB", ours, "`wc -l`", wc, within=5)

    def others(self, path: Path) -> None:
        """These are slow, so they run once."""
        ours, wc = medians([[OPSTAT, path], ["wc", "-l", path]], self.rounds)
        self.compare("PyTorch CPU", ours, "`wc -l`", wc)
        peers: dict[str, Command] = {"Python's json": [sys.executable, "-c", PYTHON, path], "jq": ["jq", JQ, path],
                                     "DuckDB": ["duckdb", "-c", DUCKDB.format(path)]}
        for name, command in peers.items():
            if shutil.which(str(command[0])):
                self.compare("PyTorch CPU", ours, name, medians([command], 1, runs=1)[0])

    def memory(self, files: dict[str, Path]) -> None:
        self.head("Work", "Spans", "Peak, MiB", "Limit, MiB")
        for name, path in files.items():
            most, spans = peak_and_spans(path)
            limit = 24 + 64 * spans / MIB
            self.row(name, f"{spans:,}", f"{most:.0f}", f"{limit:.0f}", met=most <= limit)
        most, spans = peak_and_spans("-j2", *[inputs.sample("pytorch/transformer.json.gz", self.megabytes // 4)] * 64)
        limit = 24 + 4 * spans / MIB
        self.row("64 files, limited as 4 of them", f"{spans:,}", f"{most:.0f}", f"{limit:.0f}", met=most <= limit)

    def growth(self) -> None:
        self.head("Work", "A tenth, ms", "All, ms", "Growth", "Target")
        tenth, whole = medians([[OPSTAT, inputs.sample("pytorch/transformer.json.gz", size)]
                                for size in (self.megabytes, 10 * self.megabytes)], self.rounds)
        self.row(f"PyTorch CPU, {self.megabytes / 100:g} GB", milliseconds(tenth), milliseconds(whole), f"{whole / tenth:.1f}x",
                 "at most 11x", met=whole <= 11 * tenth)


def describe_machine() -> None:
    cpu = next((line.split(":")[1].strip() for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line), "")
    print(f"{len(os.sched_getaffinity(0))} cores of {cpu}")
    for command in ("cc --version", "pkg-config --modversion simdjson libisal", "wc --version", "gzip --version", "grep --version",
                    "mawk -W version", "python3 --version", "jq --version", "duckdb --version"):
        if shutil.which(command.split()[0]):
            output = subprocess.run(command.split(), capture_output=True, text=True, check=False).stdout.splitlines()
            print(f"{command}:", *output[:2 if "pkg-config" in command else 1])


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("--gpu", type=Path, metavar="TRACE", help="a PyTorch GPU trace to tile; without one, its rows are left out")
    parser.add_argument("--size", type=int, default=400, metavar="MB", help="of each input (400)")
    parser.add_argument("--rounds", type=int, default=5, help="of three timed runs each, or nine for close rivals (5)")
    parser.add_argument("--quick", action="store_true", help="leave out the slow peers and the inputs of ten times the size")
    args = parser.parse_args()

    traces = {"PyTorch CPU": inputs.sample("pytorch/transformer.json.gz", args.size),
              **({"PyTorch GPU": inputs.tiled(args.gpu, args.size)} if args.gpu else {}),
              "ONNX Runtime": inputs.sample("onnxruntime/encoder.json.gz", args.size),
              "CMake (B/E)": inputs.sample("cmake/configure.json.gz", args.size)}
    describe_machine()
    bench = Bench(args.size, args.rounds)
    bench.speed(traces)
    if not args.quick:
        bench.others(traces["PyTorch CPU"])
    if args.gpu:
        bench.why(traces["PyTorch GPU"])
    bench.memory({**traces, "onnx-mlir": inputs.onnx_mlir_log(args.size)})
    jobs.measure(bench)
    binary.measure(bench)
    if not args.quick:
        bench.growth()
        heavy.measure(bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
