"""gpu, tree, calls and export, and the keys and columns that say why something is slow."""
import json
import random
import re
import unittest

from harness import CNN, DATA, INSTRUMENTED, RANK, Case, process, span, thread
from jobs import BACKWARD, CAUSES, KERNELS, SHARES, kernel, launch, module, note, op, random_job


class Gpu(Case):
    STEPS = [note("ProfilerStep#1", 0, 100), op("mm", 5, 20), launch(5, 10, 5), launch(6, 16, 2), op("load", 40, 20), launch(7, 70, 10),
             kernel(1, 2, 4), kernel(5, 20, 10), kernel(6, 33, 12, "ncclAllReduce", 8), kernel(7, 75, 35),
             note("ProfilerStep#2", 100, 50), op("copy", 101, 2), launch(9, 101), kernel(9, 105, 15, "Memcpy", 9, bytes=3000),
             kernel(10, 130, 5)]

    def times(self, report, key):
        """In microseconds, without those that are 0."""
        return {row[key]: {field[:-3]: row[field] / 1000 for field in ("wall_ns", *SHARES, *CAUSES) if row[field]}
                for row in report.table("device")["rows"]}

    RUN_2 = {"wall": 40, "compute": 5, "exposed_memory": 10, "idle": 25, "idle_host": 15, "idle_unknown": 10}

    def test_worked_out_by_hand(self):
        report = self.report("gpu", self.file(self.STEPS), "--by", "run")
        self.assertEqual(self.times(report, "run"), {
            None: {"wall": 4, "compute": 4},
            1: {"wall": 104, "compute": 45, "exposed_communication": 12, "idle": 47, "idle_host": 29, "idle_launch": 15, "idle_queued": 3},
            2: self.RUN_2})
        self.assertEqual((report["schema"], report.table()["by"]), ("opstat-gpu/1", ["op"]))
        self.assertEqual([(row["op"], row["idle_ns"]) for row in report.table()["rows"]],
                         [("ProfilerStep*", 25000), ("load", 15000), ("mm", 4000)])

    def test_selecting(self):
        trace = self.file(self.STEPS)
        self.assertEqual(self.times(self.report("gpu", trace, "-w", "1"), "device"), {"gpu/0": self.RUN_2})
        self.assert_has(self.times(self.report("gpu", trace, "--per-run", "mean"), "device")["gpu/0"], wall=72, compute=25)
        self.assert_has(self.times(self.report("gpu", trace, "-x", "nccl"), "device")["gpu/0"],
                        wall=148, compute=54, exposed_memory=10, idle=84)

    def test_a_scope_without_the_device_does_not_apply_and_is_not_recorded(self):
        trace = self.file(self.STEPS)
        self.assertEqual(self.report("gpu", trace, "--scope", "host"), self.report("gpu", trace))
        self.assertIn("--scope does not apply", self.opstat("gpu", trace, "--scope", "host").stderr)

    def test_a_budget_per_run_goes_for_any_column_that_adds_up(self):
        config = self.file({"budgets": [{"op": "Step", "column": "gpu", "max": "40us"}]}, "config")
        for combiner, value, status in ("mean", 36000, 0), ("min", 15000, 0), (None, 72000, 1):
            report = self.report("check", self.file(self.STEPS), "--config", config, *(["--per-run", combiner] if combiner else []),
                                 status=status)
            self.assertEqual(report["tables"][0]["rows"][0]["value_ns"], value)

    def test_a_chosen_run_keeps_its_window(self):
        trace = self.file(self.STEPS)
        self.assertEqual(self.times(self.report("gpu", trace, "--where", "run=^2$"), "device"), {"gpu/0": self.RUN_2})
        self.assertIn("12.5% compute, 0.0% exposed comm, 25.0% exposed memory", self.opstat(trace, "--where", "run=^2$").stdout)
        self.assertEqual(self.report("gpu", trace, "--where", "run=9").warnings, {"no_spans": 1})

    def test_it_says_when_filters_make_a_device_look_idle(self):
        trace = self.file(self.STEPS)
        self.assertIn("leave out 1 span of these devices", self.opstat("gpu", trace, "-x", "nccl").stdout)
        for args in (["--where", "run=1"], ["--from", "30us"], ["--where", "device=0"]):
            self.assertNotIn("leave out", self.opstat("gpu", trace, *args).stdout)

    def test_a_loop_hides_no_collective_that_it_waits_for(self):
        trace = self.file([process(1, "/device:TPU:0"), thread(1, 1, "XLA Ops"), span("while.1", 0, 100), span("all-reduce.1", 0, 10),
                           span("fusion.2", 10, 50), span("all-reduce.1", 60, 30), span("all-reduce.1", 110, 5)])
        self.assert_has(self.times(self.report("gpu", trace), "device")["tpu/0"], wall=115, compute=60, exposed_communication=45, idle=10)
        self.assertEqual(self.report(trace, "-c", "exposed").column("exposed_ns", "device")["all-reduce.1"], 45000)

    def test_a_sum_beside_figures_per_run_is_said_to_be_one(self):
        trace = self.file(self.STEPS)
        self.assertNotIn("GPU", self.opstat("tree", trace, "--per-run", "mean").stdout)
        self.assertNotIn("Avg", self.opstat(trace, "--per-run", "mean").stdout)
        asked = self.opstat(trace, "--per-run", "mean", "-c", "self,p99").stdout
        self.assertRegex(asked, r"Self us +P99\* us")
        self.assertIn("* Over all runs", asked)

    def test_a_report_has_the_shares_in_a_line(self):
        trace = self.file(self.STEPS)
        self.assertIn("36.5% compute, 8.1% exposed comm, 6.8% exposed memory, 48.6% idle", self.opstat(trace, "-f", "gemm").stdout)
        self.assertIn("12.5% compute, 0.0% exposed comm, 25.0% exposed memory, 62.5% idle", self.opstat(trace, "-w", "1").stdout)

    def test_the_parts_add_up(self):
        for seed in range(25):
            events = random_job(seed)
            trace = self.file(events)
            [whole], by_run = (self.report("gpu", trace, "--by", by).table("device")["rows"] for by in ("device", "run"))
            for row in (whole, *by_run):
                self.assertEqual(sum(row[field] for field in SHARES), row["wall_ns"])
                self.assertEqual(sum(row[field] for field in CAUSES), row["idle_ns"])
            for field in ("wall_ns", *SHARES, *CAUSES):
                self.assertEqual(sum(row[field] for row in by_run), whole[field])
            waits = [row["idle_ns"] for table in self.report("gpu", trace)["tables"][1:] for row in table["rows"]]
            self.assertEqual(sum(waits), whole["idle_host_ns"])
            busy = set()
            for name, field in zip(KERNELS, SHARES):
                instants = {t for e in events if e["name"] == name for t in range(e["ts"], e["ts"] + e["dur"])}
                self.assertEqual(whole[field], 1000 * len(instants - busy), seed)
                busy |= instants

    def test_kernels_that_were_launched_but_not_timed(self):
        counted = span("gemm", 0, 9, cat="cuda_profiler_range", pid=0)
        for events, cause in ([launch(1, 0)], "launches but no kernels"), ([launch(1, 0), counted], "range profiler"):
            trace = self.file(events)
            self.assertIn("launched but not timed", self.opstat("gpu", trace).stderr)
            for command in "report", "info":
                self.assertIn(cause, self.opstat(command, trace).stdout)
        for events in [launch(1, 0), kernel(1, 2, 3)], [span("cudaGetDevice", 0, 1, cat="cuda_runtime")]:
            self.assertNotIn("no kernels", self.opstat(self.file(events)).stdout)

    def test_what_it_cannot_answer(self):
        self.assertIn("ProfilerActivity.CUDA", self.opstat("gpu", CNN).stderr)
        self.refuses(["gpu", RANK, "--by", "op"], "file, rank, device and run")
        for command in ("gpu", "calls", "export"):
            self.refuses([command, "cgt/stats.txt"], f"no timeline for `opstat {command}`")

    def test_a_table_beside_a_trace_is_passed_over_where_a_timeline_is_needed(self):
        self.file(self.STEPS, "d/trace.json")
        self.file((DATA / "cgt/stats.txt").read_bytes(), "d/table.txt")
        for args in (["gpu"], ["--from", "1us"], ["--under", "mm"], ["-w", "1"]):
            self.assertEqual(self.report(*args, self.tmp / "d").warnings, {"skipped_file": 1})
        self.file(self.report(RANK), "d/saved.json")
        self.refuses([self.tmp / "d", "--from", "1us"], "saved.json", "no timeline")

    def test_the_output_does_not_depend_on_the_threads(self):
        for seed in range(6):
            self.file(random_job(seed) * (1 + 200 * (seed == 0)), f"d/{seed}")
        for args in (["gpu", "--by", "file,run"], ["tree"], ["calls"], ["-c", "+gpu,exposed"]):
            one, many = (self.opstat(*args, self.tmp / "d", "-j", jobs, "--format", "csv").stdout for jobs in (1, 7))
            self.assertEqual(one, many)

    def test_a_file_of_that_name_is_still_an_input(self):
        self.file((DATA / RANK).read_bytes(), "gpu/t.json")
        done = self.opstat("gpu", "--format", "json", cwd=self.tmp)
        self.assertEqual((json.loads(done.stdout)["schema"], "./gpu" in done.stderr), ("opstat/1", True))


