"""opstat ranks, on made-up jobs whose answer is known, and on a real one."""
import json
import random

from harness import DATA, RANK, Case, span
from jobs import launch, note, op

JOB = "pytorch-job"
TRANSFER = 100


def job(size, steps, delay=lambda rank, step: 0, groups=None, with_seq=False, shift=0, world=None):
    """The trace of each rank. In a step it works for 1000 us and its delay, and then joins a collective of each of its groups."""
    groups, traces, free = groups or {None: range(size)}, [[] for _ in range(size)], [0] * size
    for step in range(steps):
        began = free[:]
        for rank in range(size):
            traces[rank] += [op("work", free[rank], 1000), op("load", free[rank] + 1000, 10 + delay(rank, step))]
            free[rank] += 1010 + delay(rank, step)
        for name, members in groups.items():
            end = max(free[rank] for rank in members) + 2 + TRANSFER
            for rank in members:
                number = len(traces[rank])
                args = {"correlation": number, "Collective name": "allreduce", "In msg nelems": 1000, "dtype": "Float",
                        "Group size": len(members),
                        **({"Process Group Name": name} if name else {}), **({"Seq": step} if with_seq else {})}
                traces[rank] += [launch(number, free[rank]),
                                 span("ncclDevKernel_Generic", free[rank] + 2, end - free[rank] - 2, cat="kernel", pid=0, args=args)]
                free[rank] = end
        for rank in range(size):
            traces[rank].append(note(f"ProfilerStep#{step}", began[rank], free[rank] - began[rank]))
    return [{"distributedInfo": {"rank": rank, "world_size": world or size, "pg_count": len(groups)},
             "traceEvents": [{**event, "ts": event["ts"] + 10**6 + shift * rank} for event in events]}
            for rank, events in enumerate(traces)]


def slow(late_rank, by=500):
    return lambda rank, step: by * (rank == late_rank)


