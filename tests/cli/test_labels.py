"""The configuration's `labels`, for producers that opstat does not know."""
from harness import Case, process, span

EVENTS = [process(1, "server"), process(2, "NPU 3"), span("submit", 0, 10, args={"correlation": 7}),
          span("matmul", 20, 30, pid=2, args={"correlation": 7}), span("my_dispatch", 30, 10, pid=2)]
NPU = "{where: {process_name: '^NPU \\d'}, scope: device}"


class Labels(Case):
    def config(self, *rules):
        return self.file("labels:\n" + "".join(f"  - {rule}\n" for rule in rules), "config.yaml")

    def test_a_process_becomes_a_device(self):
        config = self.config(NPU, "{where: {op: '^my_dispatch'}, kind: communication}")
        report = self.report(self.file(EVENTS), "--config", config, "--by", "op,kind,device")
        self.assertEqual(report.column("self_ns", "device"), {
            ("matmul", "compute", "gpu/3"): 30000, ("my_dispatch", "communication", "gpu/3"): 10000})
        self.assertEqual(report["options"]["labels"][1], {"where": {"op": "^my_dispatch"}, "kind": "communication"})

    def test_its_spans_follow_their_launches(self):
        report = self.report(self.file(EVENTS), "--config", self.config(NPU), "--under", "submit")
        self.assertEqual(report.column("count", "device"), {"matmul": 1})

    def test_the_first_rule_whose_conditions_all_hold_wins(self):
        config = self.config("{where: {process: '2', op: mat}, scope: other}", "{where: {arg.correlation: '7'}, scope: device}")
        report = self.report(self.file(EVENTS), "--config", config, "--scope", "all")
        self.assertEqual([list(report.column("count", scope)) for scope in ("host", "device", "other")],
                         [["my_dispatch"], ["submit"], ["matmul"]])

    def test_a_device_without_a_number_in_its_name(self):
        events = [span("stated", 0, 1, args={"device": 5}), span("bare", 0, 1, pid=8)]
        config = self.config("{where: {op: .}, scope: device}")
        report = self.report(self.file(events), "--config", config, "--by", "op,device")
        self.assertEqual(set(report.column("count", "device")), {("stated", "gpu/5"), ("bare", "gpu/8")})

    def test_they_outrank_the_rules_of_a_producer(self):
        events = [span("op", 0, 9, cat="cpu_op"), span("not_a_kernel", 2, 4, cat="kernel")]
        report = self.report(self.file(events), "--config", self.config("{where: {op: not_a}, scope: host}"))
        self.assertEqual(report.column("self_ns"), {"op": 5000, "not_a_kernel": 4000})

    def test_they_apply_to_logs_and_tables(self):
        config = self.config("{where: {op: 'Gemm|likelihood'}, scope: device}")
        for sample, op in (("onnx-mlir/after.log", "onnx.Gemm"), ("stan/threads.csv", "likelihood")):
            total = self.report(sample).column("total_ns")[op]
            self.assertEqual(self.report(sample, "--config", config).column("total_ns", "device"), {op: total})

    def test_a_likely_device_is_pointed_out_until_a_rule_fits(self):
        trace = self.file(EVENTS)
        self.assertRegex(self.opstat(trace).stdout, r"Counted as host: NPU 3\..*labels")
        for rule in (NPU, NPU.replace("device", "host")):
            self.assertNotIn("Counted as host", self.opstat(trace, "--config", self.config(rule)).stdout)
        for name in ("GPU Process", "INPUT and OUTPUT"):
            self.assertNotIn("Counted as host", self.opstat(self.file([process(1, name), span("a", 0, 1)])).stdout)

    def test_gpu_without_a_device_points_to_labels(self):
        self.assertRegex(self.opstat("gpu", self.file([span("a", 0, 1)])).stderr, "no device spans; if .*`labels`")

    def test_a_bad_rule_is_refused_with_its_line(self):
        for rule, cause in (("{scope: device}", "needs where"), ("{where: {op: a}}", "a scope, a kind or a family"),
                            ("{where: op, scope: host}", "keys with patterns"), ("{where: {opp: a}, scope: host}", "opp"),
                            ("{where: {parent: a}, scope: host}", "cannot use"), ("{where: {op: '('}, scope: host}", "("),
                            ("{where: {op: a}, scope: all}", "'all'"), ("{where: {op: a}, kind: io}", "'io'"),
                            ("{where: {op: a, op: b}, scope: host}", "twice"),
                            ("{where: {op: a}, scope: host, kind: memory}", "only device")):
            with self.subTest(rule):
                self.refuses([self.file(EVENTS), "--config", self.config(NPU, rule)], "line 3", cause)
