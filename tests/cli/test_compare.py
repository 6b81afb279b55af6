"""diff, its gate, and saved reports as inputs."""
import json

from harness import CNN, DATA, RANK, Case, perf

BEFORE, AFTER = "onnx-mlir/before.log", "onnx-mlir/after.log"


class Diff(Case):
    def log(self, name, **times):
        """A run for each of the times given for the ops; None leaves the op out."""
        text = ""
        for run in zip(*times.values()):
            text += "==START-REPORT==\n"
            text += "".join(perf(op, "after", took, 1e5 * (i + 1)) for i, (op, took) in enumerate(zip(times, run)) if took)
        return self.file(text, name)

    def test_verdicts(self):
        steady = list(range(1000, 1008))
        base = self.log("a", Up=steady, Down=steady, Small=steady, Spike=steady, Gone=steady, Rare=[9] + [None] * 7)
        new = self.log("b", Up=[t + 60 for t in steady], Down=[t - 100 for t in steady], Small=[t + 40 for t in steady],
                       Spike=steady[:7] + [9000], Fresh=[5] * 8, Rare=[9] * 8)
        report = self.report("diff", base, new)
        self.assertEqual(list(report.column("verdict").items()), [
            ("onnx.Gone", "removed"), ("onnx.Down", "faster"), ("onnx.Up", "slower"), ("onnx.Small", "same"),
            ("onnx.Rare", "slower"), ("onnx.Fresh", "added"), ("onnx.Spike", "same")])
        self.assertAlmostEqual(report.column("p")["onnx.Up"], 2 / 12870)
        self.assertEqual((report.column("change_percent")["onnx.Rare"], report.warnings), (None, {}))
        gated = self.report("diff", base, new, "--gate", "-n", "1", "-f", ".", status=1)
        self.assertEqual((gated["gate"]["passed"], gated["gate"]["failures"]), (False, ["host, 6.0% slower: onnx.Up"]))
        self.assertEqual([(row["op"], row["is_sum"], row["change_ns"]) for row in gated["gate"]["failed_rows"]],
                         [("onnx.Up", False, 60000)])
        self.opstat("diff", base, new, "--gate", "-f", ".", "--threshold", "7")
        self.opstat("diff", base, new, "--gate", "-x", "Gone", "--threshold", "7", "--gate-min-percent", "0.1", status=1)

    def test_with_few_runs_a_large_move_counts(self):
        report = self.report("diff", self.log("a", A=[100], B=[100]), self.log("b", A=[120], B=[119]))
        self.assertEqual(report.column("verdict"), {"onnx.A": "slower", "onnx.B": "same"})
        self.assertEqual(report.warnings, {"few_runs": 1})

    def test_where_nothing_changed_text_leads_with_the_largest(self):
        self.assertIn("aten::convolution_backward", self.opstat("diff", CNN, CNN, "-n", "1").stdout)

    def test_the_metric(self):
        medians = [self.report("diff", RANK, RANK, "--metric", m).column("base_ns")["aten::mm"] for m in ("self", "total")]
        self.assertEqual(medians, [40000, 50000])

    def test_a_killed_job_does_not_pass(self):
        cut = self.file((DATA / AFTER).read_bytes()[:-4])
        self.refuses(["diff", BEFORE, cut, "--gate"], "NEW is truncated")
        self.opstat(cut, "-o", self.tmp / "cut.json")
        self.refuses(["diff", self.tmp / "cut.json", BEFORE, "--gate"], "BASE is truncated")
        self.file((DATA / AFTER).read_bytes(), "side/a")
        self.file((DATA / CNN).read_bytes()[:30], "side/b")
        self.refuses(["diff", BEFORE, self.tmp / "side", "--gate"], "NEW is truncated")
        self.refuses(["diff", BEFORE, self.file("[]"), "--gate"], "NEW has no selected spans")

    def test_a_different_setup_is_named(self):
        other = self.file((DATA / RANK).read_text().replace("Example GPU", "Other GPU"))
        self.opstat(RANK, "-o", self.tmp / "base.json")
        for base in (RANK, self.tmp / "base.json"):
            self.assertIn("GPU: 'Example GPU' in BASE, but 'Other GPU' in NEW", self.opstat("diff", base, other).stderr)


