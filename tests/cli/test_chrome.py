"""The Chrome trace format itself: containers, matching and threads."""
import json

from harness import Case, span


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
        trace = {"traceEvents": [span("a", 0, 1), marker("C", "n", 0)], "systemTraceEvents": "x" * 3_000_000}
        self.assertRegex(self.opstat("info", self.file(trace)).stdout, r"1 of phase C\n.*systemTraceEvents")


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
