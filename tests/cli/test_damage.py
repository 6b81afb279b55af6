"""Damaged files, files as people save them, near misses and limits."""
import csv
import ctypes
import gzip
import io
import json
import resource
import sys
import tarfile
import unittest
import zipfile

from harness import CNN, DATA, RANK, INSTRUMENTED, Case, perf, span

MIB = 1 << 20
TEXTS = ("onnx-mlir/quoted.log", "onnx-mlir/resnet.log", "cgt/stats.txt", "mxnet/dumps.txt", "paddle/report.log",
         "stan/chain-1.csv", "atrace/infer.txt")


def named(raw_name):
    return '[{"ph": "X", "cat": "c", "cname": "red", "name": "%s", "ts": 0, "dur": 1}, %s]' % (
        raw_name, json.dumps(span("next", 5, 1)))


class Repair(Case):
    def test_names_that_were_not_escaped(self):
        for name in ('say "hi"', 'one " quote', "dir\\new\\util", "dir\\", "two\nlines", '{"lr": "0.1"}(3): f'):
            with self.subTest(name):
                report = self.report(self.file(named(name)), "--by", "op,category")
                self.assertEqual((set(report.column("count")), report.warnings),
                                 ({(name, "c"), ("next", None)}, {"repaired": 1}))

    def test_what_producers_really_wrote(self):
        self.assertEqual(self.report("pytorch/odd_names.json.gz").column("total_ns")['say "hi"'], 305672)
        self.assertEqual(set(self.report("onnxruntime/odd_names.json", "--by", "node").column("count")),
                         {'/say "hi"/Relu_0', "/dir\\sub/Tanh_1"})

    def test_odd_values_cost_nothing(self):
        text = b'[{"ph":"X","name":"a\t\xff\\u0000\\ud800","ts":0,"dur":1,"x":N/A,"args":{"k":-inf,"n":[1%s]}}]' % (b"0" * 40)
        report = self.report(self.file(text), "--by", "op,arg.k")
        self.assertEqual((report.column("count"), report.warnings), ({("a\t\ufffd\0\ufffd", "-inf"): 1}, {}))

    def test_chatter_before_a_trace(self):
        report = self.report(self.file("job 17 started\n" + (DATA / RANK).read_text()))
        self.assertEqual((report["tables"], report.warnings), (self.report(RANK)["tables"], {"bad_event": 1}))

    def test_reading_resumes_whatever_key_comes_first(self):
        events = [json.dumps({"tts": 1, **span(name, 2 * i, 1)}) for i, name in enumerate("abc")]
        report = self.report(self.file("[%s x}, %s, %s]" % (events[0][:-1], *events[1:])))
        self.assertEqual((list(report.column("count")), report.warnings), (["b", "c"], {"bad_event": 1}))

    def test_the_brackets_of_many_torn_events_are_no_deep_nesting(self):
        for tear in ("[1", "[1,", "["):
            text = "[" + ('{"ph":"X","args":{"k":%s\n%s,' % (tear, json.dumps(span("a", 0, 0)))) * 700 + "{}]"
            report = self.report(self.file(text))
            self.assertEqual((report.column("count"), report.warnings), ({"a": 700}, {"bad_event": 700}))

    def test_only_a_cut_file_is_truncated(self):
        event = json.dumps(span("a", 0, 1))
        for text, warnings in (('{"traceEvents":[%s,\0\0' % event, {"bad_event": 1, "truncated": 1}),
                               ("[%s,\nKilled\n" % event, {"bad_event": 1, "truncated": 1}), (f"hello\n[{event}]", {"bad_event": 1}),
                               ('{"name":"a"b","ph":"X","ts":5,"dur":1}\n' + event, {"repaired": 1}),
                               (event.replace("name", "n\\u0061me"), {})):
            with self.subTest(text):
                report = self.report(self.file(text))
                self.assertEqual((report.column("count")["a"], report.warnings), (1, warnings))

    def test_gzip_that_is_cut_or_corrupt(self):
        packed = (DATA / CNN).read_bytes()
        for data, cause, whole in ((packed[:9000], "cut short", False), (packed[:-3], "cut short", True),
                                   (packed[:-8] + bytes(8), "checksum", True), (packed + b"junk", "not gzip", True)):
            report = self.report(self.file(data))
            self.assertIn(cause, report["warnings"][-1]["examples"][0])
            self.assertEqual(report.warnings, {"truncated": 1})
            self.assertEqual(report.table()["spans"] == 1160, whole)