class Saved(Case):
    def save(self, *args, name="saved.json"):
        self.opstat(*args, "-o", self.tmp / name)
        return self.tmp / name

    def test_regrouping_gives_what_the_traces_give(self):
        inputs = CNN, "onnx-mlir/resnet.log", "stan/chain-1.csv", RANK
        parts = [self.save(path, "--by", "op,signature,run,file", name=f"{i}.json") for i, path in enumerate(inputs)]
        again = self.save(*parts, "--by", "file,signature,op,run")
        for options in (["--by=op"], ["--by=shape,base", "-c+bytes"], ["--by=file,run"], ["--per-run=median"]):
            expected = self.report(*inputs, *options)
            for saved in (parts, [again]):
                with self.subTest(options):
                    found = self.report(*saved, *options)
                    self.assertEqual([t["rows"] for t in found["tables"]], [t["rows"] for t in expected["tables"]])
                    self.assertEqual(found["inputs"], expected["inputs"])

    def test_a_baseline_keeps_its_runs_less_the_warm_up(self):
        base = self.save(BEFORE, "--by", "op,file,run", "-w", "2")
        self.assertEqual(self.report("diff", base, AFTER, "-w", "2")["tables"],
                         self.report("diff", BEFORE, AFTER, "-w", "2")["tables"])
        self.assertIn("10 runs", self.opstat("diff", base, AFTER).stdout)

    def test_runs_without_rows_count(self):
        base = self.save(self.file(perf("Add", "after", 5, 5) + "==START-REPORT==\n" + perf("Mul", "after", 5, 5)), "--by", "op,file,run",
                         "-f", "Mul")
        self.assertEqual(self.report(base, "--per-run", "mean").column("count"), {"onnx.Mul": 0.5})

    def test_runs_that_a_filter_drops_are_no_samples(self):
        base = self.save(BEFORE, "--by", "op,file,run", "--where", "run=^1$")
        for args in [base], [BEFORE, "--where", "run=^1$"]:
            self.assertEqual(self.report(*args, "--per-run", "mean").column("count")["onnx.Conv"], 1)

    def test_what_is_not_whole_is_refused(self):
        self.refuses([self.save(CNN, "-n", "3")], "76 hidden rows")
        self.refuses([self.save(CNN, "--per-run", "mean")], "per-run")
        self.refuses([self.save("diff", BEFORE, AFTER)], "result of `opstat diff`")
        self.refuses([self.save(CNN, CNN, "--by", "file,run")], "cannot be told apart")
        text = self.save(CNN).read_text()
        self.refuses([self.file(text.replace("opstat/1", "opstat/2"))], "opstat/2")
        self.refuses([self.file(text[:900])], "cut or damaged")

    def test_what_a_report_lacks_is_not_zero(self):
        saved = self.save(CNN, "-c", "self")
        self.assertIsNone(self.report(saved).table()["spans"])
        self.refuses(["diff", CNN, saved, "--metric", "total"], "lacks the column 'total'")

    def test_its_filters_are_not_forgotten(self):
        saved = self.save(BEFORE, "--by", "op,file,run", "-x", "Conv")
        again = self.save(saved, "--by", "op,file,run", name="again.json")
        self.assertIn("""filtered by: 'nothing' in BASE, but '--exclude ["Conv"]' in NEW""", self.opstat("diff", BEFORE, again).stderr)
        self.assertEqual(self.report("diff", BEFORE, saved, "-x", "Conv").warnings, {})

    def test_a_report_of_version_1_opens(self):
        saved = json.loads((DATA / "saved/report-1.json").read_text())
        saved["added_later"] = saved["tables"][0]["rows"][0]["added_later"] = [1]
        expected = self.report("pytorch/ranks", "-c", "+bytes,outer")
        for path in ("saved/report-1.json", self.file(json.dumps(saved, indent=4, sort_keys=True))):
            self.assertEqual(self.report(path, "-c", "+bytes,outer")["tables"], expected["tables"])
            self.assertEqual(set(self.report(path, "-c", "p50").column("p50_ns").values()), {None})

    def test_what_release_1_1_saved_opens(self):
        columns = "-c", "+gpu,flops,flops_per_s,bytes,exposed"
        self.assertEqual(self.report("saved/report-1.1.json", *columns)["tables"],
                         self.report("pytorch/ranks", "-w", "1", *columns)["tables"])
        checked = self.report("check", "--config", "saved/config-1.1.yaml", RANK)
        self.assertEqual([row["value_ns"] for row in checked["tables"][0]["rows"]], [900000])
