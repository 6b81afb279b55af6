"""Ninja's log, folded stacks, trtexec's log and Paddle's summary; and the profiles that are refused by name."""
import gzip
import re
import shutil

from harness import CNN, DATA, RANK, ROOT, Case

NINJA, FOLDED, TRTEXEC, PADDLE = "ninja/two-builds.ninja_log", "folded/py-spy.folded", "tables/trtexec.log", "paddle/summary.log"
MS = 10**6


def ninja_log(*jobs):
    return "# ninja log v6\n" + "".join("\t".join(map(str, job)) + "\n" for job in jobs)


class Ninja(Case):
    def test_jobs_overlap_and_a_job_with_two_outputs_counts_once(self):
        log = self.file(ninja_log((20, 30, 1, "small.o", "a"), (10, 50, 2, "gen.c", "b"), (10, 50, 2, "gen.h", "b"),
                                  (0, 90, 3, "big one.o", "c")))
        report = self.report(log)
        self.assertEqual(report.column("self_ns"), {"small.o": 10 * MS, "gen.c": 40 * MS, "big one.o": 90 * MS})
        self.assertEqual(report.warnings, {})
        self.assertIn("1 build took 90.00 ms", self.opstat(log).stdout)

    def test_a_build_begins_when_time_goes_back_or_an_output_comes_again(self):
        log = self.file(ninja_log((0, 500, 1, "a", "a"), (0, 20, 2, "b", "b"), (0, 20, 3, "b", "b"), (20, 30, 4, "c", "c")))
        self.assertEqual(self.report(log, "--by", "run").column("total_ns"), {1: 500 * MS, 2: 20 * MS, 3: 30 * MS})
        self.assertNotIn("warm-up", self.opstat(log).stdout)

    def test_a_rewritten_log_is_one_build_up_to_its_first_repeat(self):
        shuffled = [(10 * i, 10 * i + 10, 100 + i, f"{i}.o", i) for i in (7, 2, 9, 4, 8, 0, 5, 1, 6, 3)]
        log = self.file(ninja_log(*shuffled, (0, 15, 200, "7.o", 7)))
        self.assertEqual(self.report(log, "--by", "run").column("total_ns"), {1: 100 * MS, 2: 15 * MS})
        self.assertIn("2 builds took 115.00 ms", self.opstat(log).stdout)

    def test_why_gives_each_instant_of_the_longest_build_to_the_job_that_ends_last(self):
        log = self.file(ninja_log((0, 10, 1, "early", "a"), (20, 30, 2, "hidden", "b"), (5, 80, 3, "long", "c"), (80, 100, 4, "link", "d"),
                                  (0, 20, 5, "link", "d"), (0, 21, 6, "link", "d")))
        answer = self.report("why", log)
        self.assertEqual(answer["run_ns"], 100 * MS)
        self.assertEqual([(row["subject"], row["cost_ns"]) for row in answer["tables"][0]["rows"]],
                         [("long", 75 * MS), ("link", 20 * MS), ("early", 5 * MS)])

    def test_damage(self):
        whole = ninja_log((0, 10, 1, "a", "a"))
        self.assertEqual(self.report(self.file(whole + "10\t20\t1\tb")).warnings, {"truncated": 1})
        self.assertEqual(self.report(self.file(whole + "30\t20\t1\tb\tb\n")).warnings, {"bad_event": 1})
        self.refuses([self.file(whole.replace("v6", "v4"))], "version 4")

    def test_a_real_log(self):
        self.assertEqual(self.report(NINJA, "--by", "run").column("count"), {1: 4, 2: 2})