class RanksCase(Case):
    def folder(self, traces, name="job"):
        return [self.file(trace, f"{name}/{number}.json") for number, trace in enumerate(traces)][0].parent

    def tables(self, *args):
        report = self.report("ranks", *args)
        self.warnings = report.warnings
        return {table["table"]: table["rows"] for table in report["tables"]}

    def lates(self, traces, *args):
        return [row["late_ns"] // 1000 for row in self.tables(self.folder(traces), *args)["ranks"]]


class Stragglers(RanksCase):
    def test_worked_out_by_hand_whatever_the_clocks_say(self):
        for shift in 0, 3000, -70_000:
            tables = self.tables(self.folder(job(4, 5, slow(2), shift=shift)))
            self.assertEqual([(row["late_ns"], row["wait_ns"], row["transfer_ns"], row["straggler"]) for row in tables["ranks"]],
                             [(2_000_000, 0, 500_000, True) if rank == 2 else (0, 2_500_000, 500_000, False) for rank in range(4)])
            self.assertEqual(tables["causes"], [{"rank": 2, "op": "load", "excess_ns": 2_000_000}])
            self.assertEqual(tables["collectives"], [{"collective": "all_reduce", "count": 5, "transfer_ns": 500_000, "wait_ns": 7_500_000,
                                                      "bus_bytes_per_s": 4000 * 1.5 / 100e-6}])
            self.assertEqual(self.warnings, {})

    def test_the_first_lines(self):
        self.assertIn("Rank 2 held the others up for 2.00 ms, 31% of the time, mostly in load.\n"
                      "That rests on 5 collectives in 5 steps of 4 ranks.",
                      self.opstat("ranks", self.folder(job(4, 5, slow(2)))).stdout)
        self.assertIn("No rank held the others up.",
                      self.opstat("ranks", self.folder(job(4, 5, lambda rank, step: 300 * (rank == step % 4)))).stdout)
        self.assertIn("one step is thin evidence", self.opstat("ranks", self.folder(job(4, 1))).stdout)

    def test_a_real_job(self):
        tables = self.tables(JOB)
        self.assertEqual(([row["straggler"] for row in tables["ranks"]], tables["causes"][0]["op"]), ([False, True, False], "read_shard"))
        self.assertAlmostEqual(tables["ranks"][1]["late_ns"] / (4 * 50e6), 1, delta=0.02)

    def test_named_groups_blame_within_themselves(self):
        groups = {"left": [0, 1], "right": [2, 3]}
        for with_seq in False, True:
            traces = job(4, 5, lambda rank, step: {1: 500, 2: 30}.get(rank, 0), groups, with_seq, shift=9000)
            self.assertEqual((self.lates(traces), self.warnings), ([0, 2000, 120, 0], {}))

    def test_seq_matches_what_the_steps_cannot(self):
        traces = job(3, 6, slow(0), {"all": range(3)}, with_seq=True)
        for rank, trace in enumerate(traces):  # no steps, and rank 1 began to record later
            trace["traceEvents"] = [event for event in trace["traceEvents"][5 * (rank == 1):] if event["cat"] != "user_annotation"]
        self.assertEqual((self.lates(traces), self.warnings), ([2000, 0, 0], {"unmatched": 1}))

    def test_selecting(self):
        traces = job(4, 6, slow(2))
        self.assertEqual(self.lates(traces, "-w", "3"), [0, 0, 1000, 0])
        self.assertEqual(self.tables(self.folder(traces), "-x", "load")["causes"], [])
        self.assert_has(self.tables(self.folder(traces), "--by", "collective,bytes")["collectives"][0], bytes=4000, count=6)
        self.refuses(["ranks", self.folder(traces), "--by", "op"], "collective")

    def test_many_ranks(self):
        folder = self.folder(job(150, 3, slow(77)))
        self.assertEqual(self.tables(folder)["causes"], [{"rank": 77, "op": "load", "excess_ns": 1_000_000}])
        self.assertRegex(self.opstat("ranks", folder).stdout, r"Rank\n.* yes  77\n(.*\n){15} +\.\.\. 134 more rows")

    def test_a_merged_file_is_the_same_job(self):
        traces = job(3, 4, slow(1))
        merged = [{**event, "pid": 10 * rank + event["pid"], "args": {**event.get("args", {}), "rank": rank}}
                  for rank, trace in enumerate(traces) for event in trace["traceEvents"]]
        self.assertEqual(self.tables(self.file(merged)), self.tables(self.folder(traces)))


class Doubts(RanksCase):
    def test_it_does_not_guess(self):
        def changed(field, value):
            traces = job(3, 4, slow(1))
            for event in traces[2]["traceEvents"]:
                if event["cat"] == "kernel":
                    event["args"][field] = value
            return traces
        nameless = [{**trace, "distributedInfo": {**trace["distributedInfo"], "pg_count": 2}} for trace in job(3, 4)]
        for traces, why in (changed("In msg nelems", 7), "sizes differ"), (changed("Collective name", "send"),
                                                                           "have none"), (nameless, "several process groups"):
            self.assertEqual(self.tables(self.folder(traces)), {})
            self.assertIn(why, self.opstat("ranks", self.folder(traces)).stderr)

    def test_ranks_that_are_missing_or_there_twice(self):
        self.assertEqual((self.lates(job(3, 4, slow(1), world=8)), self.warnings), ([0, 1500, 0], {"missing_rank": 1}))
        self.refuses(["ranks", "pytorch/ranks", self.file((DATA / RANK).read_bytes())], "both of rank 0")
        self.refuses(["ranks", RANK], "two ranks or more")


class Parts(RanksCase):
    def test_they_give_what_the_traces_do(self):
        draw = random.Random(1)
        traces = job(6, 5, lambda rank, step: draw.randrange(900), {"a": [0, 1, 2], "b": [3, 4, 5], "all": range(6)}, shift=5000)
        for node in range(3):
            self.opstat("ranks", "--part", self.folder(traces[2 * node:2 * node + 2], f"node{node}"), "-o",
                        self.file("", f"parts/{node}.json.gz"))
        whole, joined = self.tables(self.folder(traces)), self.tables(self.tmp / "parts")
        self.assertEqual((joined["ranks"], joined["collectives"], joined["causes"]), (whole["ranks"], whole["collectives"], []))

    def test_a_part_of_version_1_opens(self):
        saved = json.loads((DATA / "saved/ranks-part-1.json").read_text())
        for path in "saved/ranks-part-1.json", self.file(json.dumps(saved, indent=2, sort_keys=True)):
            self.assertEqual(self.tables(path)["ranks"], self.tables(JOB)["ranks"])

    def test_a_damaged_one_is_refused_and_other_commands_say_what_it_is(self):
        text = (DATA / "saved/ranks-part-1.json").read_text()
        self.refuses(["ranks", self.file(text[:900])], "line ", "not a whole part")
        self.refuses(["ranks", self.file(text.replace('"end_ns"', '"ended"', 1))], '"end_ns" is missing')
        self.refuses(["ranks", self.file(text.replace("part/1", "part/2"))], "upgrade")
        self.refuses(["saved/ranks-part-1.json"], "give it to `opstat ranks`")
