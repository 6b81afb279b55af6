"""A recording is what one process recorded, whether that is a file, part of one, or several."""
import gzip
import json

from harness import DATA, RANK, Case, span
from jobs import random_job

ROCPROF = DATA / "tables/rocprof"


def as_rank(events, rank):
    """In a process and on a device of its own, as in a merged trace."""
    def moved(event):
        args = {**event.get("args", {}), "rank": rank}
        if "correlation" in args:
            args["correlation"] += 1000 * rank
        return {**event, "pid": rank if event["pid"] == 0 else 100 + rank, "args": args}
    return [moved(event) for event in events]


def compilation(source, dur):
    return [span("ExecuteCompiler", 0, dur), span("OptModule", 1, 1, args={"detail": source}),
            {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "clang"}}]


class SeveralInOneFile(Case):
    def test_joining_ranks_changes_no_figure_per_run(self):
        for seed in range(8):
            ranks = [as_rank(random_job(3 * seed + rank), rank) for rank in range(3)]
            apart = [self.file(events, f"rank{rank}") for rank, events in enumerate(ranks)]
            merged = self.file([event for events in ranks for event in events])
            for args in (["--per-run", "median", "-c", "count,self,gpu"], ["-w", "1", "--by", "rank,run,op"], ["gpu", "--by", "rank,run"],
                         ["gpu", "--per-run", "median"]):
                with self.subTest(seed=seed, args=args):
                    one, several = ([table["rows"] for table in self.report(*args, *paths)["tables"]] for paths in ([merged], apart))
                    self.assertEqual(one, several)

    def test_a_saved_report_keeps_them_apart(self):
        self.opstat("recordings/merged_ranks.json", "--by", "op,file,run", "-o", self.tmp / "saved.json")
        saved, trace = (self.report(path, "--per-run", "mean", "-c", "self")
                        for path in (self.tmp / "saved.json", "recordings/merged_ranks.json"))
        self.assertEqual(([each["runs"] for each in saved["inputs"]], saved["tables"]), ([2, 2], trace["tables"]))


class OneInSeveralFiles(Case):
    def rocprof(self, folder, prefix="7"):
        for name in "kernel_trace.csv", "hip_api_trace.csv":
            self.file((ROCPROF / f"7_{name}").read_bytes(), f"{folder}/{prefix}_{name}")
        return self.tmp / folder

    def test_splitting_a_recording_changes_no_figure_per_run(self):
        folder = self.rocprof("run")
        self.opstat("export", folder, "-o", self.tmp / "whole.json")
        for args in ["--per-run", "median", "-c", "count,self"], ["--per-run", "mean", "-c", "count,total"]:
            self.assertEqual(self.report(folder, *args)["tables"], self.report(self.tmp / "whole.json", *args)["tables"])

    def test_a_slower_kernel_fails_the_gate(self):
        base, new = self.rocprof("base"), self.rocprof("new", "8")
        trace = new / "8_kernel_trace.csv"
        trace.write_text(trace.read_text().replace("9100200300470001", "9100200301470001"))
        table = self.report("diff", base, new, "--gate", status=1).table("device")
        self.assertEqual((table["base_ns"], table["change_ns"]), (self.report(base).table("device")["self_ns"], 1_000_000))

    def test_another_prefix_is_another_recording(self):
        once = self.report(self.rocprof("run"), "--per-run", "mean").table("device")["self_ns"]
        self.assertEqual(self.report(self.rocprof("run", "8"), "--per-run", "mean").table("device")["self_ns"], once)


class Parts(Case):
    def side(self, name, *compilations):
        for number, (source, dur) in enumerate(compilations):
            self.file(compilation(source, dur), f"{name}/obj/{number}.json")
        return self.tmp / name

    def test_the_traces_of_a_build_add_up(self):
        base = self.side("base", ("a.c", 100), ("b.c", 100), ("c.c", 100))
        new = self.side("new", ("a.c", 100), ("b.c", 100), ("c.c", 1600))
        self.assert_has(self.report("diff", base, new, "--gate", status=1).table(), base_ns=300_000, new_ns=1_800_000)
        self.assertEqual(self.report("diff", base, new, "--by", "file").column("change_ns"),
                         {"obj/0.json": 0, "obj/1.json": 0, "obj/2.json": 1_500_000})

    def test_compilations_of_one_source_are_repeats(self):
        base = self.side("base", ("a.c", 100), ("a.c", 110), ("a.c", 120))
        self.assertEqual(self.report("diff", base, base).table()["base_ns"], 110_000)

    def test_parts_says_so_of_any_files(self):
        for number in range(3):
            self.file([span("a", 0, 10)], f"job/{number}")
        job = self.tmp / "job"
        self.assertEqual([self.report("diff", job, job, *args).table()["base_ns"] for args in ([], ["--parts"])], [10_000, 30_000])
        self.file((DATA / RANK).read_bytes(), "job/steps")
        self.refuses(["diff", job, job, "--parts"], "add up run by run")


class Directories(Case):
    def test_what_repeats_a_recording_is_skipped(self):
        content = (DATA / RANK).read_bytes()
        for name, extra in ("t.json.gz", gzip.compress(content)), (".opstat-a1B2c3", content):
            with self.subTest(name):
                folder = self.file(content, f"{name}.d/t.json").parent
                (folder / name).write_bytes(extra)
                report = self.report(folder)
                self.assertEqual((report["tables"], report.warnings), (self.report(RANK)["tables"], {"skipped_file": 1}))

    def test_a_report_with_hidden_rows_stops_a_gate_unless_its_inputs_are_read(self):
        folder = self.file((DATA / RANK).read_bytes(), "d/t.json").parent
        self.opstat("t.json", "-n", "1", "-o", "top.json", cwd=folder)
        self.opstat("diff", folder, folder, "--gate")
        (folder / "t.json").rename(folder / "other.json")
        self.assertEqual(self.report(folder).warnings, {"skipped_file": 1})
        self.refuses(["diff", folder, folder, "--gate"], "top.json", "hidden rows")


class EarlierBaselines(Case):
    BASELINES = json.loads(gzip.decompress((DATA / "saved/baselines-1.1.json.gz").read_bytes()))

    def test_none_fails_a_gate_against_its_own_trace(self):
        self.assertGreater(len(self.BASELINES), 40)
        for sample, baseline in self.BASELINES.items():
            with self.subTest(sample):
                if sample == "recordings/merged_ranks.json":
                    self.refuses(["diff", self.file(baseline), sample, "--gate"], "save it again")
                else:
                    self.opstat("diff", self.file(baseline), sample, "--gate")

    def test_no_sample_has_gained_a_warning(self):
        for sample, baseline in self.BASELINES.items():
            known = {warning["kind"]: warning["count"] for warning in json.loads(baseline)["warnings"]}
            for kind, count in self.report(sample).warnings.items():
                self.assertLessEqual(count, known.get(kind, 0), (sample, kind))

    def test_a_last_step_without_ops_is_dropped_and_files_are_joined(self):
        for sample in "recordings/last_step.json", "tables/rocprof":
            old, new = (self.report(path, "--per-run", "mean").table("device") for path in (self.file(self.BASELINES[sample]), sample))
            self.assertEqual(old["self_ns"], new["self_ns"])
