"""What users try without reading the manual."""
import os
import random

from harness import CNN, RANK, Case, span


class WrongWords(Case):
    def test_the_nearest_is_named_instead_of_all(self):
        for args, meant in ((["--by", "shapes"], "shape"), (["--by", "op_name"], "op"), (["--by", "tid"], "thread"),
                            (["--group-by", "op"], "--by"), (["--limit=3"], "--top"), (["--form", "csv"], "--format"),
                            (["--min_percent=1"], "--min-percent"), (["--json"], "--format json"), (["-c", "median"], "p50"),
                            (["-s", "totla"], "total"), (["-c", "Self"], "self"), (["--scope", "gpu"], "device"),
                            (["--where", "shpe=1"], "shape"), (["--format", "md"], "markdown"), (["--output-format", "csv"], "--format"),
                            (["-s", "cpu_time_total"], "total"), (["-s", "self_cpu_time_total"], "self"),
                            (["-s", "self_cuda_time_total"], "gpu"), (["--by", "input_shapes"], "shape")):
            with self.subTest(args):
                self.assertTrue(self.opstat(RANK, *args, status=2).stderr.endswith(f"; did you mean '{meant}'?\n"))
        self.refuses(["dif", RANK, RANK], "did you mean the command 'diff'?")
        self.refuses([RANK, "--config", self.file("log:\n  begin: x\n")], "line 2: unknown field 'begin'; did you mean 'push'?")
        self.refuses([RANK, "--config", self.file("defaults: {limit: 3}\n")], "did you mean 'top'?")

    def test_a_word_near_none_is_told_where_the_list_is(self):
        self.refuses([RANK, "--by", "zzz"], "`opstat help keys` lists them")
        self.refuses([RANK, "-c", "zzz"], "`opstat help columns` lists them")
        self.refuses(["gpu", RANK, "--zzz"], "`opstat help gpu` lists them")
        self.refuses([RANK, "-c", "shape"], "'shape' is a key, not a column; add it to --by")

    def test_a_filter_that_misses_only_by_case_names_the_ops(self):
        one, other = self.file([span("MatMul", 0, 1), span("Add", 2, 1)], "a"), self.file([span("FusedMatMul", 0, 1)], "b")
        for option in (["-f", "matmul"], ["--under", "matmul"], ["--where", "op=matmul"]):
            self.assertIn("case counts: 'MatMul', 'FusedMatMul' would match", self.opstat(one, other, *option).stderr)
        self.assertNotIn("case", self.opstat(one, "-f", "conv").stderr)
        self.assertNotIn("case", self.opstat(one, "-f", "MatMul", "--from", "1s").stderr)

    def test_an_extension_of_a_format_that_is_not_written(self):
        for name in ("r.xlsx", "r.parquet", "r.svg", "r.png", "r.pdf", "r.sqlite", "r.parquet.gz"):
            self.refuses([RANK, "-o", self.tmp / name], "cannot be written as", ".csv, .json")
        self.refuses(["export", RANK, "-o", self.tmp / "r.parquet"], "the extensions are .json, .csv, .sqlite\n")
        self.refuses(["gpu", RANK, "-o", self.tmp / "r.pdf"], "the extensions are .txt, .csv, .json, .md, .html\n")
        self.assertEqual(list(self.tmp.iterdir()), [])
        self.opstat(RANK, "-o", self.tmp / "r.xlsx", "--format", "csv")
        self.assertTrue((self.tmp / "r.xlsx").read_text().startswith("scope,op,"))


