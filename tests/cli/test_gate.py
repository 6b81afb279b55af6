"""The gate on repeated recordings, sides that cannot be compared, and budgets."""
import gzip
import json
import random
import shutil

from harness import CNN, DATA, RANK, Case, perf, span

BEFORE, AFTER = "onnx-mlir/before.log", "onnx-mlir/after.log"


def steps(runs, rank=None, late=0):
    """A PyTorch trace with a step for each {op: microseconds}, and `late` of work after the last."""
    events, now = [], 0
    for number, times in enumerate(runs):
        events.append(span(f"ProfilerStep#{number}", now, sum(times.values()), cat="user_annotation"))
        for op, took in times.items():
            events.append(span(op, now, took, cat="cpu_op"))
            now += took
    if late:
        events.append(span("late", now + 1, late, cat="cpu_op"))
    return {"traceEvents": events, **({} if rank is None else {"distributedInfo": {"rank": rank}})}


def log_of(ops, runs):
    """An onnx-mlir log. Each run has the nanoseconds of each op."""
    return "".join("==START-REPORT==\n" + "".join(perf(op, "after", run[i] / 1000, 1e6 * (i + 1)) for i, op in enumerate(ops))
                   for run in runs)


class RealRepeats(Case):
    """On a part of the recordings that docs/comparing.md describes."""

    def failures(self, variant, size, pairs):
        recorded = json.loads(gzip.decompress((DATA / "repeats/onnxruntime.json.gz").read_bytes()))
        draw, count = random.Random(1), 0
        for _ in range(pairs):
            first = draw.randrange(len(recorded["variants"]["base"]) - size + 1)
            for number in range(first, first + size):
                base, twin = draw.sample(["base", "same"], 2)
                for side, name in (("base", base), ("new", twin if variant == "same" else variant)):
                    self.file(log_of(recorded["ops"], recorded["variants"][name][number]), f"sides/{side}/{number}")
            report = self.report("diff", self.tmp / "sides/base", self.tmp / "sides/new", "--gate", "-w", "2", status=None)
            count += not report["gate"]["passed"]
            shutil.rmtree(self.tmp / "sides")
        return count

    def test_an_unchanged_program_passes(self):
        self.assertEqual(self.failures("same", 5, 30), 0)

    def test_one_file_a_side_does_not_suffice(self):
        self.assertGreater(self.failures("same", 1, 30), 3)

    def test_a_slower_op_is_caught(self):
        self.assertEqual(self.failures("op50", 3, 10), 10)
        self.assertGreaterEqual(self.failures("op20", 5, 10), 8)