class Launches(Case):
    def test_a_kernel_from_before_the_capture_is_in_no_run(self):
        trace = self.file([note("ProfilerStep#1", 0, 100), launch(5, 1), kernel(4, 10, 7), kernel(5, 20, 1), kernel(6, 30, 2)])
        self.assertEqual(self.report(trace, "--by", "run").column("total_ns", "device"), {None: 7000, 1: 3000})

    def test_an_id_that_two_processes_use_tells_nothing(self):
        trace = self.file([op("mm", 0, 9), launch(5, 1), launch(5, 2, pid=2), launch(6, 3), kernel(5, 20, 1), kernel(6, 30, 2)])
        self.assertEqual(self.report(trace, "--by", "launcher").column("total_ns", "device"), {None: 1000, "mm": 2000})


class Training(Case):
    """The forward pass, and then the backward pass on autograd's thread, which is written first."""

    EVENTS = [op(BACKWARD, 42, 40, 2, Sequence_number=7, Fwd_thread_id=1), op("aten::mm", 44, 20, 2), launch(2, 45, tid=2),
              note("step", 0, 100), module("Net", 1, 38), module("Linear", 2, 20), op("aten::t", 1, 1, Sequence_number=7),
              op("aten::mm", 4, 10, Sequence_number=7, Fwd_thread_id=0), launch(1, 5), note("backward", 40, 50),
              note("Optimizer.step", 91, 5), launch(3, 92), kernel(1, 10, 3), kernel(2, 50, 8), kernel(3, 95, 1)]

    def setUp(self):
        super().setUp()
        self.trace = self.file(self.EVENTS)

    def test_module_and_phase(self):
        self.assertEqual(self.report(self.trace, "--by", "module,phase").column("total_ns", "device"),
                         {("Linear", "forward"): 3000, ("Linear", "backward"): 8000, (None, "optimizer"): 1000})

    def test_under_follows_autograd_and_modules(self):
        for pattern, total in (("^backward$", 8000), ("^step$", 12000), ("Module: Net", 3000)):
            self.assertEqual(self.report(self.trace, "--under", pattern).column("total_ns", "device"), {"gemm": total})

    def test_only_the_stack_crosses_threads(self):
        self.assertEqual(list(self.report(self.trace, "--by", "stack,path", "-f", "evaluate").column("count")),
                         [(f"step;backward;{BACKWARD}", BACKWARD)])

    def test_gpu_time_goes_up_to_every_caller(self):
        times = self.report(self.trace, "-c", "gpu").column("gpu_ns")
        self.assertEqual([times[name] for name in ("step", "backward", "aten::mm", "aten::t")], [12000, 8000, 11000, 0])
        self.assertIn("both host and device spans", self.opstat(CNN, "-c", "gpu").stderr)

    def test_a_top_row_that_only_waits_is_said_to(self):
        self.assertIn("'backward' is mostly waiting for autograd's thread", self.opstat(self.trace).stdout)
        self.assertNotIn("waiting", self.opstat(self.trace, "-x", "^backward$").stdout + self.opstat(CNN).stdout)

    def test_the_tree(self):
        def lines(*args):
            return re.findall(r"^ *[\d.]+% +\S+ +\S+ +\S+ +\S+  (.*)", self.opstat("tree", self.trace, *args).stdout, re.M)
        self.assertEqual(lines(), ["step", "  backward", f"    {BACKWARD}", "      aten::mm", "        cudaLaunchKernel", "  aten::mm",
                                   "    cudaLaunchKernel", "  Optimizer.step", "    cudaLaunchKernel"])
        self.assertEqual(lines("--depth", "2", "-m", "30"), ["step", "  backward"])
        self.assertEqual(lines("-f", "aten::mm"), ["step", f"  backward;{BACKWARD};aten::mm", "  aten::mm"])
        self.assertEqual(self.report("tree", self.trace)["tables"],
                         self.report(self.trace, "--by", "stack", "-c", "+gpu", "-s", "total")["tables"])
        self.assertEqual(list(self.report("tree", self.trace, "--depth", "1").column("count")), ["step"])


