"""opstat trend, and the labels of saved reports."""
import gzip
import json

from harness import DATA, RANK, Case, span
from test_gate import log_of, steps

OPS = {"a": 3000, "b": 2000, "c": 2000, "d": 1500, "e": 1500}


class Trend(Case):
    def nights(self, count, change=lambda night: {}, name="{}.json"):
        """Each has two runs, of which the first is slow."""
        for night in range(1, count + 1):
            times = {op: took for op, took in {**OPS, **change(night)}.items() if took}
            self.file(steps([{op: 2 * took for op, took in times.items()}, times]), f"nights/{name.format(night)}")
        return self.tmp / "nights"

    def steps_of(self, report):
        table = report.table()
        return {row["op"]: [(step["at"], step["before_ns"], step["after_ns"]) for step in row["steps"]]
                for row in ({**table, "op": ""}, *table["rows"]) if row["steps"]}

    def test_a_step_is_found_and_named(self):
        report = self.report("trend", self.nights(12, lambda night: {"d": 3000} if night >= 10 else {}))
        self.assertEqual(self.steps_of(report), {"": [(10, 10e6, 11.5e6)], "d": [(10, 1.5e6, 3e6)]})
        first = report.table()["rows"][0]
        self.assert_has(first["steps"][0], label=str(self.tmp / "nights/10.json"), change_percent=100)
        self.assertEqual((report["schema"], first["values_ns"]), ("opstat-trend/1", [1.5e6] * 9 + [3e6] * 3))

    def test_a_revert_an_added_op_and_a_spike(self):
        def change(night):
            return {"a": 6000 if 5 <= night < 9 else 3000, "b": 9000 if night == 11 else 2000, "f": 2000 * (night >= 7)}
        found = self.steps_of(self.report("trend", self.nights(14, change)))
        self.assertEqual((found["a"], found["f"], "b" in found), ([(5, 3e6, 6e6), (9, 6e6, 3e6)], [(7, 0, 2e6)], False))

    def test_a_slow_machine_moves_the_sum_and_no_row(self):
        nights = self.nights(12, lambda night: {op: took * 3 // 2 for op, took in OPS.items()} if night > 6 else {})
        self.assertEqual(self.steps_of(self.report("trend", nights)), {"": [(7, 10e6, 15e6)]})

    def test_real_recordings(self):
        recorded = json.loads(gzip.decompress((DATA / "repeats/onnxruntime.json.gz").read_bytes()))
        for variant, expected in ("same", []), ("op50", [9]):
            for night in range(16):
                self.file(log_of(recorded["ops"], recorded["variants"][variant if night >= 8 else "base"][night]), f"{variant}/{night}")
            found = self.steps_of(self.report("trend", self.tmp / variant, "-w", "2"))
            self.assertEqual({row: [step[0] for step in found[row]] for row in found if row}, {"onnx.Gemm": expected} if expected else {})

    def test_the_time_between_ops_is_followed_too(self):
        for night in range(8):
            self.file([span("model_run", 0, 100 + 400 * (night >= 4), cat="Session"),
                       span("n_kernel_time", 1, 90, cat="Node", args={"op_name": "Add"})], f"nights/{night}")
        self.assert_has(self.report("trend", self.tmp / "nights")["between_ops"], at=5, before_ns=10_000, after_ns=410_000)

    def test_a_label_is_saved_and_names_its_point(self):
        for number, trace in enumerate(sorted(self.nights(8, lambda night: {"a": 6000} if night > 4 else {}).iterdir())):
            self.opstat(trace, "--by", "op,file,run", "--label", f"commit\x1b{number}", "-o", self.file("", f"saved/{number}.json"))
        self.assertEqual(self.report("trend", self.tmp / "saved").column("label")["a"], "commit\x1b4")
        self.assertRegex(self.opstat("trend", self.tmp / "saved").stdout, r"▁▁▁▁████ +\+100% at commit\\x1b4  a\n")
        self.assertEqual(self.report(self.tmp / "saved/2.json")["label"], "commit\x1b2")
        self.assertEqual(self.report("saved/report-1.2.json")["label"], "v1.2")

    def test_a_point_may_be_a_directory_and_other_entries_are_skipped(self):
        for process in range(3):
            nights = self.nights(6, lambda night: {"a": 3000 + 100 * process}, f"{{}}/{process}.json")
        self.file("notes", "nights/README")
        report = self.report("trend", nights)
        self.assertEqual((report.table()["values_ns"], report.column("values_ns")["a"], report.warnings),
                         ([10e6] * 6, [3.1e6] * 6, {"skipped_file": 1}))
        self.assertEqual(self.report("trend", nights, "--parts").table()["latest_ns"], 30.3e6)
        self.refuses(["trend", nights / "1", nights / "README"], "README")

    def test_it_says_what_too_few_or_unlike_points_cannot_show(self):
        self.assertIn("It takes six points", self.opstat("trend", self.nights(5)).stdout)
        self.opstat(self.tmp / "nights/1.json", "-o", self.tmp / "nights/6.json")
        self.assertEqual(self.report("trend", self.tmp / "nights").warnings, {"different_setup": 1})

    def test_any_metric(self):
        self.assertEqual(self.report("trend", RANK, RANK, "--metric", "count").column("values")["aten::mm"], [1, 1])

    def test_a_folder_of_that_name_is_an_input_only_if_it_holds_one(self):
        self.file("notes", "trend/README")
        self.assertEqual(self.report("trend", DATA / RANK, cwd=self.tmp)["schema"], "opstat-trend/1")
        self.file((DATA / RANK).read_bytes(), "trend/t.json")
        self.assertEqual(self.report("trend", DATA / RANK, cwd=self.tmp)["schema"], "opstat/1")
        self.assertEqual(self.report("trend", "trend/", cwd=self.tmp)["schema"], "opstat-trend/1")
