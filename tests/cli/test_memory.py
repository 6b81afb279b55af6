"""opstat memory, and the columns of bytes."""
import random

from harness import CNN, Case, perf
from jobs import kernel, launch, module, note, op

LEAK = "pytorch/leak.json.gz"


def block(ts, size, address, total=None, tid=1, name="[memory]", **more):
    """On the GPU if it has a total."""
    args = {"Bytes": size, "Addr": address, "Device Type": int(total is not None), "Device Id": 0 if total is not None else -1,
            "Total Allocated": total or 0, **{key.replace("_", " "): value for key, value in more.items()}}
    return {"ph": "i", "name": name, "pid": 1, "tid": tid, "ts": ts,
            "args": {key: value for key, value in args.items() if value is not None}}


class MemoryCase(Case):
    def tables(self, events, *args):
        report = self.report("memory", events if isinstance(events, str) else self.file(events), *args)
        self.warnings = report.warnings
        return [table["rows"] for table in report["tables"]]

    def holders(self, events, *args, key="op"):
        return {row[key]: (row["bytes"], row["blocks"]) for row in self.tables(events, *args)[1]}


class Levels(MemoryCase):
    GPU = [note("ProfilerStep#1", 0, 100), op("aten::conv2d", 10, 30), op("aten::empty", 12, 3), op("aten::relu", 50, 10),
           block(13, 400, 1, 1400, Total_Reserved=4096), block(20, -300, 9, 1100), block(55, 500, 2, 1600), block(60, -400, 1, 1200),
           block(120, 50, 3, 1250)]

    def test_a_gpu_worked_out_by_hand(self):
        [level], _ = self.tables(self.GPU)
        self.assert_has(level, device="gpu/0", start_bytes=1000, peak_bytes=1600, end_bytes=1250, peak_ns=55_000, peak_op="aten::relu",
                        older_bytes=700, reserved_bytes=4096, growth_bytes=None, refused_bytes=None)
        self.assertEqual(self.holders(self.GPU), {"aten::relu": (500, 1), "aten::conv2d": (400, 1)})
        self.assertEqual(self.holders(self.GPU, "--at", "end"), {"aten::relu": (500, 1), None: (50, 1)})
        self.assertRegex(self.opstat("memory", self.file(self.GPU)).stdout, r"700 B +43.8% +- +\(from before the recording\)")

    def test_times_limit_the_peak_and_other_filters_the_holders(self):
        self.assert_has(self.tables(self.GPU, "--to", "50us")[0][0], peak_bytes=1400, peak_op="aten::conv2d", end_bytes=1250)
        self.assertEqual(self.holders(self.GPU, "--from", "52us"), self.holders(self.GPU))
        self.assertEqual((self.holders(self.GPU, "-f", "conv"), self.tables(self.GPU, "-f", "conv")[0]),
                         ({"aten::conv2d": (400, 1)}, self.tables(self.GPU)[0]))

    def test_the_holders_take_any_key_of_their_owner(self):
        self.assertEqual(self.holders([*self.GPU, module("Conv", 9, 35)], "--by", "module", key="module"),
                         {"Conv": (400, 1), None: (500, 1)})

    def test_a_cpu_has_its_live_blocks_whatever_the_order_of_the_file(self):
        for seed in range(10):
            draw, events, live, levels = random.Random(seed), [op("a", 0, 500), op("b", 100, 100, tid=2)], {}, []
            for time in range(300):
                address, size = draw.randrange(1, 20), draw.choice([-1, 1]) * draw.randrange(1, 99)
                events.append(block(time, size, address, tid=draw.choice([1, 2])))
                live[address] = max(size, 0)
                levels.append(sum(live.values()))
            draw.shuffle(events)
            [level], holders = self.tables(events)
            self.assert_has(level, peak_bytes=max(levels), peak_ns=1000 * levels.index(max(levels)), end_bytes=levels[-1], older_bytes=None)
            self.assertEqual(sum(row["bytes"] for row in holders), max(levels))

    def test_a_real_leak(self):
        self.assertEqual(self.tables(LEAK)[0][0]["growth_bytes"], 512 * 512 * 4 + 512 * 256 * 4 + 4)
        self.assertEqual(self.holders(LEAK, "--at", "end")["aten::tanh"], (5 * 512 * 512 * 4, 5))
        self.assertIn("It grew in every run, usually by 1.5 MiB; --at end", self.opstat("memory", LEAK).stdout)

    def test_files_keep_their_own_levels(self):
        trace = str(self.file(self.GPU, "gpu"))
        levels, holders = (table["rows"] for table in self.report("memory", LEAK, trace, "--by", "stack")["tables"])
        alone = [self.tables(path, "--by", "stack") for path in (LEAK, trace)]
        self.assertEqual((levels, holders), (alone[0][0] + alone[1][0], alone[0][1] + alone[1][1]))

    def test_counters_give_levels_without_holders(self):
        counters = [{"ph": "C", "name": "Memory: gpu/1", "ts": ts, "pid": 5, "args": {"Memory: gpu/1": level}}
                    for ts, level in ((1, 70), (2, 90), (3, 20))]
        [level], holders = self.tables([op("a", 0, 9), *counters])
        self.assertEqual((level["device"], level["start_bytes"], level["peak_bytes"], level["end_bytes"], holders),
                         ("gpu/1", 70, 90, 20, []))
        log = "".join(f"==START-REPORT==\n==MEM-REPORT==, onnx.Add, n, before, {size}\n==MEM-REPORT==, onnx.Add, n, after, {size + 2}\n"
                      + perf("Add", "before", 0, 0) + perf("Add", "after", 5, 5) for size in (10, 12, 14))
        self.assert_has(self.tables(str(self.file(log)))[0][0], start_bytes=10240, peak_bytes=16384, growth_bytes=2048, peak_op="onnx.Add")

    def test_without_addresses_it_is_the_running_sum(self):
        [level], holders = self.tables([op("a", 0, 9), block(1, 30, None), block(2, 40, None), block(3, -30, None)])
        self.assertEqual((level["peak_bytes"], level["end_bytes"], holders), (70, 40, []))