class Tree(Case):
    def test_the_outermost_totals_never_exceed_the_whole(self):
        def shares(*args):
            return re.findall(r"^ *([\d.]+)% ", self.opstat("tree", *args).stdout, re.M)
        trace = self.file([span("step", 0, 10), span("a", 0, 9), span("step", 10, 10), span("a", 10, 1)])
        self.assertEqual(shares(trace, "-f", "step"), ["100.0"])
        self.assertEqual(shares(trace, "--run-marker", "step", "--per-run", "min"), ["100.0", "10.0"])

    def test_a_semicolon_in_an_op_is_no_level(self):
        self.file([span("a", 0, 10)], "d/1")
        self.file([span("a;b", 0, 9), span("load La/B;", 1, 5), span("c", 2, 3)], "d/2")
        self.assertEqual(re.findall(r"^ *[\d.]+% +\S+ +\S+ +\S+  (.*)", self.opstat("tree", self.tmp / "d").stdout, re.M),
                         ["a", "a;b", "  load La/B;", "    c"])
        self.assertEqual(list(self.report("tree", self.tmp / "d", "--depth", "2").column("count")), ["a", "a;b", "a;b;load La/B;"])

    def test_nor_does_it_merge_with_a_stack_that_is_spelled_alike(self):
        trace = self.file([span("a", 0, 10), span("b", 1, 3), span("a;b", 20, 5)])
        saved = self.file(self.report(trace, "--by", "stack"), "saved.json")
        rename = self.file({"rename": [{"match": "^b$", "to": "c"}]}, "config")
        for each in trace, saved:
            self.assertEqual([(row["stack"], row.get("stack_ops"), row["self_ns"]) for row in self.report("tree", each).table()["rows"]],
                             [("a", None, 7000), ("a;b", ["a;b"], 5000), ("a;b", None, 3000)])
            self.assertCountEqual(self.opstat(each, "--format", "folded", "--config", rename).stdout.splitlines(),
                                  ["a 7000", "a;c 3000", "a:b 5000"])

    LEVELS = [span("a", 0, 100), span("b", 0, 90), span("c", 0, 80), span("d", 200, 10), span("e", 300, 5)]

    def test_the_depth_applies_before_the_limit_on_rows(self):
        trace = self.file(self.LEVELS)
        report = self.report("tree", trace, "--depth", "1", "-n", "2")
        self.assertEqual((list(report.column("count")), report.table()["hidden_rows"]), (["a", "d"], 3))
        self.assertIn("2 more rows, 78.3%", self.opstat("tree", trace, "--depth", "1", "--format", "markdown").stdout)

    def test_folded_stacks_end_at_the_depth_and_follow_autograd(self):
        self.assertEqual(self.opstat("tree", self.file(self.LEVELS), "--depth", "2", "--format", "folded").stdout,
                         "a 10000\na;b 90000\nd 10000\ne 5000\n")
        self.assertIn(f"step;backward;{BACKWARD} 20000\n", self.opstat("tree", self.file(Training.EVENTS), "--format", "folded").stdout)

    @unittest.skipIf(INSTRUMENTED, "a sanitizer needs more addresses")
    def test_a_deep_tree_takes_little_memory(self):
        trace = self.file([span("a long name of a function", i, 40000 - 2 * i) for i in range(20000)])
        for format in "text", "csv", "folded", "html":  # Its stacks, spelled out, would take 5 GB.
            self.opstat("tree", trace, "--depth", "3", "--format", format, prefix=["prlimit", f"--as={100 << 20}"])

    def test_a_report_without_stacks_has_no_shares_of_totals(self):
        done = self.opstat("tree", self.file(self.report(CNN)))
        self.assertNotIn("Total%", done.stdout)
        self.assertIn("no span has the key 'stack'", done.stderr)


