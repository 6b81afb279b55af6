"""Perfetto's protobuf."""
import gzip
import struct

from harness import Case
from protobufs import (begin, bundle, deflated, end, field, interning, legacy, message, named_track, packet, rocprof, snapshot,
                       step, thread_track, usual_step, varint)

MAIN = thread_track(1, 10, 11)
BEGIN, END = [(9, 1), (10, 1)], [(9, 2)]


def stored_as_zstd(content):
    """A frame of one raw block."""
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(content)) + struct.pack("<I", len(content) << 3 | 1)[:3] + content


class Perfetto(Case):
    def read(self, content, *args):
        return self.report(self.file(content), *args)

    def test_a_recording_of_chromium(self):
        report = self.report("perfetto/chromium.pftrace.gz", "--scope", "all", "--by", "op,thread_name,category")
        self.assertEqual(report.column("total_ns")["EvaluateScript", "CrRendererMain", "devtools.timeline"], 18_483_000)
        self.assertEqual(report.column("count", "async")["work", None, "blink.user_timing"], 3)

    def test_slices_pair_by_time_on_their_track(self):
        events = [begin(0, 1, "outer"), begin(10, 1, "inner"), begin(20, 2, "load"), end(40, 1), end(90, 2), end(100, 1)]
        tracks = MAIN + named_track(2, "network", 1)
        for content in tracks + b"".join(events), b"".join(reversed(events)) + tracks:
            report = self.read(content, "--scope", "all", "--by", "op,thread,process")
            self.assertEqual(report.column("self_ns"), {("outer", "10/11", "10"): 70, ("inner", "10/11", "10"): 30})
            self.assertEqual(report.column("total_ns", "async"), {("load", "network", "10"): 70})
            self.assertEqual(report.warnings, {})

    def test_slices_nest_on_a_track_that_is_no_threads(self):
        content = MAIN + named_track(2, "network", 1) + begin(0, 2, "load") + begin(10, 2, "parse") + end(40, 2) + end(100, 2)
        self.assertEqual(self.read(content, "--scope", "all").column("self_ns", "async"), {"load": 70, "parse": 30})

    def test_a_threads_atrace_and_sdk_slices_nest(self):
        content = MAIN + begin(0, 1, "frame") + bundle((5, 11, "B|10|draw"), (25, 11, "E|10")) + end(100, 1)
        self.assertEqual(self.read(content).column("self_ns"), {"frame": 80, "draw": 20})

    def test_packets_that_are_passed_over_are_counted(self):
        trace = self.file(MAIN + begin(0, 1, "frame") + end(9, 1) + packet((8, 5), (53, message((1, 1)))) * 3)
        self.assertRegex(self.opstat("info", trace).stdout, r"3 .*53|3 .*gpu")
        self.assertIn("3 packets of GPU events", self.opstat(trace).stdout)

    def test_each_sequence_has_its_own_strings_and_clock(self):
        content = (thread_track(2, 1, 2) + thread_track(3, 1, 3) + interning(2, "a") + interning(3, "b") +
                   step(2, 5, *BEGIN) + step(3, 1, *BEGIN) + step(2, 10, (9, 3)) + step(3, 2, *END) + step(2, 20, *END) +
                   interning(3, "c", False) + step(3, 100, *BEGIN) + packet((8, 1_150_000), (58, 6), (11, field(9, 2)), sequence=3))
        report = self.read(content)
        self.assertEqual(report.column("total_ns"), {"a": 30_000, "b": 2000, "c": 50_000})
        self.assertEqual(report.warnings, {})

    def test_packets_in_chromiums_order_follow_the_same_rules(self):
        start = thread_track(2, 1, 2) + thread_track(3, 1, 3) + interning(2, "a") + interning(3, "b") + usual_step(3, 1, *BEGIN)
        renaming = [(12, field(2, message((1, 1), (2, "c"))))]
        cases = {
            "with a pid": (usual_step(3, 300, *END, more=[(79, 70_000)]), {"b": 300_000}, {}),
            "of another sequence": (usual_step(2, 1, *BEGIN) + usual_step(2, 5, *END) + usual_step(3, 2, *END), {"a": 5000, "b": 2000}, {}),
            "on another clock": (usual_step(3, 1_001_007, *END, more=[(58, 6)]), {"b": 7}, {}),
            "with new names": (usual_step(3, 1, *BEGIN, more=renaming) + usual_step(3, 2, *END) * 2, {"b": 5000, "c": 2000}, {}),
            "clearing the state": (usual_step(3, 2, *END) + usual_step(3, 5, (9, 3), flags=1) + usual_step(3, 10, *BEGIN) +
                                   usual_step(3, 14, *END), {"b": 2000}, {"repaired": 1}),
            "after a loss": (usual_step(3, 2, *END) + packet((42, 1), sequence=3) + usual_step(3, 1, *BEGIN) + usual_step(3, 1, *END),
                             {"b": 2000}, {"lost_events": 1}),
        }
        for title, (rest, totals, warnings) in cases.items():
            with self.subTest(title):
                report = self.read(start + rest)
                self.assertEqual((report.column("total_ns"), report.warnings), (totals, warnings))

    def test_clocks_are_tied_by_snapshots(self):
        on_monotonic = packet((8, 130), (58, 3), (11, message((9, 2), (11, 1))))
        on_unknown = packet((8, 1), (58, 70), (11, message((9, 2), (11, 1))))
        report = self.read(MAIN + packet(snapshot((6, 5000), (3, 100))) + begin(5010, 1, "op") + on_monotonic + on_unknown)
        self.assertEqual(report.column("total_ns"), {"op": 20})
        self.assertEqual(report.warnings, {"bad_event": 1})

    def test_annotations_are_args(self):
        content = MAIN + begin(0, 1, "op", n=-3, on=True, ratio=0.25, text="x") + end(5, 1, text="y")
        report = self.read(content, "--by", "arg.n,arg.on,arg.ratio,arg.text")
        self.assertEqual(report.column("total_ns"), {("-3", "true", "0.25", "y"): 5})

    def test_annotations_may_be_interned(self):
        def slice_with(value):
            interned = message((3, message((1, 4), (2, "url"))), (29, message((1, 5), (2, value))))
            event = message((9, 1), (11, 1), (23, "op"), (4, message((1, 4), (17, 5))))
            return MAIN + packet((8, 0), (12, interned), (11, event)) + end(5, 1)
        self.assertEqual(self.read(slice_with("about:blank"), "--by", "arg.url").column("total_ns"), {"about:blank": 5})
        self.assertEqual(self.read(slice_with("x" * (2 << 20))).column("total_ns"), {"op": 5})

    def test_legacy_events(self):
        content = (MAIN + thread_track(2, 10, 12) + legacy(0, 1, "whole", "X", (3, 4)) + legacy(1000, 1, "part", "B") +
                   legacy(2000, 1, "part", "E") + legacy(0, 1, "lent", "X", (3, 1), (19, 99)) + legacy(5, 1, "mark", "R") +
                   legacy(0, 1, "load", "b", (6, 1)) + legacy(10, 1, "load", "b", (6, 2)) +
                   legacy(30, 2, "load", "e", (6, 1)) + legacy(100, 1, "load", "e", (6, 2)))
        report = self.read(content, "--scope", "all", "--by", "op,thread")
        self.assertEqual(report.column("self_ns"), {("whole", "10/11"): 3000, ("part", "10/11"): 1000, ("lent", "10/99"): 1000})
        self.assertEqual(report.column("min_ns", "async"), {("load", "10/11"): 30})

    def test_atrace_markers_are_sorted_across_cpus(self):
        tree = packet((2, message((1, message((1, 7), (3, "app"), (3, "--flag"))), (2, message((1, 8), (2, "Render"), (3, 7))))))
        content = bundle((50, 8, "E|7"), (60, 8, "C|7|n|1")) + bundle((20, 8, "B|7|draw")) + tree
        report = self.read(content, "--by", "op,thread,thread_name,process_name")
        self.assertEqual(report.column("total_ns"), {("draw", "8", "Render", "app"): 30})

    def test_rocprofv3(self):
        report = self.read(rocprof(), "--by", "op,launcher,device,kind")
        self.assertEqual(report.column("total_ns", "device"), {("axpy", "solve", "gpu/2", "compute"): 200,
                                                               ("MEMORY_COPY_DEVICE_TO_HOST", None, "gpu/2", "memory"): 400})
        self.assertEqual(self.read(rocprof(), "--by", "op,thread").column("self_ns"),
                         {("solve", "40/41"): 80, ("hipLaunchKernel", "40/41"): 20, ("hipMemcpyAsync", "40/40"): 5})

    def test_no_span_reaches_across_a_loss(self):
        lost = packet((42, 1), sequence=1) + step(1, 1, *BEGIN)
        content = (MAIN + interning(1, "a") + step(1, 1, *BEGIN) + lost + interning(1, "b", False) + step(1, 10, *END) +
                   step(1, 1, *BEGIN) + step(1, 3, *END))
        report = self.read(content)
        self.assertEqual(report.column("total_ns"), {"b": 3000})
        self.assertEqual(report.warnings, {"lost_events": 1, "orphan_push": 1, "orphan_pop": 1})
        report = self.read(bundle((1, 8, "B|7|a"), (2, 8, "E"), (3, 8, "B|7|b")) + bundle((9, 8, "E"), lost=True))
        self.assertEqual(report.column("total_ns"), {"a": 1})
        self.assertEqual(report.warnings["lost_events"], 1)

    def test_a_full_buffer_is_told_once(self):
        for counter, warnings in (2, {}), (3, {"lost_events": 1}), (18, {"lost_events": 1}), (19, {"lost_events": 1}):
            stats = packet((35, field(1, field(counter, 4))))
            self.assertEqual(self.read(MAIN + begin(0, 1, "op") + end(5, 1) + stats + stats).warnings, warnings)

    def test_compression_changes_nothing(self):
        opening, closing = MAIN + begin(0, 1, "outer") + begin(0, 1, "inner"), end(5, 1) + end(9, 1)
        padded = b"\n" + bytes([len(MAIN) - 2 | 0x80, 0x80, 0x80, 0]) + opening[2:]
        for content in (deflated(opening) + closing, field(1, field(133, stored_as_zstd(opening))) + deflated(closing),
                        gzip.compress(opening + closing), padded + closing):
            self.assertEqual(self.report("-", stdin=content).column("self_ns"), {"outer": 4, "inner": 5})

    def test_a_cut_keeps_every_whole_event(self):
        whole, last = MAIN + begin(0, 1, "a") + end(5, 1), legacy(9, 1, "b", "X", (3, 1))
        for length in range(1, len(last)):
            report = self.read(whole + last[:length])
            self.assertEqual(report.column("total_ns"), {"a": 5})
            self.assertEqual(report.warnings, {"truncated": 1})
        for content in deflated(whole)[:-2], bundle((0, 8, "B|7|a"), (5, 8, "E"), (9, 8, "B|7|b"))[:-2]:
            report = self.read(content)
            self.assertEqual(report.column("total_ns"), {"a": 5})
            self.assertEqual(report.warnings, {"truncated": 1})

    def test_damage_costs_one_packet_or_the_rest(self):
        whole = MAIN + begin(0, 1, "a") + end(5, 1)
        for damage, spans, warnings in [(field(1, b"\x07"), 2, {"bad_event": 1}), (bytes(64), 1, {"truncated": 1}),
                                        (field(1, field(50, b"no zlib")), 2, {"lost_events": 1})]:
            report = self.read(whole + damage + begin(10, 1, "a") + end(15, 1))
            self.assertEqual((report.table()["spans"], report.warnings), (spans, warnings))

    def test_limits(self):
        self.refuses([self.file(MAIN + b"\n" + varint(65 << 20))], f"byte {len(MAIN)}:", "limit of 64 MiB")
        self.refuses([self.file(deflated(field(1, field(900, bytes(65 << 20)))))], "inflates past the limit of 64 MiB")
        self.refuses([self.file(deflated(deflated(MAIN)))], "nested")
        self.refuses([self.file(MAIN + begin(0, 1, "n" * (2 << 20)))], "limit of 1 MiB")

    def test_tracks_of_one_name_are_one_thread(self):
        content = b"".join(named_track(n, "request") + begin(n, n, "load") + end(3 * n, n) for n in range(1, 101))
        self.assertEqual(self.read(content, "--by", "thread").column("total_ns", "async"), {"request": 10_100})

    def test_parents_may_form_a_circle(self):
        report = self.read(named_track(1, "a", 2) + named_track(2, "b", 1) + begin(0, 1, "op") + end(5, 1))
        self.assertEqual(report.column("total_ns", "async"), {"op": 5})

    def test_text_that_parses_as_a_packet_is_not_one(self):
        self.refuses([self.file("\n\nPxPxPxPxPx" * 5)], "not a trace")