class Trouble(MemoryCase):
    def test_a_refusal_is_in_every_report(self):
        events = [op("a", 0, 9), block(1, 8, 1, 8), block(2, 1 << 40, None, 8, name="[OutOfMemory]")]
        self.assert_has(self.tables(events)[0][0], refused_bytes=1 << 40, peak_bytes=8)
        for command in "report", "tree", "memory":
            self.assertIn("ran out of memory", self.opstat(command, self.file(events)).stdout)

    def test_absurd_events_are_named(self):
        for extra, kind in ((block(2, 8, 2, -5), "bad_event"), (block(2, "many", 2, 16), "bad_event"),
                            (block(2, 100, 2, 50), "lost_events")):
            self.tables([op("a", 0, 9), block(1, 8, 1, 8), extra])
            self.assertEqual(self.warnings, {kind: 1})
        self.assertIn("never saw are left out: 1", self.opstat("memory", self.file([op("a", 0, 9), block(1, -8, 1)])).stdout)
        self.refuses(["memory", self.file([block(time, 2**62 - 1, time) for time in (1, 2, 3)])], "overflows")

    def test_what_is_not_recorded_is_advised(self):
        self.assertEqual((self.tables(CNN), self.warnings), ([], {"no_spans": 1}))
        self.assertIn("profile_memory=True", self.opstat(CNN, "-c", "memory").stderr)

    def test_the_kernels_may_have_another_number(self):
        events = [op("a", 0, 9), launch(1, 1), kernel(1, 2, 1, device=2), block(1, 8, 1, 8)]
        self.assertIn("another number", self.opstat("memory", self.file(events)).stdout)


class Columns(Case):
    def test_each_event_counts_once_in_a_row(self):
        trace = self.file([note("step", 0, 100), op("outer", 10, 30), op("inner", 15, 5), op("other", 10, 30, tid=2), block(15, 100, 1),
                           block(20, -30, 7), block(40, 5, 2), block(16, 64, 3, 64)])
        report = self.report(trace, "-c", "memory,device_memory")
        self.assertEqual(report.column("memory"), {"step": 75, "outer": 70, "inner": 100, "other": 0})
        self.assertEqual(report.column("device_memory"), {"step": 64, "outer": 64, "inner": 64, "other": 0})
        self.assertEqual(self.report(trace, "--by", "category", "-c", "memory").column("memory"), {"user_annotation": 75, "cpu_op": 70})
        self.assertNotIn("memory", self.opstat(trace, "--format", "csv").stdout)