class Work(Case):
    def flops(self, name, dims, **values):
        concrete = [values.get(f"a{i}", "") for i in range(16)]
        event = op(name, 0, 10, Input_Dims=dims, Input_type=["float"] * len(dims), Concrete_Inputs=concrete)
        return self.report(self.file([event]), "-c", "flops").column("flops")[name]

    def test_the_formulas_of_pytorch(self):
        self.assertEqual(self.flops("aten::mm", [[2, 3], [3, 5]]), 60)
        self.assertEqual(self.flops("aten::baddbmm", [[1], [7, 2, 3], [7, 3, 5]]), 420)
        image, weight = [2, 3, 9, 9], [4, 3, 3, 3]
        layout = {"a3": "[2, 1]", "a4": "[1]", "a5": "[1, 2]"}
        self.assertEqual(self.flops("aten::convolution", [image, weight], **layout, a6="False"), 2 * 2 * 108 * 5 * 7)
        self.assertEqual(self.flops("aten::convolution", [image, weight], **layout, a6="True"), 2 * 2 * 108 * 81)
        self.assertEqual(self.flops("aten::convolution_backward", [[2, 4, 5, 7], image, weight], a7="False", a10="[False, True, True]"),
                         2 * 2 * 108 * 35)
        q, k, v = [2, 3, 5, 8], [2, 3, 7, 8], [2, 3, 7, 4]
        self.assertEqual(self.flops("aten::_scaled_dot_product_efficient_attention", [q, k, v], a6="False"), 2 * 210 * 12)
        self.assertEqual(self.flops("aten::_scaled_dot_product_cudnn_attention_backward", [q, q, k, v], a14="True"), 210 * 32)

    def test_the_formulas_of_fused_and_quantised_ops(self):
        for name, dims, flops in (("_addmm_activation", [[5], [2, 3], [3, 5]], 60), ("addmm_", [[2, 5], [2, 3], [3, 5]], 60),
                                  ("addbmm", [[2, 5], [7, 2, 3], [7, 3, 5]], 420), ("mv", [[2, 3], [3]], 12),
                                  ("_int_mm", [[2, 3], [3, 5]], 60),
                                  ("_scaled_mm", [[2, 3], [3, 5], [], []], 60), ("_grouped_mm", [[2, 3], [7, 3, 5], [7]], 60)):
            self.assertEqual(self.flops(f"aten::{name}", dims), flops, name)
        q, k = [2, 5, 3, 8], [2, 7, 3, 8]
        self.assertEqual(self.flops("aten::_flash_attention_forward", [q, k, k], a8="False"), 2 * 210 * 16)
        self.assertEqual(self.flops("aten::_flash_attention_backward", [q, q, k, k], a11="True"), 210 * 40)

    def test_of_nested_ops_with_one_name_the_innermost_counts(self):
        def mm(ts, dur, rows):
            return op("aten::mm", ts, dur, Input_Dims=[[rows, 3], [3, 5]], Input_type=["float"] * 2)
        self.assertEqual(self.report(self.file([mm(0, 9, 16), mm(1, 3, 2)]), "-c", "flops").column("flops"), {"aten::mm": 60})

    def test_text_names_the_ops_that_a_sum_lacks(self):
        events = [op("aten::mm", 0, 10, Input_Dims=[[2, 3], [3, 5]], Input_type=["float"] * 2), op("aten::bmm", 10, 30),
                  op("aten::relu", 40, 60)]
        self.assertIn("The FLOPs lack aten::bmm (30.0% of the time)", self.opstat(self.file(events), "-c", "flops").stdout)

    def test_what_is_missing_gives_null(self):
        self.assertIsNone(self.flops("aten::mm", [[], []]))
        self.assertIsNone(self.flops("aten::mm", [[2**40, 2**20], [2**20, 2**20]]))
        self.assertIsNone(self.flops("aten::convolution", [[2, 3, 9, 9], [4, 3, 3, 3]]))
        self.assertIsNone(self.flops("aten::_scaled_dot_product_flash_attention", [[2, 3, 5, 8]] * 3))

    def test_the_formulas_of_onnx(self):
        def flops(name, inputs, output):
            args = {"op_name": name, "input_type_shape": [{"float": dims} for dims in inputs], "output_type_shape": [{"float": output}]}
            trace = self.file([span("model_run", 0, 9, cat="Session"), span("n_kernel_time", 1, 4, cat="Node", args=args)])
            return self.report(trace, "-c", "flops").column("flops")[name]
        self.assertEqual(flops("FusedMatMul", [[7, 3, 2]], [7, 2, 5]), 420)
        self.assertEqual(flops("MatMul", [[2, 6, 3], [3]], [2, 6]), 72)
        self.assertIsNone(flops("MatMul", [[8, 6]], [4, 6]))  # the constant is on the left
        self.assertEqual(flops("Conv", [[1, 3, 9, 9], [4, 3, 3, 3]], [1, 4, 7, 7]), 2 * 196 * 27)
        self.assertEqual(flops("MatMulInteger", [[2, 3], [3, 5]], [2, 5]), 60)
        self.assertEqual(flops("MatMulNBits", [[4, 2, 32]], [4, 2, 5]), 2560)
        self.assertEqual(flops("ConvTranspose", [[1, 3, 9, 9], [3, 4, 2, 2]], [1, 4, 18, 18]), 2 * 243 * 16)
        self.assertIsNone(flops("FusedConv", [[1, 3, 9, 9], [1, 4, 7, 7]], [1, 4, 7, 7]))

    def calls(self):
        def mm(ts, dur):
            return op("aten::mm", ts, dur, Input_Dims=[[10, 10], [10, 10]], Input_type=["float"] * 2)
        return self.file([mm(0, 9), mm(1, 3), launch(1, 2), op("x", 5, 1), mm(20, 9), op("aten::mm", 30, 9), launch(2, 31),
                          launch(3, 32), launch(4, 33), kernel(1, 5, 4), kernel(2, 40, 50), kernel(3, 85, 10, "Memcpy", 8, bytes=500),
                          kernel(4, 93, 7, "ncclAllReduce", 9, dtype="Half", **{"In msg nelems": 10, "Out msg nelems": 70})])

    def test_a_rate_has_only_the_time_of_its_own_calls(self):
        report = self.report(self.calls(), "-c", "flops,flops_per_s")
        self.assertEqual((report.column("flops")["aten::mm"], report.column("flops_per_s")["aten::mm"]), (4000, 2000 / 4e-6))
        self.assertIn("500.0 MFLOP/s", self.opstat(self.calls(), "-c", "flops_per_s").stdout)

    def test_renaming_keeps_the_formula(self):
        config = self.file("rename: [{match: mm, to: product}]", "c.yaml")
        self.assertEqual(self.report(self.calls(), "--config", config, "-c", "flops").column("flops")["product"], 4000)

    def test_what_a_device_span_moves_and_hides(self):
        rows = self.report(self.calls(), "-c", "bytes,bytes_per_s,exposed").table("device")["rows"]
        self.assertEqual({row["op"]: (row["bytes"], row["bytes_per_s"], row["exposed_ns"]) for row in rows},
                         {"gemm": (None, None, 0), "Memcpy": (500, 5e7, 3000), "ncclAllReduce": (140, 2e7, 7000)})

    def test_saved_reports_merge(self):
        columns, inputs = ["-c", "+gpu,flops,flops_per_s,bytes,bytes_per_s,exposed"], [self.calls(), DATA / RANK]
        for number, path in enumerate(inputs):
            self.opstat(path, "--by", "op,shape", *columns, "-o", self.tmp / f"{number}.json")
        merged = self.report(self.tmp / "0.json", self.tmp / "1.json", *columns)
        self.assertEqual(merged["tables"], self.report(*inputs, *columns)["tables"])
        self.opstat(RANK, "-o", self.tmp / "1.json")
        self.assertIsNone(self.report(self.tmp / "0.json", self.tmp / "1.json", *columns).column("flops")["aten::mm"])