class Repeats(Case):
    OPS = {"a": 3000, "b": 2000, "c": 2000, "d": 1500, "e": 1500}

    def side(self, name, drifts, runs=3, ranks=(None,), **changes):
        """A file for each drift and rank. Its later runs are slower than its first."""
        for number, drift in enumerate(drifts):
            for rank in ranks:
                times = {op: took * drift * changes.get(op, [1] * 9)[number] for op, took in self.OPS.items()}
                self.file(steps([{op: round(took * (1 + run)) for op, took in times.items()} for run in range(runs)], rank),
                          f"{name}/{rank}-{number}.json")
        return self.tmp / name

    def test_an_op_counts_by_the_share_of_the_runs_that_have_it(self):
        for side, every in ("base", 4), ("new", 1):
            for number in range(3):
                self.file(steps([{**self.OPS, **({"log": 4000} if run % every == 0 else {})} for run in range(4)]), f"{side}/{number}")
        report = self.report("diff", self.tmp / "base", self.tmp / "new")
        self.assert_has(report.table()["rows"][0], op="log", best_percent=300, verdict="slower")

    def test_the_bounds_leave_out_the_drift_of_the_machine(self):
        sides = self.side("base", [1, 1.2, 1.1]), self.side("new", [1.2, 1, 1.1], a=[1.2, 1.3, 1.25])
        report = self.report("diff", *sides, "--gate", status=1)
        row = report.table()["rows"][0]
        self.assertEqual((report["sample"], report.warnings, row["op"], row["verdict"]), ("file", {}, "a", "slower"))
        self.assertEqual([round(row[field]) for field in ("low_percent", "high_percent", "best_percent")], [20, 30, 30])
        self.assertEqual(self.report("diff", *reversed(sides)).column("verdict")["a"], "faster")
        text = self.opstat("diff", *sides).stdout
        self.assertRegex(text, r"3.300 +4.125 +\+0.825 +\+25.0% +\+20.0% +\+30.0% +slower  a")
        self.assert_has(row, typical_ns=3.3e6, shift_ns=825e3, shift_percent=25)
        self.assertNotIn("low_percent", self.opstat("diff", *sides, "--format", "csv").stdout)
        self.assertIn("verdict,low_percent\n", self.opstat("diff", *sides, "--format", "csv", "-c", "+low_percent").stdout)

    def test_the_estimate_lies_within_its_bounds_and_above_minus_100(self):
        draw = random.Random(3)
        for _ in range(15):
            base, new = ({op: [draw.choice([0.01, 1, 3]) * draw.uniform(1, 2) for _ in range(4)] for op in "ab"} for _ in range(2))
            table = self.report("diff", self.side("base", [1] * 4, **base), self.side("new", [1] * 4, **new)).table()
            for row in table, *table["rows"]:
                if row["low_percent"] is not None:
                    figures = [-100, row["low_percent"], row["shift_percent"], row["high_percent"]]
                    self.assertEqual(figures, sorted(figures))

    def test_a_gate_that_is_blind_says_so_as_it_passes(self):
        sides = self.side("base", [1, 1.1, 1]), self.side("new", [1, 1, 1.1])
        self.assertIn("The gate passed.\n", self.opstat("diff", *sides, "--gate").stdout)
        self.assertIn("The gate passed, but these recordings could not have shown a rise of 25%",
                      self.opstat("diff", *sides, "--gate", "--apart").stdout)
        self.assertIn("passed, but", self.opstat("diff", CNN, CNN, "--gate", "--threshold", "10").stdout)
        self.assertIn("passed.", self.opstat("diff", CNN, CNN, "--gate").stdout)

    def test_what_the_rows_leave_of_the_change_is_named(self):
        self.assertIn("The rows leave +5.00 ms", self.opstat("diff", self.side("base", [1] * 3), self.side("new", [1.5] * 3)).stdout)

    def test_a_rewrite_is_judged_as_a_whole(self):
        for files in 1, 3:
            for took, status in (2900, 0), (3300, 1):
                for number in range(files):
                    self.file(steps([self.OPS] * 8), f"{files}/base/{number}")
                    self.file(steps([{**{op: self.OPS[op] for op in "bcde"}, "fused": took}] * 8), f"{files}/new/{number}")
                done = self.opstat("diff", self.tmp / f"{files}/base", self.tmp / f"{files}/new", "--gate", status=status)
                self.assertIn("added: fused" if status else "one rewrite, which changed the host's sum by -1.0%", done.stdout)

    def test_time_between_ops_fails_unless_it_is_filtered_away(self):
        for side, gap in ("base", 10), ("new", 500):
            for number in range(3):
                self.file([event for run in range(3) for event in (span("model_run", 5000 * run, 1000 + gap + number, cat="Session"),
                           span("n_kernel_time", 5000 * run, 1000, cat="Node", args={"op_name": "Add"}))], f"{side}/{number}")
        args = "diff", self.tmp / "base", self.tmp / "new", "--gate"
        report = self.report(*args, status=1)
        self.assert_has(report["between_ops"], base_ns=11_000, new_ns=501_000, verdict="slower")
        self.assertEqual((report.table()["verdict"], report["gate"]["failures"]),
                         ("same", ["host, 490.00 us more in each run: the time between ops, (in no op)"]))
        self.assertRegex(self.opstat(*args, status=1).stdout, r"slower  \(in no op\)")
        self.assertNotIn("no op", self.opstat(*args, "--format", "csv", status=1).stdout)
        for narrower in ["-f", "Add"], ["--scope", "other", "--threshold", "90"]:
            self.opstat(*args, *narrower)

    def test_any_column_that_adds_up_is_a_metric(self):
        report = self.report("diff", RANK, "pytorch/ranks/rank-1.json", "--metric", "gpu")
        self.assertEqual(([table["scope"] for table in report["tables"]], report.column("change_ns")["aten::mm"]), (["host"], 400_000))
        self.assertEqual(self.report("diff", RANK, RANK, "--metric", "count").column("base")["aten::mm"], 1)
        self.refuses(["diff", RANK, RANK, "--metric", "avg"], "no column that adds up")
        self.refuses(["diff", CNN, CNN, "--metric", "gpu"], "no row has the column 'gpu'")

    def test_a_change_that_may_be_luck_is_unsure_and_passes(self):
        sides = self.side("base", [1, 1, 1], a=[1, 1, 1.4]), self.side("new", [1, 1, 1], a=[1.2, 1.3, 1.3])
        self.assertEqual(self.report("diff", *sides, "--gate").column("verdict")["a"], "unsure")

    def test_recorded_apart_a_slow_machine_passes(self):
        sides = self.side("base", [1, 1.01, 1.02]), self.side("new", [1.25, 1.26, 1.27])
        self.assertEqual(self.report("diff", *sides, "--gate", status=1)["gate"]["failed_rows"][0]["is_sum"], True)
        self.assertEqual(self.report("diff", *sides, "--gate", "--apart").table()["verdict"], "unsure")

    def test_a_quiet_machine_sees_a_small_change(self):
        self.OPS = {"a": 200, "b": 9800}
        sides = self.side("base", [1, 1, 1]), self.side("new", [1, 1, 1], a=[1.1] * 3)
        self.assertEqual(self.report("diff", *sides).column("verdict")["a"], "slower")

    def test_ranks_are_one_job(self):
        job, jobs = self.side("job", [1], ranks=range(4)), self.side("jobs", [1, 1.1, 1.2], ranks=range(2))
        self.assertEqual(self.report("diff", job, job)["sample"], "run")
        self.assertIn("Two processes of one program often differ", self.opstat("diff", job, job).stdout)
        self.opstat(job, "--by", "op,file,run", "-o", self.tmp / "job.json")
        self.assertEqual(self.report("diff", self.tmp / "job.json", self.tmp / "job.json")["sample"], "run")
        self.assertIn("3 against 3 recordings", self.opstat("diff", jobs, jobs, "--by", "rank,op").stdout)

    def test_one_slow_rank_of_many_fails_the_gate(self):
        self.OPS = {"a": 3000}
        base, new = (self.side(name, [1, 1.02, 1.04], ranks=range(120)) for name in ("base", "new"))
        self.side("new", [3, 3.3, 3.6], ranks=[7])
        failed = self.report("diff", base, new, "--by", "rank", "--gate", status=1)["gate"]["failed_rows"]
        self.assertEqual([row["rank"] for row in failed], [7])

    def test_the_sum_does_not_depend_on_the_keys(self):
        sides = self.side("base", [1] * 3, ranks=range(4)), self.side("new", [1] * 3, ranks=range(3))
        for keys in ("op", "rank", "rank,op"):
            self.assertAlmostEqual(self.report("diff", *sides, "--by", keys).table()["best_percent"], 0)

    def test_it_claims_no_more_confidence_than_the_files_give(self):
        side = self.side("a", [1] * 4)
        self.assertIn("98.57% confidence", self.opstat("diff", side, side, "--alpha", "0.001").stdout)

    def test_unequal_runs_are_named(self):
        self.assertIn("3 runs in BASE, but 5 in NEW", self.opstat("diff", self.side("a", [1] * 3), self.side("b", [1] * 3, runs=5)).stderr)


