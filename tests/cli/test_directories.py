"""A directory counts each recording once, and says what it passes over."""
import gzip
import json
import os

from harness import CNN, DATA, RANK, Case, span

XPLANE = "xplane/cpu.xplane.pb"


def trace(duration):
    return json.dumps([span("a", 0, duration)]).encode()


class Directories(Case):
    def test_a_file_reached_twice_counts_once(self):
        real = self.file(trace(5), "d/run/t.json")
        (self.tmp / "d/latest").symlink_to("run")
        os.link(real, self.tmp / "d/twin.json")
        report = self.report(self.tmp / "d")
        self.assertEqual(([i["path"] for i in report["inputs"]], report.warnings), ([str(real)], {"skipped_file": 2}))
        self.assertEqual(self.report(self.tmp / "d", real).column("count"), {"a": 1})
        self.assertEqual(self.report(real, real).column("count"), {"a": 2})
        self.assertEqual(self.report("diff", self.tmp / "d", self.tmp / "d").column("verdict"), {"a": "same"})

    def test_a_saved_report_beside_its_traces_is_skipped(self):
        self.file((DATA / CNN).read_bytes(), "d/t.json.gz")
        self.file((DATA / RANK).read_bytes(), "d/sub/t.json")
        expected = self.report(self.tmp / "d", "-w", "1")["tables"]
        for options in ([], ["--by", "op,file,run"], ["-f", "mm"], ["-w", "1", "--scope", "device"]):
            with self.subTest(options):
                self.opstat(".", *options, "-o", "a-report.json", cwd=self.tmp / "d")
                report = self.report(self.tmp / "d", "-w", "1")
                self.assertEqual((report["tables"], report.warnings), (expected, {"skipped_file": 1}))

    def test_a_stale_report_is_skipped_unless_another_names_the_same_inputs(self):
        self.file(trace(5), "d/t.json")
        self.opstat("t.json", "-o", "report.json", cwd=self.tmp / "d")
        self.file(trace(7), "d/t.json")
        report = self.report(self.tmp / "d")
        self.assertEqual((report.column("total_ns"), report.warnings), ({"a": 7000}, {"skipped_file": 1}))
        self.opstat("t.json", "-o", "later.json", cwd=self.tmp / "d")
        self.assertEqual(self.report(self.tmp / "d").column("total_ns"), {"a": 12000})

    def test_a_table_beside_its_timeline_is_skipped(self):
        table = self.file((DATA / "tables/pytorch-cuda.txt").read_bytes(), "d/profiler_out_0.txt")
        timeline = self.file((DATA / RANK).read_bytes(), "d/traces/rank0.pt.trace.json")
        for options in ([], ["-w", "1"]):
            report = self.report(self.tmp / "d", *options)
            self.assertEqual((report["tables"], report.warnings), (self.report(timeline, *options)["tables"], {"skipped_file": 1}))
        self.assertEqual(len(self.report(self.tmp / "d", table)["inputs"]), 2)
        self.file(table.read_bytes(), "d/other/out.txt")
        self.file((DATA / "tables/nsys-stats.txt").read_bytes(), "d/nsys.txt")
        self.assertEqual(sorted(i["format"] for i in self.report(self.tmp / "d")["inputs"]), ["nsys-stats", "pytorch", "pytorch-table"])

    def test_a_saved_report_is_neither_a_table_nor_an_export(self):
        (self.tmp / "d").mkdir()
        self.opstat("export", CNN, "-o", self.tmp / "part.json")
        for number, source in enumerate(["tables/pytorch-cuda.txt", RANK, self.tmp / "part.json"]):
            self.opstat(source, "--by", "op,file,run", "-o", self.tmp / f"d/{number}.json")
        self.file(trace(5), "d/trace.json")
        report = self.report(self.tmp / "d")
        self.assertEqual(([i["format"] for i in report["inputs"]], report.warnings),
                         (["pytorch-table", "pytorch", "opstat-export", "chrome"], {}))

    def test_xla_copies_that_were_unpacked_are_copies_still(self):
        for name in ("h.trace.json", "h.trace.json.gz", "perfetto_trace.json"):
            self.file(trace(5), f"d/{name}")
        self.assertEqual(self.report(self.tmp / "d").column("count"), {"a": 1})
        self.file(gzip.compress((DATA / XPLANE).read_bytes()), "d/h.xplane.pb.gz")
        self.assertEqual([i["format"] for i in self.report(self.tmp / "d")["inputs"]], ["xplane"])
        for name in ("w.pt.trace.json", "perfetto_trace.json"):
            self.file(trace(5), f"torch/{name}")
        self.assertEqual(self.report(self.tmp / "torch").column("count"), {"a": 2})

    def test_one_of_the_copies_that_xla_writes_is_read(self):
        for name in ("h1.trace.json.gz", "h2.trace.json.gz", "perfetto_trace.json.gz"):
            self.file(gzip.compress(trace(5)), f"d/{name}")
        report = self.report(self.tmp / "d")
        self.assertEqual((report.column("count"), report.warnings), ({"a": 2}, {}))
        self.file(b"\xff" * 40, "d/h1.xplane.pb")
        report = self.report(self.tmp / "d")
        self.assertEqual((report.column("count"), report.warnings), ({"a": 2}, {"skipped_file": 1}))
        self.assertTrue(report["inputs"][0]["path"].endswith("h1.trace.json.gz"))
        self.file(gzip.compress(trace(5)), "alone/perfetto_trace.json.gz")
        self.assertEqual(self.report(self.tmp / "alone").column("count"), {"a": 1})

    def test_an_export_counts_only_away_from_its_source(self):
        source = self.file(trace(5), "d/t.json")
        (self.tmp / "parts").mkdir()
        for name in ("d/part.json", "parts/1.json", "parts/2.json"):
            self.opstat("export", source, "-o", self.tmp / name)
        report = self.report(self.tmp / "d")
        self.assertEqual((report.column("count"), report.warnings), ({"a": 1}, {"skipped_file": 1}))
        self.assertEqual(self.report(self.tmp / "parts").column("count"), {"a": 2})

    def test_only_object_files_beside_traces_go_unmentioned(self):
        self.file(trace(5), "d/a.c.json")
        self.file(b"\x7fELF", "d/a.c.o")
        self.assertEqual(self.report(self.tmp / "d").warnings, {})
        self.file(b"\x7fELF", "d/b.c.o")
        self.assertEqual(self.report(self.tmp / "d").warnings, {"skipped_file": 1})

    def test_what_cannot_be_read_is_skipped_but_stops_a_gate(self):
        good = self.file(trace(5), "d/good.json")
        budgets = self.file("budgets: [{op: a, column: count, max: 1}]")
        for target in ("nowhere", "/proc/self/mem"):  # The first cannot be opened, and the second not read.
            (self.tmp / "d/bad").symlink_to(target)
            self.assertEqual(self.report(self.tmp / "d").warnings, {"skipped_file": 1})
            self.refuses(["diff", good, self.tmp / "d", "--gate"], "NEW holds a file that cannot be read", "d/bad")
            self.refuses(["check", "--config", budgets, self.tmp / "d"], "cannot be read")
            (self.tmp / "d/bad").unlink()

    def test_a_subfolder_that_cannot_be_listed_is_skipped(self):
        self.file(trace(5), "d/good.json")
        self.file(trace(5), "d/locked/t.json").parent.chmod(0)
        self.addCleanup((self.tmp / "d/locked").chmod, 0o700)
        report = self.report(self.tmp / "d", prefix=["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else [])
        self.assertEqual((report.column("count"), report.warnings), ({"a": 1}, {"skipped_file": 1}))

    def test_reports_that_name_the_same_path_keep_their_files_apart(self):
        (self.tmp / "parts").mkdir()
        for node, name, duration in (("n1", "t.json", 5), ("n2", "t.json", 7), ("n3", "u.json", 9)):
            self.file(trace(duration), name)
            self.opstat(name, "--by", "op,file,run", "-o", f"parts/{node}.json", cwd=self.tmp)
        self.opstat("parts", "--by", "op,file,run", "-o", "all.json", cwd=self.tmp)
        for merged in ("parts", "all.json"):
            self.assertEqual(self.report(merged, "--by", "file", cwd=self.tmp).column("total_ns"),
                             {"parts/n1.json:t.json": 5000, "parts/n2.json:t.json": 7000, "u.json": 9000})


class Advice(Case):
    def test_when_nothing_is_selected_the_scope_that_matches_is_named(self):
        self.assertIn("give --scope host, or --under 'aten::mm'", self.opstat(RANK, "--scope", "device", "-f", "aten::mm").stderr)
        self.assertIn("give --scope other [", self.opstat(CNN, "-f", "PyTorch Profiler").stderr)
        self.assertIn("no span is selected [", self.opstat(CNN, "-f", "nothing at all").stderr)
        self.assertIn("only in host, other", self.opstat(CNN, "--scope", "device").stderr)

    def test_advice_on_a_key_fits_the_producer(self):
        for path, key, advice in ((CNN, "node", "--by module"), ("onnx-mlir/quoted.log", "shape", "--profile-ir-with-sig"),
                                  (CNN, "launcher", "ProfilerActivity.CUDA"), (self.file(trace(1)), "shape", "arg.NAME")):
            self.assertIn(advice, self.opstat(path, "--by", key).stderr)

    def test_text_shows_the_number_of_a_step(self):
        def steps(first):
            return [span(f"ProfilerStep#{first + i}", 10 * i, 9, cat="user_annotation") for i in range(2)]
        one, other = self.file(steps(1009), "one"), self.file(steps(7), "other")
        self.assertIn("  1 (step 1009)\n", self.opstat(one, "--by", "run").stdout)
        self.assertIn("  1\n", self.opstat(one, other, "--by", "run").stdout)
        self.assertEqual(self.report(one, "--by", "run").column("count"), {1: 1, 2: 1})
        self.assertRegex(self.opstat("jax/mlp_train.trace.json.gz", "--by", "run").stdout, r"  1 \(step \d+\)\n")