class Asking(Case):
    def test_any_percentile(self):
        trace = self.file([span("a", 2000 * i, i) for i in range(1, 1001)])
        row = self.report(trace, "-c", "p0,p5,p95,p99.9,p99.95_ns,p100,p95", "-s", "p95").table()["rows"][0]
        self.assertEqual(row, {"op": "a", "p0_ns": 1000, "p5_ns": 50_000, "p95_ns": 950_000, "p99.9_ns": 999_000,
                               "p99.95_ns": 1_000_000, "p100_ns": 1_000_000})
        for name in ("p101", "p-1", "p", "p9x"):
            self.refuses([trace, "-c", name], "unknown column")
        for limit, status in (("950us", 0), ("949us", 1)):
            self.opstat("check", trace, "--config", self.file(f"budgets:\n- {{op: a, column: p95, max: {limit}}}\n", "c.yaml"),
                        status=status)

    def test_where_not_keeps_nulls(self):
        trace = self.file([span("a", 0, 1, args={"x": "yes"}), span("b", 2, 1, args={"x": "no"}), span("c", 4, 1)])
        self.assertEqual(sorted(self.report(trace, "--where", "arg.x!=^y").column("count")), ["b", "c"])
        self.assertEqual(sorted(self.report(CNN, "--by", "run", "--where", "run!=^[12]$").column("count")), [3, 4])

    def test_calls_tells_a_script_of_the_rows_left_out(self):
        self.assertEqual(self.opstat("calls", CNN, "--format", "csv").stderr, "opstat: host: these are 20 of 1160 calls; -n 0 lists all\n")
        for args in (["--format", "json", "-n0"], ["--format", "json", "-q"], []):
            self.assertEqual(self.opstat("calls", CNN, *args).stderr, "")

    def test_numbers_give_way_before_names_are_cut_below_forty(self):
        name = "x" * 39 + "y"
        trace = self.file([span(name, 0, 10), span("b", 20, 1)])
        for command in ("report", "tree"):
            for how in ({"args": ["--width", "60"]}, {"env": {**os.environ, "COLUMNS": "60"}}):
                lines = self.opstat(command, trace, *how.pop("args", []), **how).stdout.splitlines()
                self.assertEqual((max(map(len, lines)) <= 60, lines[-2].endswith(name)), (True, True), lines)
        self.assertIn(name, self.opstat("diff", trace, trace, "--width", "72").stdout)
        self.assertIn(name, self.opstat("calls", trace, "--width", "60").stdout)
        self.assertIn("Max", self.opstat(trace, "--width", "0", env={**os.environ, "COLUMNS": "60"}).stdout)

    def test_the_thread_of_a_call_gives_way_unless_it_was_asked_for(self):
        name = "x" * 39 + "y"
        trace = self.file([{**span(name, 0, 10), "pid": 3113936, "tid": 3113936}])
        self.assertEqual(self.opstat("calls", trace, "--width", "64").stdout.split()[-3:], ["0.000", "10.000", name])
        self.assertIn("3113936/3113936", self.opstat("calls", trace, "--width", "80").stdout)
        self.assertIn("3113936/3113936", self.opstat("calls", trace, "--width", "64", "--by", "op,thread").stdout)

    def test_the_profilers_own_spans_are_not_named_as_hidden(self):
        self.assertIn("other: 1 span", self.opstat("info", CNN).stdout)
        self.assertNotIn("Hidden scopes", self.opstat(CNN).stdout)
        self.assertIn("Hidden scopes: async (11 spans)", self.opstat("perfetto/chromium.pftrace.gz").stdout)

    def test_files_that_are_skipped_for_one_cause_get_one_warning(self):
        for i in range(12):
            self.file(f"object {i}", f"build/{i:02}.txt")
        self.file([span("a", 0, 1)], "build/a.json")
        done = self.opstat("build", cwd=self.tmp)
        self.assertEqual(len(done.stderr.splitlines()), 1)
        self.assertIn("build/00.txt, build/01.txt, build/02.txt and 9 more: not a trace", done.stderr)
        self.assertEqual(self.report(self.tmp / "build").warnings, {"skipped_file": 12})


def events(threads):
    """Of 3 requests on each thread, as (milliseconds, thread, whether it begins, op)."""
    request = [(0, True, "request"), (1, True, "decode"), (5, False, "decode"), (6, True, "infer"), (16, False, "infer"),
               (20, False, "request")]
    return sorted((25 * i + 3 * thread + ms, thread, begins, op) for thread in range(threads) for i in range(3) for ms, begins,
                  op in request)


LENGTHS = {"request": 20, "decode": 4, "infer": 10}


