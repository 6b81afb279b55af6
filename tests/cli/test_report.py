"""Selecting, sorting, runs, and the command line."""
import os
import subprocess

from harness import CNN, DATA, Case, span

STEPS = [span("step", 0, 100), span("a", 10, 50), span("b", 20, 10), span("idle", 100, 5),
         span("step", 200, 20), span("a", 200, 8), span("step", 300, 30), span("a", 300, 4), span("b", 310, 2)]


class Selecting(Case):
    def counts(self, *args):
        return self.report(self.file(STEPS), "--run-marker", "step", *args).column("count")

    def test_filters(self):
        self.assertEqual(self.counts("-f", "^a", "-f", "^b"), {"a": 3, "b": 2})
        self.assertEqual(self.counts("-x", "a", "-x", "e"), {"b": 2})
        self.assertEqual(self.counts("--where", "parent=step", "--where", "run=^[13]"), {"a": 2, "b": 1})
        self.assertEqual(self.counts("--under", "^a$"), {"a": 3, "b": 1})
        self.assertEqual(self.counts("--from", "20us", "--to", "0.2ms"), {"b": 1, "idle": 1})
        self.assertEqual(self.counts("-w", "2"), {"step": 1, "a": 1, "b": 1})

    def test_self_time_comes_before_filters(self):
        report = self.report(self.file(STEPS), "-f", "^a")
        self.assertEqual((report.column("self_ns"), report.column("percent")), ({"a": 52000}, {"a": 100}))
        self.assertEqual(report.table()["busy_ns"], 62000)

    def test_per_run_counts_an_absent_row_as_zero(self):
        for how, b in (("mean", 4000), ("median", 2000), ("quartile", 4000)):
            report = self.report(self.file(STEPS), "--run-marker", "step", "--per-run", how)
            self.assertEqual((report.column("total_ns")["b"], report.column("avg_ns")["b"]), (b, 6000))
            self.assertNotIn("idle", report.column("count"))

    def test_nulls_go_last_and_numbers_by_value(self):
        trace = self.file([span("step", 10 * i, 1) for i in range(11)] + [span("x", 5, 1)])
        order = [list(self.report(trace, "--run-marker=step", "-b", "run", "-s", "run", *more).column("count"))
                 for more in ([], ["--reverse"])]
        self.assertEqual(order, [[*range(1, 12), None], [*range(11, 0, -1), None]])

    def test_hiding_keeps_the_percentages(self):
        whole, some = self.report(self.file(STEPS), "-s", "calls"), self.report(self.file(STEPS), "-s", "calls", "-m", "10")
        self.assertEqual(list(whole.column("count")), ["a", "step", "b", "idle"])
        self.assertEqual((some.table()["rows"], some.table()["hidden_rows"]), (whole.table()["rows"][:2], 2))

    def test_columns_on_request(self):
        report = self.report(self.file([span("r", 0, 10), span("r", 2, 3), span("r", 20, 2), span("once", 30, 1)]),
                             "-c", "outer,p50,p99,stddev")
        self.assertEqual(report.table()["rows"], [
            {"op": "r", "outer_ns": 12000, "p50_ns": 3000, "p99_ns": 10000, "stddev_ns": 4358.89894354067},
            {"op": "once", "outer_ns": 1000, "p50_ns": 1000, "p99_ns": 1000, "stddev_ns": None}])

    def test_a_slow_first_run_is_said_unless_warm_up_is_given(self):
        args = self.file(STEPS), "--run-marker", "step"
        self.assertIn("3.3 times the median", self.opstat(*args).stdout)
        self.assertNotIn("first run", self.opstat(*args, "-w", "0").stdout)

    def test_without_host_spans_every_scope_shows(self):
        report = self.report(self.file([span("f", 0, 1, cat="python_function")]))
        self.assertEqual([table["scope"] for table in report["tables"]], ["python"])

    def test_a_missing_key_says_how_to_record_it(self):
        without_shapes = self.file([span("aten::mm", 0, 1, cat="cpu_op")])
        self.assertIn("record_shapes=True", self.opstat(without_shapes, "--by", "shape").stderr)
        self.assertEqual(self.report(self.file(STEPS), "-f", "nothing").warnings, {"no_spans": 1})


class Inputs(Case):
    def test_compression_is_told_from_the_content_on_a_pipe(self):
        packed = (DATA / CNN).read_bytes()
        zstd = subprocess.run("gzip -dc | zstd", shell=True, input=packed, capture_output=True, check=True).stdout
        for data in (packed, packed + bytes(512), zstd):
            report = self.report("-", stdin=data)
            self.assertEqual((report["tables"], report.warnings), (self.report(CNN)["tables"], {}))

    def test_a_directory_is_read_in_name_order_and_the_rest_is_said(self):
        for name in ("d/b.json", "d/a/z.json"):
            self.file(STEPS, name)
        self.file("notes on the Frac cumsum column", "d/README")
        self.file({"lr": 0.1}, "d/settings.json")
        self.file((DATA / "onnx-mlir/resnet-compile.log").read_bytes(), "d/compile.log")
        os.mkfifo(self.tmp / "d/pipe")
        (self.tmp / "d/loop").symlink_to(".")
        for jobs in ("1", "4"):
            report = self.report("d", "-j", jobs, cwd=self.tmp)
            self.assertEqual([entry["path"] for entry in report["inputs"]], ["d/a/z.json", "d/b.json"])
            self.assertEqual(report.warnings, {"skipped_file": 4})


class Usage(Case):
    def test_mistakes_list_what_is_valid(self):
        for args, piece in ((["--by", "colour"], "help keys"), (["-s", "speed"], "help columns"),
                            (["--form", "csv"], "--format"), (["-z"], "help report"), (["--format", "xml"], "markdown"),
                            (["--scope", "gpu"], "device"), (["--strict=cut"], "truncated"), (["--gate"], "report has no option"),
                            (["--input-format", "tf"], "pytorch"), (["-s", "node"], "add it to --by"),
                            (["-f", "(a"], "(a"), (["--from", "5"], "20ms"), (["-n"], "needs a value"),
                            (["--reverse=1"], "no value"), (["-j", "0"], "1 or more"), (["-w", "4"], "only 4")):
            with self.subTest(args):
                self.refuses([CNN, *args], piece)
        self.refuses([], "no input")
        self.refuses(["nothing.json"], "nothing.json")

    def test_strict_fails_after_printing(self):
        self.assertIn("op_1", self.opstat("chrome/push_pop.json", "--strict", status=1).stdout)
        self.opstat("chrome/push_pop.json", "--strict=overlap,orphan_pop", status=1)
        self.assertEqual(self.opstat("chrome/push_pop.json", "--strict=truncated", "-q").stderr, "")

    def test_help_on_a_topic(self):
        self.assertEqual(self.opstat("help", "diff").stdout, self.opstat("diff", "--help").stdout)
        self.assertRegex(self.opstat("help", "keys").stdout, r"(?m)^launcher +the ")
        self.assertRegex(self.opstat("help", "columns", "diff").stdout, r"(?m)^verdict +slower")
        self.refuses(["help", "nothing"], "on keys")

    def test_help_fits_two_screens(self):
        for command in ("report", "diff", "check", "info", "make-report"):
            lines = self.opstat(command, "--help").stdout.splitlines()
            self.assertLessEqual(len(lines), 48, command)
            self.assertLessEqual(max(map(len, lines)), 80, command)
        self.assertRegex(self.opstat("--version").stdout, r"^opstat \d+\.\d+\.\d+\n$")
