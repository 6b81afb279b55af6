"""The Chrome trace format itself: containers, matching and threads."""
import json

from harness import DATA, Case, span, thread


def marker(phase, name, ts, **fields):
    return {"ph": phase, "pid": 1, "tid": 1, "ts": ts, **({"name": name} if name is not None else {}), **fields}


class Containers(Case):
    def test_every_container_gives_the_same_events(self):
        a, b = json.dumps(span("a", 0, 10)), json.dumps(span("b", 20, 5))
        for text in (f"[{a},{b}]", f"[{a},{b},", f"[{a} {b},{{}},]", f"{a}\n{b}\n", f"[{a}]\n\ufeff[{b}]",
                     f'{{"name": "x", "meta": {{"traceEvents": [{a}]}}, "traceEvents": [{a},{b}], "z": 1}}',
                     f',{a},{b}], "displayTimeUnit": "ms"}}'):
            with self.subTest(text):
                report = self.report(self.file(text))
                self.assertEqual((report.column("total_ns"), report.warnings), ({"a": 10000, "b": 5000}, {}))

    def test_unusable_events_are_named(self):
        events = [span("ok", "1.5", "2e0"), span("late", 1.7e18, 1), span("back", 0, -1), None,
                  {"ph": "X", "name": "open", "ts": 1}, {"ph": "b", "name": "lone", "ts": 1}, {"name": "phaseless"}]
        done = self.opstat(self.file(events), "--format", "csv", "-c", "total")
        self.assertEqual(done.stdout, "scope,op,total_ns\nhost,ok,2000\n")
        for cause in ("unit looks wrong", "negative", "null event", 'no "dur"', 'no "id"', 'no "ph"'):
            self.assertIn(cause, done.stderr)

    def test_an_empty_name_is_unnamed(self):
        self.assertEqual(self.report(self.file([span("", 0, 1)])).column("count"), {"(unnamed)": 1})

    def test_info_mentions_what_is_not_read(self):
        trace = {"traceEvents": [span("a", 0, 1), marker("C", "n", 0)], "systemTraceEvents": {"x": "x" * 3_000_000}}
        self.assertRegex(self.opstat("info", self.file(trace)).stdout, r"1 of phase C\n.*systemTraceEvents")

    def test_decimal_commas_are_repaired(self):
        text = ('[{"ph":"X","name":"a","tts":1,5,"ts":10,25,"dur":100,5},{"dur":9,9e-1,"name":"b","ph":"X","ts":-3,5},'
                '{"ph":"X","name":"c","ts":"200,5","dur":"0,75"},{"ph":"X","name":"grouped","ts":1,234,567,"dur":1}]')
        report = self.report(self.file(text))
        self.assertEqual(report.column("total_ns"), {"a": 100500, "b": 990, "c": 750})
        self.assertEqual(report.warnings, {"repaired": 3, "bad_event": 1})

    def test_an_escape_means_its_character_anywhere(self):
        text = r"""[{"ph":"\u0058","name":"a","ts":0,"dur":1,"args":{"x\"gr\u00f6\u00dfe":1,"gr\u00f6\u00dfe":2}},
                    {"ph":"b","name":"b","cat":"x/y","id":"0x1","ts":0},
                    {"ph":"e","name":"b","cat":"x\/y","id":"\u0030x1","ts":4}]"""
        report = self.report(self.file(text), "--by", "arg.gr\u00f6\u00dfe", "--scope", "all")
        self.assertEqual((report.column("count"), report.column("total_ns", "async")), ({"2": 1}, {None: 4000}))

    def test_whatever_is_appended_is_warned_of(self):
        events = [span("a", 0, 1)]
        for tail in ("==PERF-REPORT==, op, node, after, 0.1, 0.1\n", '{"schema": "opstat/1"}', '[{"name": "layer"}]'):
            for trace in (events, {"traceEvents": events}, {"traceEvents": events, "traceName": "t"}):
                report = self.report(self.file(json.dumps(trace) + "\n" + tail), "--input-format", "chrome")
                self.assertEqual((report.column("count"), report.warnings), ({"a": 1}, {"bad_event": 1}))

    def test_a_long_block_of_zeros_is_one_loss_on_any_number_of_threads(self):
        events = ",".join(json.dumps(span("a", ts, 1, args={"note": "x" * 50})) for ts in range(9000))
        trace = self.file("[" + events[:-9] + "\0" * 700_000 + events[-9:] + "," + events + "]")
        for jobs in (1, 4):
            report = self.report(trace, "-j", jobs)
            self.assertEqual((report.column("count"), report.warnings), ({"a": 17999}, {"lost_events": 1}))

    def test_zeros_may_fill_the_head(self):
        rest = '"dur": 1},' + json.dumps([span("a", ts, 1) for ts in range(3)])[1:]
        for zeros in (65_530, 200_000):
            for source in (self.file("\0" * zeros + rest), "-"):
                report = self.report(source, stdin=bytes(zeros) + rest.encode())
                self.assertEqual((report.column("count"), report.warnings), ({"a": 3}, {"lost_events": 1}))
        self.refuses([self.file(bytes(100_000))], "nothing but zeros")