class Calls(Case):
    def test_the_longest_of_all_files_with_ties_by_start(self):
        draw, calls = random.Random(2), []
        for name in "ab":
            events = [span(f"{name}{i}", 10 * i + 7, draw.randrange(1, 9)) for i in range(500)]
            self.file(events, f"d/{name}")
            calls += [(event["name"], 1000 * (event["ts"] - 7), 1000 * event["dur"]) for event in events]
        for args, expected in (([], sorted(calls, key=lambda c: (-c[2], c[1]))[:20]),
                               (["-s", "start", "-n", "3"], sorted(calls, key=lambda c: c[1])[:3]),
                               (["--reverse", "-n", "0"], sorted(calls, key=lambda c: (c[2], c[1])))):
            report = self.report("calls", self.tmp / "d", *args)
            self.assertEqual([(row["op"], row["start_ns"], row["total_ns"]) for row in report.table()["rows"]], expected)
            self.assertEqual(report.table()["hidden_rows"], 1000 - len(expected))
        self.assertEqual((report["schema"], report.warnings), ("opstat-calls/1", {}))

    def test_people_see_the_file_and_the_order(self):
        self.assertRegex(self.opstat("calls", "pytorch/ranks", "-n", "2").stdout, r"rank-0.json +ProfilerStep.*\n.*rank-1.json +Prof")
        self.assertIn("the longest, sorted by op", self.opstat("calls", RANK, "-s", "op").stdout)