class Starter(Case):
    def totals_by_its_starter(self, lines):
        random.seed(1)
        log = self.file("".join(f"{line}\r\n" + random.choice(["", "loading the end of a file\r\n"]) for line in lines), "app.log")
        message, starter = self.opstat(log, status=2).stderr.split("\n", 1)
        self.assertIn("not a trace", message)
        report = self.report(log, "--config", self.file(starter, "log.yaml"))
        self.assertEqual(report.warnings, {})
        return report.column("total_ns")

    def test_begin_and_end_lines(self):
        for threads, form, markers in (
                (2, "2026-01-01 10:00:00,{ms:03} \x1b[32mINFO\x1b[0m [w{thread}] {marker} {op}", ("END", "BEGIN")),
                (2, "[10:00:00.{ms:03}] [info] [10{thread}] {marker} {op} id=4", ("Finished", "Starting")),
                (2, "1700000000.{ms:03} 400{thread} {marker} {op}", ("exit", "enter")),
                (2, "I0101 10:00:00.{ms:03}000 77{thread} m.cc:12] {op} {marker}", ("end", "start")),
                (2, "ts=2026-01-01T10:00:00.{ms:03}Z event={marker} op={op} tid={thread}", ("end", "begin")),
                (2, "1700000000{ms:03} (T{thread}) {marker} {op}", ("<<<", ">>>")),
                (1, "10:00:00.{ms:03} index.c:24 | main | region_{marker} | index | ..label:{op}", ("leave", "enter")),
                (1, "{marker} {op} at {ms} ms", ("POP", "PUSH"))):
            with self.subTest(form):
                lines = [form.format(ms=ms, thread=thread, marker=markers[begins], op=op) for ms, thread, begins, op in events(threads)]
                self.assertEqual(self.totals_by_its_starter(lines), {op: 3 * threads * ms * 10**6 for op, ms in LENGTHS.items()})

    def test_lines_that_state_a_duration(self):
        for form in ("10:00:00 INFO {op} took {ms} ms", "[w1] {op}: 0.0{ms:02}s", "level=info op={op} duration_ms={ms}",
                     "{op} finished in 0.0{ms:02} seconds", "{op} Completed in {ms}ms", "INFO {op} duration: {ms} ms",
                     "12:00:00.5 tree.c:42  performance: 0.0{ms:02} s:  {op}", "UTC [7] LOG:  duration: {ms}.000 ms  {op}"):
            with self.subTest(form):
                lines = [form.format(op=op, ms=ms) for op, ms in LENGTHS.items()]
                self.assertEqual(self.totals_by_its_starter(lines), {op: ms * 10**6 for op, ms in LENGTHS.items()})

    def test_an_op_of_several_words_is_kept_whole(self):
        lines = ["[0.867s][info][gc] GC(0)   Scan Set: 7.6ms", "[0.870s][info][gc] GC(0)   Post Scan Set: 0.4ms",
                 "[0.871s][info][gc] GC(0) 20M->5M(128M) 8.5ms"]
        self.assertEqual(self.totals_by_its_starter(lines), {"Scan Set": 7_600_000, "Post Scan Set": 400_000})

    def test_a_test_runners_verdicts_and_totals_are_no_ops(self):
        for lines in (["1/2 Test #1: load ....   Passed    0.10 sec", "2/2 Test #2: save ....***Failed    0.02 sec",
                       "Total time (real) = 0.12 sec"],
                      ["[       OK ] load (100 ms)", "[  FAILED  ] save (20 ms)", "[----------] 2 tests from Io (120 ms total)"]):
            with self.subTest(lines[0]):
                self.assertEqual(self.totals_by_its_starter(lines), {"load": 100_000_000, "save": 20_000_000})

    def test_a_servers_own_start_and_stop_do_not_outweigh_its_durations(self):
        lines = ["10:00:00.000 starting server", *(f"10:00:01.000 query took {ms} ms" for ms in (5, 1, 3)), "10:00:02.000 stopped server"]
        self.assertEqual(self.totals_by_its_starter(lines), {"query": 9_000_000})

    def test_the_word_duration_is_no_op(self):
        lines = ["LOG:  duration: 2.5 ms  commit", "LOG:  duration: 1.5 ms  select", "LOG:  checkpoint: write=0.001 s"]
        self.assertEqual(self.totals_by_its_starter(lines), {"commit": 2_500_000, "select": 1_500_000})

    def test_a_clock_is_not_taken_for_durations(self):
        log = self.file("".join(f"[7:0xa240]  {50 + 7 * i} ms: Scavenge\n" for i in range(12)))
        self.assertEqual(self.opstat(log, status=2).stderr.count("\n"), 1)
        self.assertEqual(self.totals_by_its_starter([f"step took {i} ms" for i in range(12)]), {"step": 66_000_000})

    def test_a_log_that_has_advice_of_its_own_gets_none(self):
        log = self.file("".join(f'7 10:00:00.{i} write(1, "{word} load", 9) = 9\n' for i, word in enumerate(["BEGIN", "END"] * 3)))
        self.assertRegex(self.opstat(log, status=2).stderr, r"\A.*examples/strace.yaml\n\Z")

    def test_prose_gets_none(self):
        self.assertEqual(self.opstat(self.file("We start at 10:00:00 with tea.\nThe end is near.\n"), status=2).stderr.count("\n"), 1)

    def test_the_lines_that_match_are_counted_and_nesting_can_be_turned_off(self):
        log = self.file("0 B a\nhello\n1 B b\n3 E b\n10 E a\n")
        patterns = "log:\n  push: '(?<time>\\d+) B (?<op>.)'\n  pop: '(?<time>\\d+) E (?<op>.)'\n  unit: ns\n"
        self.assertIn("The patterns match 8 of 10 lines.",
                      self.opstat(log, self.file(log.read_text(), "twin"), "--config", self.file(patterns, "c.yaml")).stdout)
        self.assertEqual(self.report(log, "--config", self.tmp / "c.yaml").column("self_ns"), {"a": 8, "b": 2})
        self.assertEqual(self.report(log, "--config", self.file(patterns + "  nest: false\n", "c.yaml")).column("self_ns"),
                         {"a": 10, "b": 2})
