"""XLA's *.xplane.pb."""
import gzip

from harness import DATA, Case, span
from protobufs import DERIVED, field, gpu_space, line, message, plane, varint

GPU = "xplane/gpu.xplane.pb"


class XPlane(Case):
    def test_it_agrees_with_the_json_of_the_same_run(self):
        for run, scopes, keys in [("cpu", "host,python,other", "op,run,thread_name,arg.hlo_op"),
                                  ("gpu", "device", "op,launcher,run,kind,device")]:
            own, json = (self.report(f"xplane/{run}.{ending}", "--scope", scopes, "--by", keys)
                         for ending in ("xplane.pb", "trace.json.gz"))
            self.assertEqual(own["tables"], json["tables"])
            self.assertEqual(len(own["tables"]), len(scopes.split(",")))
            self.assertEqual(own["inputs"][0]["runs"], json["inputs"][0]["runs"])

    def test_flops_are_taken_as_stated(self):
        space = plane("/device:TPU:0", line(1, "XLA Ops", ("fusion.1", 0, 10, {"flops": 1234}), ("fusion.1", 20, 10, {"flops": 1000})))
        self.assertEqual(self.report(self.file(space, "a.xplane.pb"), "-c", "flops").column("flops", "device"), {"fusion.1": 2234})

    def test_events_that_only_count_occurrences_are_not_dropped_in_silence(self):
        timed, counted = message((1, 1), (2, 0), (3, 5000)), message((1, 1), (5, 40), (3, 9000))
        space = field(1, message((2, "/host:CPU"), (3, message((1, 1), (4, timed), (4, counted))),
                                 (4, message((1, 1), (2, message((1, 1), (2, "op")))))))
        self.assertIn("num_occurrences instead of a start are left out: 1", self.opstat(self.file(space, "a.xplane.pb")).stdout)

    def test_scopes(self):
        report = self.report(GPU, "--scope", "all")
        self.assertEqual(report.column("self_ns"), {"train": 1600, "AddV2": 250, "cuLaunchKernel": 100, "cuMemcpy": 50})
        self.assertEqual(report.table("device")["self_ns"], 1300)
        self.assertEqual(report.column("total_ns", "python"), {"$model.py:3 loss": 2000})
        self.assertEqual(report.column("total_ns", "other"), {"fusion.3": 600})
        self.assertEqual(report.warnings, {})

    def test_launchers_and_runs(self):
        self.assertEqual(self.report(GPU, "--by", "launcher,run,kind,device").column("total_ns", "device"), {
            ("AddV2", 1, "compute", "gpu/2"): 400, ("fusion.3", 1, "compute", "gpu/2"): 600,
            ("train", 2, "memory", "gpu/2"): 200, ("scope/mul", None, "compute", "gpu/2"): 100})

    def test_names_and_stats(self):
        report = self.report(GPU, "--by", "name,thread,arg.occupancy", "-f", "AddV2|add_kernel")
        self.assertEqual(report.column("count"), {("scope/add:AddV2", "7", None): 1})
        self.assertEqual(report.column("count", "device"), {("add_kernel", "2/14", "12.5"): 1})

    def test_an_event_overrides_the_stats_of_its_metadata(self):
        def entry(id, *fields):
            return message((1, id), (2, message(*fields)))
        events = [message((1, 1), (2, 0), (3, 5000)), message((1, 1), (2, 9000), (3, 7000), (4, message((1, 1), (7, 2)))),
                  message((1, 1), (5, 40), (3, 9000))]  # the last is a count
        space = field(1, message((2, "/host:CPU"), (3, message(*((4, event) for event in events))),
                                 (4, entry(1, (2, "op"), (5, message((1, 1), (5, "shared"))))),
                                 (5, entry(1, (2, "k"))), (5, entry(2, (2, "own")))))
        self.assertEqual(self.report(self.file(space), "--by", "arg.k").column("total_ns"), {"shared": 5, "own": 7})

    def test_a_derived_line_is_told_by_its_id(self):
        space = plane("/host:CPU", line(1, "main", ("op", 0, 10)), line(DERIVED, "Any name", ("op", 0, 10)))
        self.assertEqual(self.report(self.file(space)).column("count"), {"op": 1})

    def test_tpus(self):
        text = ("%fusion.1 = (f32[5,8]{1,0:T(8,128)}, (s32[]{:S(2)})) fusion(bf16[5,8]{1,0} %a, /*index=1*/pred[8]{0} %b), "
                "kind=kLoop, calls=f(x[1])")
        ops = line(3, "XLA Ops", (("%while = s32[] while(s32[] %i)", "while"), 0, 100),
                   ((text, "fusion.1"), 10, 30, {"hlo_category": "loop fusion"}))
        path = self.file(b"".join(plane(f"/device:TPU:{n}", ops, line(4, "Async XLA Ops", ("copy", 0, 9))) for n in (0, 1)))
        report = self.report(path, "--by", "op,device", "--scope", "all")
        self.assertEqual(report.column("self_ns", "device"), {("while", "tpu/0"): 70, ("while", "tpu/1"): 70,
                                                              ("fusion.1", "tpu/0"): 30, ("fusion.1", "tpu/1"): 30})
        self.assertEqual(report.table("async")["spans"], 2)
        self.assertEqual(self.report(path, "--by", "signature,category").column("count", "device"), {
            ("i32[] -> i32[]", None): 2, ("bf16[5,8], bool[8] -> (f32[5,8], i32[])", "loop fusion"): 2})

    def test_rounding_to_nanoseconds_makes_no_overlap(self):
        ops = line(3, "XLA Ops", ("first", 0.5, 2.5), ("second", 3, 5000.499))
        report = self.report(self.file(plane("/device:TPU:0", ops)))
        self.assertEqual(report.column("total_ns", "device"), {"first": 3, "second": 5000})
        self.assertEqual(report.warnings, {})

    def test_stated_losses(self):
        for extra in (field(3, "Detected GPU events dropped on a host"),
                      plane("/device:TPU:0", line(6, "XLA TraceMe", ("Trace Buffers Dropped", 0, 5)))):
            self.assertEqual(self.report(self.file(gpu_space() + extra)).warnings, {"lost_events": 1})
        self.assertIn("says: no access", self.opstat(self.file(gpu_space() + field(2, "no access"))).stdout)

    def test_the_json_of_a_tpu_has_the_same_traps(self):
        names = [{"ph": "M", "pid": 1, "tid": 1, "name": kind, "args": {"name": name}}
                 for kind, name in [("process_name", "/device:TPU:0"), ("thread_name", "XLA Ops")]]
        events = [span("first", 0.0005, 0.0025), span("second", 0.003, 5), span("Trace Buffers Dropped", 6, 1, tid=2)]
        self.assertEqual(self.report(self.file(names + events)).warnings, {"lost_events": 1})

    def test_pipes_and_compression(self):
        long = plane("/host:CPU", line(1, "main", *(("op", 10 * i, 7) for i in range(40_000))))
        for content in long, gzip.compress(long):
            self.assertEqual(self.report("-", stdin=content).column("total_ns"), {"op": 280_000})

    def test_a_cut_keeps_every_whole_event(self):
        first = plane("/host:CPU", line(1, "main", ("kept", 0, 9)))
        second = plane("/host:more", line(1, "main", *(("cut", 100 + 10 * i, 7) for i in range(3))))
        event_ends = [i + 3 for i in range(len(second)) if second.startswith(field(3, 7000), i)]
        for length in range(1, len(second)):
            report = self.report(self.file(first + second[:length]))
            self.assertEqual(report.table()["self_ns"], 9 + 7 * sum(end <= length for end in event_ends), length)
            self.assertEqual(report.warnings, {"truncated": 1})

    def test_damage_is_named(self):
        whole = (DATA / "xplane/cpu.xplane.pb").read_bytes()
        self.refuses([self.file(whole.decode(errors="replace"))], "byte 1:", "conversion to text")
        self.refuses([self.file(field(1, field(2, "/host:CPU") + b"\x07\x07"))], "byte 13: the file is damaged")
        self.refuses([self.file(b"\n" + varint(1 << 40) + field(2, "/host:CPU"))], "limit of 2048 MiB")
        self.assertEqual(self.report(self.file(whole + bytes(100))).warnings, {"truncated": 1})
        backwards = plane("/host:CPU", line(1, "main", ("op", 0, -5), ("op", 0, 5)))
        self.assertEqual(self.report(self.file(backwards)).warnings, {"bad_event": 1})
