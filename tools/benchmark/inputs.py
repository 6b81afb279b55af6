"""The benchmark's inputs. Each is made once, and kept for the next time."""
import itertools
import re
import subprocess
import sys
from pathlib import Path
from typing import Callable, Iterable, Sequence

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FOLDER = ROOT / "build-bench"
RUNS_PER_MEGABYTE = 5  # of the onnx-mlir log below


def kept(name: str, write: Callable[[Path], None]) -> Path:
    path, partial = FOLDER / name, FOLDER / "partial"
    if not path.exists():
        print(f"Making {path}", file=sys.stderr)
        FOLDER.mkdir(exist_ok=True)
        partial.unlink(missing_ok=True)
        write(partial)
        partial.rename(path)
    return path


def made(name: str, command: Sequence[object]) -> Path:
    """The file that holds the command's output."""
    def write(path: Path) -> None:
        with path.open("wb") as out:
            subprocess.run(list(map(str, command)), stdout=out, check=True)
    return kept(name, write)


def written(name: str, lines: Iterable[str]) -> Path:
    def write(path: Path) -> None:
        with path.open("w", encoding="ascii") as out:
            out.writelines(lines)
    return kept(name, write)


def tiled(trace: Path, megabytes: int) -> Path:
    return made(f"{trace.name.split('.')[0]}-{megabytes}.json", [sys.executable, HERE / "tile-trace", trace, megabytes])


def sample(name: str, megabytes: int) -> Path:
    return tiled(ROOT / "testdata" / name, megabytes)


def unalike(pytorch_trace: Path) -> Path:
    """The same trace with other letters in every event, so that the reader can learn nothing from an earlier one."""
    def write(path: Path) -> None:
        as_letters = bytes.maketrans(b"0123456789", b"abcdefghij")
        tags = (b'"tag": "%s"' % (b"%07d" % number).translate(as_letters) for number in itertools.count())
        path.write_bytes(re.sub(rb'"External id": \d+', lambda _: next(tags), pytorch_trace.read_bytes()))
    return kept("unalike-" + pytorch_trace.name, write)


def gzipped(path: Path) -> Path:
    return made(path.name + ".gz", ["gzip", "-c", path])


def onnx_mlir_log(megabytes: int) -> Path:
    return made(f"onnx-mlir-{megabytes}.log", [sys.executable, HERE / "onnx-mlir-log", "--layers", 48, "--runs",
                                               megabytes * RUNS_PER_MEGABYTE, "--sig", "--info"])


def small_trace() -> Path:
    """About 100 KB of whole events."""
    text = subprocess.check_output(["gzip", "-dc", ROOT / "testdata/pytorch/transformer.json.gz"], text=True)
    return written("small.json", [text[:text.index("\n  },\n", 100_000)], "\n  }]}\n"])


def deep_nesting(count: int) -> Path:
    return written(f"deep-{count}.json",
                   (f'{{"ph":"{"B" if i < count else "E"}","name":"f","ts":{i}}}\n' for i in range(2 * count)))


def one_node(count: int) -> Path:
    return written(f"node-{count}.log", ["==START-REPORT==\n"] + ["==PERF-REPORT==, onnx.Add, a, after, 0.000001, 1.000000\n"] * count)


def simdjson() -> Path:
    program = FOLDER / "simdjson_by_name"
    if not program.exists():
        FOLDER.mkdir(exist_ok=True)
        subprocess.run(["g++", "-O3", "-march=native", "-std=c++17", HERE / "simdjson_by_name.cpp", "-lsimdjson", "-o", program],
                       check=True)
    return program