class AsPeopleSave(Case):
    def assert_same(self, sample, content):
        expected, found = (self.report(path, "--scope", "all", "--by", "op,signature,thread")
                           for path in (sample, self.file(content)))
        self.assertEqual((found["tables"], found.warnings), (expected["tables"], expected.warnings))
        self.assertEqual(found["inputs"][0].get("setup"), expected["inputs"][0].get("setup"))

    def test_encodings_and_line_ends(self):
        for sample in (*TEXTS, RANK):
            text = (DATA / sample).read_text()
            for how, content in (("BOM", "\ufeff" + text), ("CRLF", text.replace("\n", "\r\n")), ("CR", text.replace("\n", "\r")),
                                 ("UTF-16", text.encode("utf-16")), ("gzip of it", gzip.compress(text.encode("utf-16")))):
                with self.subTest(f"{sample}, {how}"):
                    self.assert_same(sample, content)

    def test_prefixes_colours_and_chatter(self):
        for sample in TEXTS:
            lines = (DATA / sample).read_text().splitlines()
            for how, content in (
                    ("time", "".join(f"2026-03-12T09:14:{i % 60:02}.{i}Z {line}\n" for i, line in enumerate(lines))),
                    ("rank", "".join(f"[rank0]: {line}\n" for line in lines)),
                    ("id", "".join(f"[w-{i * 7:x}] {line}\n" for i, line in enumerate(lines))),
                    ("colour", "".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in lines)),
                    ("chatter", '{"lr": 0.1}\n' + "step 5, loss 0.3\n" * 9000 + "\n".join(lines) + "\ndone\n")):
                with self.subTest(f"{sample}, {how}"):
                    self.assert_same(sample, content)

    def test_tables_pasted_with_no_break_spaces(self):
        for sample in ("cgt/stats.txt", "mxnet/dumps.txt", "paddle/report.log"):
            self.assert_same(sample, (DATA / sample).read_text().replace("  ", " \u00a0"))

    def test_json_reformatted(self):
        self.assert_same(RANK, json.dumps(json.loads((DATA / RANK).read_text()), indent="\t", sort_keys=True))

    def test_stan_after_a_spreadsheet(self):
        rows = [line.rsplit(",", 8) for line in (DATA / "stan/chain-1.csv").read_text().splitlines()]
        european = [[title.upper() for title in rows[0]]] + [[cell.replace(".", ",") for cell in row] for row in rows[1:]]
        for table, options in ((rows, {"quoting": csv.QUOTE_ALL}), (european, {"delimiter": ";"}),
                               ([row[::-1] + [""] for row in rows], {"delimiter": "\t"})):
            out = io.StringIO()
            csv.writer(out, **options).writerows([["My profile"], [""] * 9, *table[:3], [""] * 9, *table[3:]])
            self.assert_same("stan/chain-1.csv", out.getvalue())
        grouped = "\n".join(";".join(row) for row in european).replace("28512", "28.512") + "\n"
        self.assert_same("stan/chain-1.csv", grouped)


class NearMisses(Case):
    def test_each_is_named_with_what_to_do(self):
        zipped, tarred = io.BytesIO(), io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.write(DATA / RANK, "trace.json")
        with tarfile.open(fileobj=tarred, mode="w:gz") as archive:
            archive.add(DATA / "onnx-mlir/loop.log", "loop.log")
        for content, advice in ((zipped.getvalue(), "unzip"), (tarred.getvalue(), "tar archive"), (b"", "the file is empty"),
                                (b"\n\x05\x08\x01\x12\x01\x00" * 9, "Perfetto or XPlane"),
                                (b"NVIDIA Tegra Profiler Report 2\0", "nsys"), (b'{"a": 1}', "no trace events"),
                                (b"just words\n", "--config")):
            with self.subTest(advice):
                self.refuses([self.file(content)], "input: ", advice)


def capped(megabytes):
    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
        if not INSTRUMENTED:  # They reserve terabytes of addresses.
            resource.setrlimit(resource.RLIMIT_AS, (megabytes * MIB, megabytes * MIB))
    return {"preexec_fn": apply}


def without_huge_pages():
    """They would round up the size of every array."""
    set_thp_disable = 41
    ctypes.CDLL(None).prctl(set_thp_disable, *map(ctypes.c_ulong, (1, 0, 0, 0)))


PRINT_PEAK_KIB = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
                  "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")