class Args(Case):
    def test_a_key_must_match_in_every_byte(self):
        for length in 1, 2, 3, 7, 8, 9, 15, 16, 17, 25:
            key = "abcdefghijklmnopqrstuvwxyz"[:length]
            near = [key[:i] + "_" + key[i + 1:] for i in range(length)] + ["_" + key, key + "_", key[1:], key[:-1]]
            others = dict.fromkeys(near, "wrong")
            trace = self.file(json.dumps([span("op", 0, 1, args=others), span("op", 1, 2, args={**others, key: "right"})]))
            with self.subTest(key):
                self.assertEqual(self.report(trace, "--by", f"arg.{key}").column("total_ns"), {None: 1000, "right": 2000})

    def test_keys_that_differ_only_in_a_digit_are_told_apart(self):
        trace = self.file(json.dumps([span("op", 10 + i, 1, args={f"x{i % 2}": "a"}) for i in range(80)]))
        self.assertEqual(self.report(trace, "--by", "arg.x1").column("count"), {None: 40, "a": 40})


class SystemText(Case):
    def setUp(self):
        super().setUp()
        self.text = (DATA / "atrace/infer.txt").read_text()
        self.totals = self.report("atrace/infer.txt").column("total_ns")

    def test_it_is_read_wherever_it_stands_and_however_long_it_is(self):
        for text in (self.text, "# filler\n" * 300_000 + self.text):
            for sort_keys in (False, True):
                trace = json.dumps({"traceEvents": [span("own", 0, 1)], "systemTraceEvents": text}, sort_keys=sort_keys)
                self.assertEqual(self.report(self.file(trace)).column("total_ns"), {**self.totals, "own": 1000})

    def test_the_whole_lines_of_a_cut_one_count(self):
        trace = json.dumps({"systemTraceEvents": self.text + "# more\n"})
        report = self.report(self.file(trace[:-3]))
        self.assertEqual((report.column("total_ns"), report.warnings["truncated"]), (self.totals, 1))