class OwnRuns(Case):
    def ranks(self, name, slow):
        for rank in range(4):
            self.file(steps([{"mm": (3000 if rank == slow else 1000) + run} for run in range(9)], rank), f"{name}/{rank}.json")
        return self.tmp / name

    def test_a_slow_rank_fails_the_gate(self):
        report = self.report("diff", self.ranks("base", None), self.ranks("new", 2), "--by", "rank", "--gate", status=1)
        self.assertEqual(report.column("new_ns"), {2: 3004000, 0: 1004000, 1: 1004000, 3: 1004000})

    def test_files_give_a_trend(self):
        report = self.report(self.ranks("d", 2), "--by", "file", "--per-run", "min", "-s", "file")
        self.assertEqual(list(report.column("self_ns").values()), [1000000, 1000000, 3000000, 1000000])
        self.assertIn("6.00 ms in all rows, each per run", self.opstat(self.tmp / "d", "--by", "file", "--per-run", "min").stdout)

    def test_a_file_of_the_rank_counts_even_without_the_row(self):
        self.file(steps([{"mm": 60}], rank=0), "d/a.json")
        self.file(steps([{"add": 1}] * 2, rank=0), "d/b.json")
        self.file(steps([{"add": 1}] * 7, rank=1), "d/c.json")
        self.assertEqual(self.report(self.tmp / "d", "--by", "rank", "-f", "mm", "--per-run", "mean").column("self_ns"), {0: 20000})

    def test_a_run_without_times_is_no_sample(self):
        log = self.file("==START-REPORT==\n" * 3 + perf("Add", "after", 30, 30) + "==START-REPORT==\n" + perf("Add", "after", 50, 50))
        self.opstat(log, "--by", "op,file,run", "-o", self.tmp / "saved.json")
        for path in (log, self.tmp / "saved.json"):
            self.assertEqual(self.report(path, "--per-run", "mean", "-w", "1").column("self_ns"), {"onnx.Add": 40000})
            self.assertEqual(self.report(path, "--by", "run").column("count"), {3: 1, 4: 1})