class Limits(Case):
    @unittest.skipIf(INSTRUMENTED, "they take memory of their own")
    def test_a_million_threads_take_400_bytes_each(self):
        trace = self.file("".join(f'{{"ph":"X","name":"op","pid":1,"tid":{i},"ts":{2 * i},"dur":1}}\n' for i in range(10**6)))
        done = self.opstat(trace, "--by", "thread", "-j8", prefix=[sys.executable, "-c", PRINT_PEAK_KIB], preexec_fn=without_huge_pages)
        self.assertLess(int(done.stdout) * 1024, 24 * MIB + 400 * 10**6)

    def test_nesting(self):
        def nested(depth):
            return self.file('[{"ph":"X","name":"a","ts":0,"dur":1,"args":{"k":%s}}]' % ("[" * depth + "]" * depth))
        self.assertEqual(self.report(nested(1022)).column("count"), {"a": 1})
        for depth in (1023, 1_000_000):
            self.refuses([nested(depth)], "byte 1", "1024", **capped(100))

    def test_sizes(self):
        opening = '[{"ph":"X","ts":0,"dur":1,"name":"'
        self.assertEqual(self.report(self.file(opening + "n" * MIB + '"}]')).table()["spans"], 1)
        for text, pieces in ((opening + "n" * (MIB + 1) + '"}]', ["byte 1", "1 MiB"]), (opening + "n" * 70 * MIB, ["byte 1", "64 MiB"]),
                             ("==START-REPORT==\n" + "n" * 70 * MIB, ["line 2", "64 MiB"]),
                             (perf("Add", "after", 1, 1, "n" * 2 * MIB), ["line 1", "1 MiB"])):
            self.refuses(["-", "-j1"], *pieces, stdin=gzip.compress(text.encode(), 1), **capped(400))

    def test_a_zstd_header_cannot_claim_gigabytes(self):
        self.refuses(["fuzz/yaml-zstd-window"], "128 MiB", **capped(100))

    def test_a_skipped_value_has_no_limit(self):
        text = '{"dump": ["%s"], "traceEvents": [%s]}' % ('x\\"' * 30 * MIB, json.dumps(span("a", 0, 1)))
        self.assertEqual(self.report("-", "-j1", stdin=text.encode(), **capped(60)).column("count"), {"a": 1})

    def test_a_sum_that_overflows_is_an_error(self):
        self.refuses([self.file([span(name, 0, 4 * 10**15, tid=name) for name in "abc"])], "overflows")

    @unittest.skipIf(INSTRUMENTED, "the cap cannot be set")
    def test_out_of_memory(self):
        self.refuses(["-", "-j1"], "out of memory", stdin=b'{"ph":"X","ts":0,"dur":1}\n' * 3_000_000, **capped(60))

    def test_deep_and_unmatched_markers(self):
        count = 200_000
        pushes = "".join(f'{{"ph":"B","name":"f{i}","ts":{i}}}\n' for i in range(count))
        report = self.report(self.file(pushes + f'{{"ph":"E","ts":{count}}}\n' * count), "-b", "file", **capped(900))
        self.assertEqual(report.table()["self_ns"], count * 1000)
        report = self.report(self.file(pushes + f'{{"ph":"E","name":"g","ts":{count}}}\n' * count), **capped(900))
        self.assertEqual(report.warnings, {"orphan_push": count, "orphan_pop": count, "no_spans": 1})


class Threads(Case):
    def test_the_output_does_not_depend_on_them(self):
        decoy = span("decoy", 0, 1)
        events = [span(f"op{i % 50}", i, 1, args={"like": [decoy] * (i % 3), "text": json.dumps(decoy)}) for i in range(20000)]
        whole = json.dumps({"traceEvents": events}).encode()
        damaged = bytearray(whole[:-999])
        damaged[5000::150001] = b'"' * len(damaged[5000::150001])
        log = (DATA / "onnx-mlir/resnet.log").read_bytes() * 60
        for data in (whole, gzip.compress(whole, 1), bytes(damaged), log[:-9]):
            outputs = [self.opstat(self.file(data), "--by", "op,shape", "--format", "json", "-j", jobs) for jobs in (1, 2, 7)]
            self.assertEqual(len({(done.stdout, done.stderr) for done in outputs}), 1)
        self.assertNotIn("decoy", self.report(self.file(whole), "-j", 4).column("count"))


class Repairs(Case):
    def test_an_object_that_looks_like_a_trace_only_once_it_is_repaired_is_skipped(self):
        event = '{"ph":"X","name":"a","ts":0,"dur":1}\n'
        report = self.report(self.file(event + '{"name":""","id":1,"traceEvents":1}\n' + event), timeout=60)
        self.assertEqual((report.column("count"), report.warnings), ({"a": 2}, {"bad_event": 1}))