class SeveralTraces(Case):
    @staticmethod
    def rank(number, op):
        events = [span("ProfilerStep#1", 0, 50, cat="user_annotation"), span(op, 1, 9, cat="cpu_op"),
                  span("launch", 2, 1, cat="cuda_runtime", args={"correlation": 4}),
                  span("kernel", 20, 1, pid=0, cat="kernel", args={"correlation": 4})]
        return json.dumps({"traceEvents": events, "distributedInfo": {"rank": number}})

    def test_each_has_its_own_producer_rank_and_runs(self):
        clang = json.dumps({"traceEvents": [span("Total Frontend", 0, 9)], "beginningOfTime": 1})
        path = self.file(self.rank(0, "mm") + "\n" + self.rank(1, "add") + clang)
        report = self.report(path, "--by", "file,rank,launcher")
        self.assertEqual(set(report.column("count", "device")), {(str(path), 0, "mm"), (f"{path}#2", 1, "add")})
        self.assertEqual([(each["format"], each["runs"]) for each in report["inputs"]],
                         [("pytorch", 1), ("pytorch", 1), ("clang", 0)])

    def test_large_ones_are_kept_apart_on_several_threads(self):
        traces = [{"traceName": name, "traceEvents": [span(name, ts, 1) for ts in range(20000)]} for name in "ab"]
        path = self.file("".join(map(json.dumps, traces)))
        self.assertEqual(self.report(path, "--by", "file,op", "-j", 4).column("count"),
                         {(str(path), "a"): 20000, (f"{path}#2", "b"): 20000})

    def test_an_object_with_only_events_adds_to_the_trace_before(self):
        first = {"traceName": "t", "traceEvents": [marker("B", "a", 0), marker("b", "x", 0, id=1)]}
        more = {"traceEvents": [marker("E", "a", 7), marker("e", "x", 3, id=1), thread(1, 1, "main")]}
        report = self.report(self.file(json.dumps(first) + json.dumps(more)), "--by", "thread_name", "--scope", "all")
        self.assertEqual((report.column("total_ns"), report.column("total_ns", "async")), ({"main": 7000}, {"main": 3000}))
        self.assertEqual((len(report["inputs"]), report.warnings), (1, {}))

    def test_one_that_is_cut_short_does_not_swallow_the_next(self):
        first = json.dumps({"traceName": "t", "traceEvents": [span("a", 0, 1), span("torn", 2, 1)]})
        start = first.rindex("{")
        for cut in range(start, len(first) - 2):
            report = self.report(self.file(first[:cut] + self.rank(1, "add")))
            self.assertEqual((len(report["inputs"]), report.warnings), (2, {"truncated": 1}), cut)


class Matching(Case):
    def test_a_named_pop_leaves_the_others_open(self):
        report = self.report(self.file([marker("B", "a", 0), marker("B", "b", 2), marker("E", "a", 5),
                                        marker("E", None, 10)]))
        self.assertEqual(report.column("total_ns"), {"a": 5000, "b": 8000})
        self.assertEqual(report.column("self_ns"), {"a": 2000, "b": 8000})
        self.assertEqual(report.warnings, {"overlap": 1})

    def test_orphans_are_named_with_their_place_and_counted(self):
        events = [marker("E", "stray", 0)] + [marker("B", f"open{i}", 1) for i in range(12)] + [span("x", 2, 1)]
        done = self.opstat(self.file(events))
        self.assertIn("input: byte 1: no push marker for 'stray' [orphan_pop]", done.stderr)
        self.assertEqual(done.stderr.count("no pop marker"), 10)
        self.assertIn("12 of this kind in all [orphan_push]", done.stderr)

    def test_the_args_of_a_pop_win(self):
        trace = self.file([marker("B", "a", 0, args={"k": 1, "p": [1, 2]}), marker("E", "a", 1, args={"k": "two"})])
        self.assertEqual(self.report(trace, "--by", "arg.k,arg.p").column("count"), {("two", "[1,2]"): 1})

    def test_async_markers_pair_within_their_id(self):
        trace = self.file([span("host", 0, 1), marker("b", "a", 0, id=1), marker("b", "a", 1, id=2),
                           marker("e", "a", 10, id="1", tid=9), marker("S", "s", 0, id=1), marker("F", "s", 4, id=1),
                           marker("b", "l", 0, id2={"local": 1}), marker("e", "l", 3, id2={"local": 1}, pid=2)])
        self.assertEqual(self.report(trace).warnings, {})
        report = self.report(trace, "--scope", "async")
        self.assertEqual(report.column("total_ns", "async"), {"a": 10000, "s": 4000})
        self.assertEqual(report.warnings, {"orphan_async": 3})

    def test_the_last_name_of_a_thread_wins(self):
        names = [{"ph": "M", "name": "thread_name", "pid": 1, "tid": "1", "args": {"name": n}} for n in "xyx"]
        report = self.report(self.file([span("a", 0, 1), *names]), "--by", "thread,thread_name")
        self.assertEqual(report.column("count"), {("1/1", "x"): 1})