class Folded(Case):
    STACKS = "# a comment\nmain;walk;walk;leaf 1 30\nmain;walk 10\n 2\nmain;log (a.py:3) 8\nmain;walk 5\n"

    def test_a_weight_is_self_time_of_the_last_frame_and_total_of_all(self):
        report = self.report(self.file(self.STACKS), "-c", "+outer")
        self.assertEqual(report.column("self_ns"), {"leaf 1": 30, "walk": 15, "log (a.py:3)": 8, "(no stack)": 2, "main": 0})
        self.assertEqual((report.column("total_ns")["walk"], report.column("outer_ns")["walk"]), (75, 45))
        self.assertEqual(set(report.column("count").values()), {None})
        self.assertEqual(self.report(self.file(self.STACKS), "--sample-time", "10ms").column("self_ns")["walk"], 150 * MS)

    def test_under_and_parent_follow_the_stacks(self):
        path = self.file(self.STACKS)
        self.assertEqual(self.report(path, "--under", "^walk$", "--by", "op,parent").column("self_ns"),
                         {("walk", "main"): 15, ("walk", "walk"): 0, ("leaf 1", "walk"): 30})

    def test_what_opstat_folds_reads_back_with_the_same_times(self):
        folded = self.tmp / "cnn.folded"
        self.opstat(CNN, "--scope", "host", "-o", folded)
        before = {op: time for op, time in self.report(CNN).column("self_ns").items() if time > 0}
        self.assertEqual({op: time for op, time in self.report(folded).column("self_ns").items() if time > 0}, before)
        self.assertEqual(self.opstat(folded, "--format", "folded").stdout, folded.read_text())

    def test_people_see_a_time_only_if_its_unit_is_known(self):
        saved = self.tmp / "saved.json"
        self.opstat(FOLDED, "-o", saved)
        other = self.file((DATA / FOLDED).read_text() + "main;more 500\n")
        commands = [[FOLDED], [FOLDED, "-f", "dumps", "-u", "ms"], [saved], ["tree", FOLDED], ["why", FOLDED], ["info", FOLDED],
                    ["diff", FOLDED, other, "--gate"], ["trend", *[FOLDED] * 4, *[other] * 4]]
        time = re.compile(r'(\d|Self|Total|Base|New|Latest) [mun]?s\b(?! for opstat)')
        for command in commands:
            for format in "text", "markdown", "html":
                with self.subTest(command=command, format=format):
                    text = self.opstat(*command, "--format", format, status=None).stdout
                    self.assertNotRegex(re.sub(r"<style>.*</style>|<script type=\"module\">.*", "", text, flags=re.S), time)
                    if saved not in command:
                        self.assertRegex(self.opstat(*command, "--format", format, "--sample-time", "10ms", status=None).stdout, time)

    def test_sides_with_other_units_are_a_different_setup(self):
        saved = self.tmp / "saved.json"
        self.opstat(FOLDED, "--sample-time", "10ms", "-o", saved)
        self.assertIn("different_setup", self.report("diff", saved, FOLDED).warnings)
        self.assertNotIn("different_setup", self.report("diff", saved, FOLDED, "--sample-time", "10ms").warnings)

    def test_misfits_and_fractions_are_not_silent(self):
        for tail, warnings in [("oops\n", {"bad_event": 1}), ("main;wa", {"truncated": 1}), ("main 0.4\n", {"repaired": 1}),
                               (f"main {2**62}\n", {"bad_event": 1}), ("main 700.0\n", {})]:
            self.assertEqual(self.report(self.file("a;b 1\n" * 10 + tail)).warnings, warnings)
        self.assertEqual(self.report(self.file("a;b 0.4\n"), "--sample-time", "1ms").column("self_ns")["b"], 400000)
        self.refuses([FOLDED, "--sample-time", "0"], "less than a nanosecond")

    def test_a_log_whose_lines_end_in_numbers_is_no_profile(self):
        self.refuses([self.file("epoch 1\nepoch 2\n")], "not a trace")
        self.refuses([self.file("loss; epoch 1\ndone\nloss; epoch 2\n")], "not a trace")
        self.assertEqual(self.report(self.file("Conv 3\nRelu 1\n", "flat.folded")).column("self_ns"), {"Conv": 3, "Relu": 1})


class Trtexec(Case):
    LAYERS = {"Reformatting CopyNode for Input Tensor 0": 10 * MS, "/stem/Conv + /stem/Relu": 65.5 * MS, "2 x Gemm 7": 24.5 * MS}

    def test_the_table_is_found_deep_in_a_log(self):
        report = self.report(self.file("[05/06/2026-09:00:00] [V] [TRT] Tactic 7 takes 0.1\n" * 40000 + (DATA / TRTEXEC).read_text()))
        self.assertEqual(report.column("total_ns", "device"), self.LAYERS)
        self.assertEqual((set(report.column("count", "device").values()), report.warnings), ({200}, {}))

    def test_older_releases_put_the_name_first(self):
        for titles, more in ("", ""), ("Median Time (ms)", "0.3"):
            lines = ["=== Profile (9 iterations ) ===", f"Layer   Time (ms)   Avg. Time (ms)   {titles}   Time %",
                     *(f"{name} {time / MS:.2f} 0.1 {more} 9.0" for name, time in {**self.LAYERS, "Total": 100 * MS}.items())]
            report = self.report(self.file("".join(f"[I]  {line}\n" for line in lines)))
            self.assertEqual((report.column("total_ns", "device"), report.warnings), (self.LAYERS, {}))

    def test_a_cut_or_missing_row_is_noticed(self):
        whole = (DATA / TRTEXEC).read_text()
        for end in "x Gemm 7", "[05/06/2026-09:00:04] [I]      100.00":
            self.assertEqual(self.report(self.file(whole[:whole.index(end)])).warnings, {"truncated": 1})
        report = self.report(self.file(re.sub(".*/stem/.*\n", "", whole)))
        self.assertEqual((report.column("total_ns", "device")["..."], report.warnings), (65.5 * MS, {"lost_events": 1}))


