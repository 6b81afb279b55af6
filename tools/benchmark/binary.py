"""Measure the readers of the binary formats, and print their tables. Exits 1 if a target is missed."""
import argparse
import contextlib
import sqlite3
import sys
from pathlib import Path
from typing import Callable, Iterable, Iterator

import inputs
from measure import MIB, OPSTAT, Tables, close_medians, medians, peak_and_spans
from wire import field, message

NAMES = [f"aten::operator_{i}" for i in range(200)]
THREADS = 4
BATCH = 1000  # calls in a row on one thread
TABLES = {"NVTX_EVENTS": "text", "CUPTI_ACTIVITY_KIND_RUNTIME": "nameId", "CUPTI_ACTIVITY_KIND_KERNEL": "demangledName"}


def calls(count: int) -> Iterator[tuple[int, int, int]]:
    """The thread, the start in us and the name of calls of 8 us, each with a child of 3 us that has the next name."""
    for i in range(count // 2):
        yield i // BATCH % THREADS + 1, 10 * i, i * 7 % (len(NAMES) - 1)


def as_json(count: int) -> Iterable[bytes]:
    """With the fields of PyTorch's shortest events, and no blanks."""
    yield b'{"traceEvents":['
    for thread, start, name in calls(count):
        for op, offset, duration in (name, 0, 8), (name + 1, 1, 3):
            yield (f'{{"ph":"X","cat":"cpu_op","name":"{NAMES[op]}","pid":4711,"tid":{thread},"ts":{10**12 + start + offset}.125,'
                   f'"dur":{duration}.000,"args":{{"External id":{start},"Record function id":0,"Ev Idx":{start}}}}},\n').encode()
    yield b"{}]}"


def as_xplane(count: int) -> Iterable[bytes]:
    """One plane, whose events have a stat each."""
    lines = {thread + 1: bytearray(message((1, thread + 1), (2, "worker"))) for thread in range(THREADS)}
    stat = field(4, message((1, 1), (4, 7)))
    for thread, start, name in calls(count):
        for op, offset, duration in (name, 0, 8), (name + 1, 1, 3):
            lines[thread] += field(4, message((1, op + 1), (2, (start + offset) * 10**6), (3, duration * 10**6)) + stat)
    names = [(4, message((1, id), (2, field(2, name)))) for id, name in enumerate(NAMES, 1)]
    yield field(1, message((2, "/host:CPU"), *((3, bytes(line)) for line in lines.values()), *names,
                           (5, message((1, 1), (2, field(2, "run_id"))))))


def as_perfetto(count: int) -> Iterable[bytes]:
    """As Chromium writes: a sequence for each thread, with interned names and a clock that steps."""
    def event(thread: int, step: int, *fields: tuple[int, int]) -> bytes:
        return field(1, message((8, step), (13, 2), (11, message(*fields)), (3, 1000), (10, thread)))

    interned = message((1, message((1, 1), (2, "cpu_op"))), *((2, message((1, id), (2, name))) for id, name in enumerate(NAMES, 1)))
    clocks = message((1, message((1, 6), (2, 0))), (1, message((1, 64), (2, 0), (3, 1), (4, 1000))))
    for thread in range(1, THREADS + 1):
        yield field(1, message((10, thread), (13, 1), (59, message((58, 64), (11, field(11, thread)))), (12, interned), (6, clocks)))
        yield field(1, message((10, thread), (60, message((1, thread), (4, message((1, 4711), (2, thread)))))))
    packets = {(thread, name): event(thread, 2, (9, 1), (3, 1), (10, name + 1)) + event(thread, 1, (9, 1), (3, 1), (10, name + 2)) +
               event(thread, 3, (9, 2)) + event(thread, 4, (9, 2))
               for thread in range(1, THREADS + 1) for name in range(len(NAMES) - 1)}
    for thread, _, name in calls(count):
        yield packets[thread, name]


def generated(name: str, count: int, pieces: Callable[[int], Iterable[bytes]]) -> Path:
    def write(path: Path) -> None:
        with path.open("wb") as out:
            out.writelines(pieces(count))
    return inputs.kept(f"{count}-spans.{name}", write)


def nsys_export(count: int) -> Path:
    """A range, its launch and the kernel, over and over."""
    def write(path: Path) -> None:
        process, steps = 1 << 48 | 11 << 24, range(count // 3)
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.executescript((inputs.ROOT / "testdata/nsys/two_ranks.sql").read_text() + "PRAGMA page_size = 4096; VACUUM;")
            db.executemany("INSERT INTO StringIds VALUES (?, ?)",
                           ((100 + i, f"void at::native::elementwise_kernel<{i}, float>(int, float *)") for i in range(len(NAMES))))
            db.executemany("INSERT INTO NVTX_EVENTS VALUES (?, ? + 8000, 59, ?, ?, NULL)",
                           ((10**4 * i, 10**4 * i, NAMES[i % len(NAMES)], process + 1) for i in steps))
            db.executemany("INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (? + 1000, ? + 4000, 0, ?, ?, 1)",
                           ((10**4 * i, 10**4 * i, process + 1, 10 + i) for i in steps))
            db.executemany("INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (? + 5000, ? + 9000, 0, 7, ?, ?, ?, 4, 1)",
                           ((10**4 * i, 10**4 * i, 10 + i, process, 100 + i % len(NAMES)) for i in steps))
            db.commit()
    return inputs.kept(f"{count}-spans.sqlite", write)


def measure(bench: Tables, count: int = 5_000_000) -> None:
    json, xplane, perfetto = (generated(name, count, pieces) for name, pieces in
                              [("json", as_json), ("xplane.pb", as_xplane), ("pftrace", as_perfetto)])
    export = nsys_export(count)
    sums = "".join(f"SELECT {name}, count(*), sum(end - start) FROM {table} GROUP BY 1;" for table, name in TABLES.items())
    of_json, of_xplane, of_perfetto = close_medians([[OPSTAT, "-j1", path] for path in (json, xplane, perfetto)], bench.rounds)
    of_export, of_shell = medians([[OPSTAT, "-j1", export], ["sqlite3", export, sums]], bench.rounds)
    bench.head(f"{count:,} spans, `-j 1`", "opstat, ms", "Against", "ms", "Ratio", "Target")
    bench.compare("XPlane", of_xplane, "the same spans as JSON", of_json, within=1)
    bench.compare("Perfetto", of_perfetto, "the same spans as JSON", of_json, within=1.15)
    bench.compare("Nsight Systems", of_export, "`sqlite3`", of_shell, within=1.5)

    bench.head("Work", "Spans", "Peak, MiB", "Limit, MiB")
    for name, path, held in ("XPlane", xplane, xplane.stat().st_size), ("Perfetto", perfetto, 0), ("Nsight Systems", export, 0):
        peak, spans = peak_and_spans(path)
        limit = 24 + (64 * spans + held) / MIB
        bench.row(name, f"{spans:,}", f"{peak:.0f}", f"{limit:.0f}", met=peak <= limit)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spans", type=int, default=5_000_000, help="in each input (5000000)")
    parser.add_argument("--rounds", type=int, default=5, help="of three timed runs each, or nine for close rivals (5)")
    args = parser.parse_args()
    bench = Tables(args.rounds)
    measure(bench, args.spans)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