class Unfit(Case):
    def save(self, *args, name="base.json"):
        self.opstat(*args, "-o", self.tmp / name)
        return self.tmp / name

    def is_unfit(self, args, *pieces):
        self.refuses(["diff", *args, "--gate"], *pieces)
        self.assertIn("different_setup", self.report("diff", *args).warnings)

    def test_a_sum_over_runs(self):
        summed = self.save(BEFORE)
        self.is_unfit([summed, AFTER], "sum over 12 runs", "op,file,run")
        self.is_unfit([AFTER, self.save(summed, name="again.json")], "sum over 12 runs")
        self.opstat("diff", summed, self.save(BEFORE, name="twin.json"), "--gate")

    def test_a_key_or_scope_that_was_not_saved(self):
        self.is_unfit([self.save(RANK, "--by", "op,file,run"), RANK, "--by", "op,thread"], "without the key 'thread'")
        self.is_unfit([self.save(RANK, "--by", "stack"), RANK], "without the key 'op'; save it with --by op,file,run")
        self.opstat("diff", self.save(RANK, "--by", "op,signature,file,run"), RANK, "--by", "base,shape", "--gate")
        on_device = self.save(RANK, "--by", "op,file,run", "--scope", "device")
        self.is_unfit([RANK, on_device], "without the scope host")
        self.opstat("diff", RANK, on_device, "--gate", "--scope", "device")

    def test_work_that_left_the_runs(self):
        base, new = self.file(steps([{"mm": 100}] * 3), "a"), self.file(steps([{"mm": 10}] * 3, late=270), "b")
        self.is_unfit([base, new], "90% of the host's time lies outside the runs")
        self.opstat("diff", base, new, "--gate", "-x", "late")
        self.opstat("diff", self.save(new, "--by", "op,file,run", "-w", "1"), new, "--gate", "-w", "1")

    def test_lost_events(self):
        text = (DATA / AFTER).read_bytes()
        self.refuses(["diff", BEFORE, self.file(text[:900] + bytes(64) + text[964:]), "--gate"], "NEW has lost events")

    def test_a_side_without_kernels_is_unfit(self):
        whole = json.loads((DATA / RANK).read_text())
        on_host = [event for event in whole["traceEvents"] if event.get("cat") not in ("kernel", "gpu_memcpy", "gpu_memset")]
        blind = self.file({**whole, "traceEvents": on_host})
        for filters in [], ["-f", "aten"]:
            self.refuses(["diff", RANK, blind, "--gate", *filters], "BASE has device spans, but NEW has none")
        self.opstat("diff", RANK, blind, "--gate", "--scope", "host")
        self.opstat("diff", self.save(RANK, "--by", "op,file,run", "-f", "aten::mm"), RANK, "--gate", "-f", "aten::mm")

    def test_unequal_warm_up_and_keys_of_1_0_are_named(self):
        saved = self.save(BEFORE, "-b", "op,file,run", "-w", "2")
        self.assertIn("warm-up: 2 in BASE, but 0 in NEW", self.opstat("diff", saved, AFTER).stderr)
        saved = self.save(CNN, "--by", "base,file,run")
        self.assertNotIn("earlier release", self.opstat("diff", saved, CNN, "--by", "base").stderr)
        old = {field: value for field, value in json.loads(saved.read_text()).items() if field != "version"}
        self.assertIn("saved by an earlier release", self.opstat("diff", self.file(old), CNN, "--by", "base").stderr)

    def test_a_compressed_baseline_knows_its_wall_time(self):
        base = self.save(BEFORE, "--by", "op,file,run", name="base.json.zst")
        self.assertTrue(self.opstat("diff", base, AFTER).stdout.startswith("A run took 7.09 ms and now takes 7.42 ms: +4.7%"))