class PaddleSummary(Case):
    def test_operators_kernels_and_copies_count_once(self):
        report = self.report(PADDLE, "--by", "op,thread")
        self.assertEqual(report.column("self_ns"), {("conv2d dygraph", "4242"): 1.6 * MS, ("conv2d compute", "4242"): 4400000,
                                                    ("ReluGradNode", "4250"): 3 * MS})
        self.assertEqual(report.column("gpu_ns")["conv2d dygraph", "4242"], 10 * MS)
        self.assertEqual(self.report(PADDLE).column("total_ns", "device"),
                         {"implicit_gemm 2": 10 * MS, "void relu_grad<float, ...": 2 * MS, "Memcpy": 1.5 * MS})
        self.assertEqual(report.warnings, {})

    def test_a_loggers_prefix_and_indentation_change_nothing(self):
        for prefix in "  ", "[2026-05-06 09:00:01] INFO ":
            text = "".join(prefix + line for line in (DATA / PADDLE).read_text().splitlines(True))
            self.assertEqual(self.report(self.file(text))["tables"], self.report(PADDLE)["tables"])

    def test_damage(self):
        whole = (DATA / PADDLE).read_text()
        self.assertEqual(self.report(self.file(whole[:whole.index("/ 2.50 / 0.30")])).warnings, {"truncated": 1})
        self.assertEqual(self.report(self.file(whole.replace("1.50 / 2.00", "1.50 / 2.?0"))).warnings, {"bad_event": 1})


class Directories(Case):
    def folder(self, *samples):
        folder = self.tmp / str(len(list(self.tmp.iterdir())))
        folder.mkdir()
        for sample in samples:
            shutil.copy(DATA / sample, folder)
        return folder

    def test_a_new_format_changes_no_directory(self):
        for sample in NINJA, FOLDED, TRTEXEC, PADDLE:
            report = self.report(self.folder(sample, RANK))
            self.assertEqual((report["tables"], report.warnings), (self.report(RANK)["tables"], {"skipped_file": 1}))
            self.assertEqual(self.report(self.folder(sample))["tables"], self.report(sample)["tables"])

    def test_even_if_it_is_damaged(self):
        folder = self.folder(RANK)
        (folder / "a.folded").write_text("a;b 1\n" * 10 + "a" * 2**21 + " 1\n")
        self.refuses([folder / "a.folded"], "longer than")
        self.assertEqual(self.report(folder).warnings, {"skipped_file": 1})

    def test_stacks_give_way_to_a_new_table_and_not_to_their_own_report(self):
        self.assertEqual(self.report(self.folder(FOLDED, TRTEXEC))["tables"], self.report(TRTEXEC)["tables"])
        folder = self.folder(FOLDED)
        self.opstat(folder / "py-spy.folded", "-o", folder / "a.json")
        self.assertEqual(self.report("tree", folder)["tables"], self.report("tree", FOLDED)["tables"])


class Refusals(Case):
    STRACE = '71 read(3, "a", 1) = 1 <0.000020>\n71 close(3) = 0 <0.000005>\n72 <... read resumed>"b", 1) = 1 <0.001000>\n'

    def test_each_is_named(self):
        for content, name in [
                (b"PERFILE2\x68\0\0\0", "perf.data"),
                ("app 30 22.941:  1000 cpu-clock: \n\t    55d0c8 spin+0x5 (/bin/app)\n", "perf script"),
                (gzip.compress(b"\n\x04\x08\x01\x10\x02\n\x04\x08\x03\x10\x04" + bytes(range(256)) * 300), "pprof"),
                ({"$schema": "https://www.speedscope.app/file-format-schema.json"}, "speedscope"),
                ({"nodes": [{"id": 1, "callFrame": {}}]}, ".cpuprofile"),
                (b"\xfb)\x03\xfa\x01~", "pstats"),
                ({"resourceSpans": []}, "OTLP"),
                ([{"traceId": "7", "localEndpoint": {}}], "Zipkin"),
                (self.STRACE, "strace")]:
            self.refuses([self.file(content)], name)

    def test_the_configuration_for_strace(self):
        report = self.report(self.file(self.STRACE), "--config", ROOT / "examples/strace.yaml", "--by", "op,thread")
        self.assertEqual(report.column("total_ns"), {("read", "71"): 20000, ("close", "71"): 5000, ("read", "72"): MS})