class Export(Case):
    def export(self, *args):
        self.opstat("export", *args, "-o", self.tmp / "out.json")
        return self.tmp / "out.json"

    def test_it_reads_back_the_same(self):
        cut = self.file((DATA / RANK).read_bytes()[:4000], "cut")
        options = "--scope", "all", "--by", "op,signature,kind,launcher", "-c", "count,total", "-s", "total"
        for path in (CNN, RANK, cut, "onnxruntime/encoder.json.gz", "atrace/infer.txt", "chrome/odd_names.json",
                     "clang/sieve.json.gz", self.file(random_job(1)), self.file((DATA / RANK).read_bytes() * 2, "twice")):
            with self.subTest(path):
                before, after = self.report(path, *options), self.report(self.export(path), *options)
                self.assertEqual([(t["scope"], t["rows"]) for t in after["tables"]], [(t["scope"], t["rows"]) for t in before["tables"]])

    def test_a_log_keeps_its_runs(self):
        options = "--by", "run,op,signature", "-c", "count,total,self"
        before, after = (self.report(path, *options) for path in ("onnx-mlir/resnet.log", self.export("onnx-mlir/resnet.log")))
        self.assertEqual((after["inputs"][0]["runs"], after.table()["rows"]), (5, before.table()["rows"]))

    def test_a_span_that_overhangs_stays_on_its_thread(self):
        trace = self.file([op("outer", 0, 10), op("late", 5, 10), launch(1, 11), kernel(1, 20, 7)])
        before, after = (self.report(path, "--by", "op,thread", "-c", "gpu,total") for path in (trace, self.export(trace)))
        self.assertEqual(before.column("gpu_ns")["late", "1/1"], 7000)
        self.assertEqual(after.table()["rows"], before.table()["rows"])

    def test_it_reads_back_shapes_that_are_not_an_ops_signature(self):
        shapes = {"Input Dims": [[8]], "Input type": ["float"]}
        collective = [op("record_param_comms", 0, 9), {**note("nccl:all_reduce", 1, 7), "args": shapes}, launch(1, 2), kernel(1, 5, 5)]
        for path in (self.file(collective), "tables/onednn.log"):
            before, after = (self.report(trace, "--by", "op,shape,dtype")["tables"] for trace in (path, self.export(path)))
            self.assertEqual([table["rows"] for table in after], [table["rows"] for table in before])

    def test_times_that_were_rounded_apart_are_no_overlap(self):
        trace = self.file([process(1, "/device:TPU:0"), thread(1, 1, "XLA Ops"), span("a", 0, 10.001), span("b", 10, 10)])
        self.assertEqual(self.report(self.export(trace)).warnings, {})

    def test_it_keeps_runs_launches_and_stacks(self):
        for events, args in ((random_job(3), ["gpu", "--by", "run"]), (Training.EVENTS, ["tree"])):
            trace = self.file(events)
            self.assertEqual(self.report(*args, self.export(trace))["tables"], self.report(*args, trace)["tables"])

    def test_a_run_keeps_its_late_kernels_and_their_arrows(self):
        events = json.loads(self.export(self.file(Gpu.STEPS), "--where", "run=^1$").read_text())["traceEvents"]
        self.assertEqual([(e["ts"], e["dur"]) for e in events if e.get("name") == "gemm"], [(20, 10), (75, 35)])
        self.assertEqual([(e["ph"], e["ts"]) for e in events if e.get("id") == 2], [("s", 70), ("f", 75)])
        self.assertEqual([e["args"]["name"] for e in events if e["ph"] == "M"], ["process 1", "thread 1", "gpu/0", "stream 7", "stream 8"])

    def test_the_spans_of_each_thread_nest(self):
        draw = random.Random(4)
        trace = self.file([span("a", draw.randrange(3000), draw.randrange(400), pid="p", tid="t") for _ in range(2000)])
        ends = {}
        for event in json.loads(self.opstat("export", trace).stdout)["traceEvents"]:
            self.assertEqual((type(event["pid"]), type(event["tid"])), (int, int))
            if event["ph"] == "X":
                around = [end for end in ends.get(event["tid"], []) if end > event["ts"]]
                ends[event["tid"]] = around + [event["ts"] + event["dur"]]
                self.assertEqual(min(ends[event["tid"]]), ends[event["tid"]][-1])
        self.assertEqual(self.report(self.export(trace))["tables"], self.report(trace)["tables"])

    def test_nothing_selected_and_too_much_given(self):
        done = self.opstat("export", RANK, "-f", "nothing")
        self.assertEqual((json.loads(done.stdout)["traceEvents"], "no_spans" in done.stderr), ([], True))
        self.refuses(["export", "pytorch/ranks"], "one file")

    def test_it_is_only_ever_json(self):
        page = self.file("a page", "report.html")
        self.refuses(["export", RANK, "--config", self.file({"defaults": {"output": str(page)}})], "cannot be written as html")
        self.assertEqual(page.read_text(), "a page")
        self.assertIn("traceEvents", self.report("export", RANK))
        self.opstat("export", RANK, "--config", self.file({"defaults": {"format": "csv"}}))

    def test_it_names_no_unit_that_a_viewer_would_apply_to_its_times(self):
        self.assertNotIn("displayTimeUnit", self.report("export", RANK))
