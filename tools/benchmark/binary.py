"""Measure the readers of the binary formats, and print their tables. Exits 1 if a target is missed."""
import argparse
import contextlib
import sqlite3
import sys
from pathlib import Path
from typing import Callable, Iterable, Iterator, Sequence

import inputs
from measure import MIB, OPSTAT, Tables, close_medians, medians, peak_and_spans
from wire import field, message

NAMES = [f"aten::operator_{i}" for i in range(200)]
THREADS = 4
BATCH = 1000  # calls in a row on one thread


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


def database(name: str, count: int, script: str, inserts: Sequence[str]) -> Path:
    """A range, its launch and the kernel, over and over. Each insert is made for every step `i`, which starts at `t`."""
    def write(path: Path) -> None:
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.executescript((inputs.ROOT / "testdata" / script).read_text() + "PRAGMA page_size = 4096; VACUUM;")
            for insert in inserts:
                db.execute("WITH RECURSIVE steps(i, t) AS (SELECT 0, 10000 UNION ALL SELECT i + 1, t + 10000 FROM steps "
                           f"LIMIT {count // 3}) INSERT INTO {insert}")
            db.commit()
    return inputs.kept(f"{count}-spans.{name}", write)


def databases(count: int) -> dict[str, tuple[Path, str]]:
    """Each with the SQL that adds up its spans by name."""
    process, few = 1 << 48 | 11 << 24, f"FROM steps LIMIT {len(NAMES)}"
    op, name = f"'aten::operator_' || (i % {len(NAMES)})", f"100 + i % {len(NAMES)}"
    kernel = "'void at::native::elementwise_kernel<' || i || '>()'"
    nsys = database("sqlite", count, "nsys/two_ranks.sql", [
        f"StringIds SELECT 100 + i, {kernel} {few}",
        f"NVTX_EVENTS SELECT t, t + 8000, 59, {op}, {process + 1}, NULL FROM steps",
        f"CUPTI_ACTIVITY_KIND_RUNTIME SELECT t + 1000, t + 4000, 0, {process + 1}, 10 + i, 1 FROM steps",
        f"CUPTI_ACTIVITY_KIND_KERNEL SELECT t + 5000, t + 9000, 0, 7, 10 + i, {process}, {name}, 4, 1 FROM steps"])
    rocpd = database("db", count, "amd/rocpd.sql", [
        f"rocpd_info_kernel_symbol_a SELECT 100 + i, '', {kernel} {few}",
        f"rocpd_event_a SELECT 100 + 3 * i + k, k + 1, 100 + 2 * i + (k != 1), iif(k = 1, json_object('message', {op}), '{{}}') "
        "FROM steps, (SELECT 0 k UNION SELECT 1 UNION SELECT 2)",
        "rocpd_region_a SELECT NULL, 1, 1, t + 1000 * k, t + 8000 - 4000 * k, 5 + 2 * k, 101 + 3 * i - k "
        "FROM steps, (SELECT 0 k UNION SELECT 1) ORDER BY i, k DESC",
        f"rocpd_kernel_dispatch_a SELECT NULL, 1, 8, {name}, 0, t + 5000, t + 9000, 1, 102 + 3 * i FROM steps"])
    rpd = database("rpd", count, "amd/rpd.sql", [
        f"rocpd_string SELECT 100 + i, {kernel} {few}",
        f"rocpd_ustring SELECT 100 + i, {op} FROM steps",
        "rocpd_api SELECT 100 + 2 * i + k, 11, 21, t + 1000 * k, t + 8000 - 4000 * k, 2 + k, iif(k, 1, 100 + i) "
        "FROM steps, (SELECT 0 k UNION SELECT 1) ORDER BY 1",
        f"rocpd_op SELECT 100 + i, 2, 0, t + 5000, t + 9000, {name}, 7 FROM steps",
        "rocpd_api_ops SELECT NULL, 101 + 2 * i, 100 + i FROM steps"])

    def sums(*tables: tuple[str, str]) -> str:
        return "".join(f"SELECT {key}, count(*), sum(end - start) FROM {table} GROUP BY 1;" for table, key in tables)
    return {
        "Nsight Systems": (nsys, sums(("NVTX_EVENTS", "text"), ("CUPTI_ACTIVITY_KIND_RUNTIME", "nameId"),
                                      ("CUPTI_ACTIVITY_KIND_KERNEL", "demangledName"))),
        "rocpd": (rocpd, sums(("rocpd_region_a JOIN rocpd_event_a e ON e.id = event_id", "iif(name_id = 5, extdata, name_id)"),
                              ("rocpd_kernel_dispatch_a", "kernel_id"))),
        "rpd": (rpd, sums(("rocpd_api JOIN rocpd_ustring u ON u.id = args_id", "iif(apiName_id = 2, string, apiName_id)"),
                          ("rocpd_op", "description_id")))}


def measure(bench: Tables, count: int = 5_000_000) -> None:
    json, xplane, perfetto = (generated(name, count, pieces) for name, pieces in
                              [("json", as_json), ("xplane.pb", as_xplane), ("pftrace", as_perfetto)])
    tables = databases(count)
    of_json, of_xplane, of_perfetto = close_medians([[OPSTAT, "-j1", path] for path in (json, xplane, perfetto)], bench.rounds)
    bench.head(f"{count:,} spans, `-j 1`", "opstat, ms", "Against", "ms", "Ratio", "Target")
    bench.compare("XPlane", of_xplane, "the same spans as JSON", of_json, within=1)
    bench.compare("Perfetto", of_perfetto, "the same spans as JSON", of_json, within=1.15)
    for name, (path, sums) in tables.items():
        ours, of_shell = medians([[OPSTAT, "-j1", path], ["sqlite3", path, sums]], bench.rounds)
        bench.compare(name, ours, "`sqlite3`", of_shell, within=1.5)

    bench.head("Work", "Spans", "Peak, MiB", "Limit, MiB")
    for name, path, held in [("XPlane", xplane, xplane.stat().st_size), ("Perfetto", perfetto, 0),
                             *((name, path, 0) for name, (path, _) in tables.items())]:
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