class PullRequest(Case):
    def test_markdown_leads_with_the_verdict_and_folds_the_rest(self):
        text = self.opstat("diff", BEFORE, AFTER, "--gate", "-x", "Relu", "--format", "markdown", status=1).stdout
        shown, folded = text.split("<details>")
        self.assertTrue(shown.startswith("**The gate failed:**"))
        self.assertEqual(("onnx.Conv" in shown, "onnx.Conv" in folded, "| onnx.Gemm" in shown), (False, True, True))
        self.assertIn("Filters: --exclude 'Relu'. A change counts from 5%", folded)

    def test_markdown_fits_a_comment(self):
        names = [f"<{i}>" * 200 for i in range(3000)]
        base, new = (self.file([span(name, 100 * i, took) for i, name in enumerate(names)], str(took)) for took in (10, 90))
        text = self.opstat("diff", base, new, "--gate", "--gate-min-percent", "0", "--format", "markdown", status=1).stdout
        self.assertTrue(20000 < len(text) < 60000, len(text))
        self.assertIn("more rows", text)


class Budgets(Case):
    def values(self, budget, *args, status=0):
        report = self.report("check", "--config", self.file(f"budgets: [{budget}]"), *args, status=status)
        return [(row["scope"], row["op"], row.get("value_ns", row.get("value"))) for row in report["tables"][0]["rows"]]

    def test_a_sum(self):
        self.assertEqual(self.values("{column: self, max: 1ms}", RANK, status=1), [("host", None, 800000), ("device", None, 1990000)])

    def test_any_key(self):
        self.assertEqual(self.values("{where: {kind: comm}, column: self, max: 2ms}", RANK), [("device", None, 1200000)])
        [(_, op, share)] = self.values("{op: ^ncclKernel, where: {run: '^1$'}, column: percent, max: 50}", RANK)
        self.assertEqual((op[:4], round(share, 2)), ("nccl", 30.15))
        self.values("{where: {kind: none}, column: self, max: 2ms}", RANK, status=1)

    def test_a_rank_goes_by_its_own_runs(self):
        self.assertEqual(self.values("{where: {rank: '^1$', kind: comm}, column: self, max: 1ms}", "pytorch/ranks", "--per-run", "min"),
                         [("device", None, 200000)])

    def test_a_limit_of_0_forbids_an_op(self):
        self.values("{op: Memset, max: 0}", RANK)
        self.values("{op: Memset, column: total, max: 0}", RANK)
        self.values("{op: Memcpy, max: 0}", RANK, status=1)

    def test_a_bad_key_is_located(self):
        self.refuses(["check", "--config", self.file("budgets:\n- {where: {nod: x}, max: 0}"), RANK], "line 2", "nod")
