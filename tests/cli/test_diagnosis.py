"""opstat why, and the keys and the column that came with it."""
import shlex

from harness import CNN, DATA, RANK, Case, perf, process, span, thread
from jobs import BACKWARD, kernel, launch, note, op, random_job

LOADER = "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"
MS = 1000


def frame(name, ts, dur):
    return span(name, ts, dur, cat="python_function")


def steps(inside, lengths=(10 * MS,) * 4):
    """`inside` gives the events of the step that has this start and number."""
    events, now = [], 0
    for number, length in enumerate(lengths):
        events += [note(f"ProfilerStep#{number}", now, length), *inside(now, number)]
        now += length
    return events


class WhyCase(Case):
    def why(self, events, *args):
        return self.report("why", self.file(events) if isinstance(events, list) else events, *args)

    def findings(self, events, *args):
        return [(row["finding"], row["subject"], row["cost_ns"]) for row in self.why(events, *args)["tables"][0]["rows"]]

    def text(self, events, *args):
        return self.opstat("why", self.file(events) if isinstance(events, list) else events, *args).stdout


class Words(WhyCase):
    def test_a_tpu_is_not_called_a_gpu(self):
        text = self.text([process(1, "/device:TPU:0"), thread(1, 1, "XLA Ops"), span("fusion", 8020, 1900, args={"correlation_id": 1}),
                          process(2, "/host:CPU"), span("train", 0, 10 * MS, pid=2, args={"step_num": 1}),
                          span("prepare", 0, 8 * MS, pid=2), span("launch", 8 * MS, 10, pid=2, args={"correlation_id": 1})])
        self.assertIn("The TPU waits while the host is in prepare.", text)
        self.assertNotIn("GPU", text)


class Host(WhyCase):
    def test_a_healthy_run_has_only_its_ops(self):
        events = steps(lambda at, _: [op("aten::mm", at, 7 * MS), op("aten::relu", at + 7 * MS, 3 * MS)])
        self.assertEqual(self.findings(events), [("hot_op", "aten::mm", 7e6), ("hot_op", "aten::relu", 3e6)])
        self.assertIn("Nothing stands out", self.text(events))
        self.assertIn("70% matmul, 30% elementwise", self.text(events))

    def test_the_ops_of_a_dataset_are_input(self):
        events = steps(lambda at, _: [note(LOADER, at, 6 * MS), op("aten::stack", at, 5 * MS), op("aten::mm", at + 6 * MS, 4 * MS)])
        self.assertEqual(self.findings(events), [("input", LOADER, 6e6), ("hot_op", "aten::mm", 4e6)])

    def test_python_is_named_by_the_users_function_and_not_the_librarys(self):
        events = steps(lambda at, _: [frame("train.py(12): tokenize", at, 8 * MS), frame("json/decoder.py(3): decode", at, 8 * MS - 1),
                                      op("aten::mm", at + 8 * MS, 2 * MS)])
        self.assert_has(self.why(events)["tables"][0]["rows"][0], finding="outside_ops", subject="tokenize", source="train.py:12",
                        cost_ns=8e6, percent=80)

    def test_a_function_that_is_only_most_of_a_gap_is_not_said_to_take_all_of_it(self):
        events = steps(lambda at, _: [frame("a.py(1): decode", at, 3 * MS), frame("a.py(5): resize", at + 3 * MS, 5 * MS),
                                      op("aten::mm", at + 8 * MS, 2 * MS)])
        self.assertEqual(self.findings(events)[0], ("outside_ops", "resize", 8e6))
        self.assertIn("resize (a.py:5). Of this, 3.00 ms is just before or after it, in decode.", self.text(events))

    def test_without_frames_a_gap_is_named_by_its_neighbours(self):
        events = steps(lambda at, _: [op("aten::mm", at, MS), op("aten::add", at + 9 * MS, MS)])
        self.assertEqual(self.findings(events)[0], ("outside_ops", "the code between aten::mm and aten::add", 8e6))
        self.assertIn("with_stack=True", self.text(events))

    def test_the_command_for_a_gap_between_calls_of_one_op_names_it_once(self):
        events = steps(lambda at, _: [op("aten::mm", at, MS), op("aten::mm", at + 9 * MS, MS)])
        self.assertIn(" -f '^aten::mm$' -s start", self.text(events))

    def test_many_small_ops_and_the_gaps_between_them_are_overhead(self):
        events = steps(lambda at, _: [op("aten::add", at + 10 * i, 6) for i in range(MS)])
        self.assertEqual(self.findings(events), [("overhead", "aten::add", 1e7)])
        self.assertIn("The profiler inflates", self.text(events))

    def test_a_copy_inside_an_op_is_taken_from_that_op(self):
        events = steps(lambda at, _: [op("aten::linear", at, 10 * MS), op("aten::contiguous", at, 6 * MS)])
        self.assertEqual(self.findings(events), [("copy", "aten::contiguous", 6e6), ("hot_op", "aten::linear", 4e6)])

    def test_a_slow_first_run_is_a_warm_up_and_a_slow_later_one_a_finding(self):
        def inside(slow):
            return lambda at, number: [op("aten::mm", at, 10 * MS)] + [note("save", at + 10 * MS, 40 * MS)] * (number == slow)
        first = steps(inside(0), [50 * MS] + [10 * MS] * 4)
        self.assertEqual(self.findings(first), [("hot_op", "aten::mm", 1e7)])
        self.assertIn("as the mean of 4 after 1 that warmed up", self.text(first))
        later = steps(inside(3), [10 * MS] * 3 + [50 * MS, 10 * MS])
        self.assertIn(("slow_run", "save", 8e6), self.findings(later))
        self.assertEqual(self.why(later)["run_ns"], 1e7)

    def test_autograds_thread_does_not_lead_although_it_has_more_spans(self):
        events = [note(LOADER, 0, 6 * MS), op("aten::mm", 6 * MS, MS)]
        events += [op(BACKWARD, 7 * MS + 100 * i, 100, tid=2) for i in range(30)]
        self.assertEqual(self.findings(events)[0], ("input", LOADER, 6e6))

    def test_a_span_that_waits_for_workers_gives_way_to_them(self):
        events = [span("start", 0, 10), span("evaluate", 10, 9980), span("stop", 9990, 10), span("compile", 100, 8 * MS, tid=2)]
        self.assertEqual(self.findings(events), [("hot_op", "compile", 8e6), ("hot_op", "evaluate", 1.98e6)])

    def test_short_gaps_of_an_unknown_producer_are_unexplained(self):
        report = self.why([span("work", 100 * i, 40) for i in range(11)])
        self.assert_has(report, run_ns=1040e3, unexplained_ns=600e3)


class Device(WhyCase):
    def test_a_kernel_is_charged_to_its_launcher_and_a_wait_to_nobody(self):
        events = steps(lambda at, n: [op("aten::mm", at, 20), launch(n + 1, at + 1), kernel(n + 1, at + 10, 10 * MS - 10),
                                      span("cudaDeviceSynchronize", at + 20, 10 * MS - 20, cat="cuda_runtime")])
        self.assertEqual(self.findings(events), [("hot_op", "aten::mm", 9.99e6)])
        self.assertIn("sets the pace", self.text(events))

    def test_only_the_input_that_the_gpu_waits_for_costs(self):
        events = steps(lambda at, n: [note(LOADER, at, 6 * MS), op("aten::mm", at + 6 * MS, 20), launch(n + 1, at + 6 * MS),
                                      kernel(n + 1, at + 6 * MS, 4 * MS)])
        self.assertEqual(self.findings(events), [("input", LOADER, 6e6), ("hot_op", "aten::mm", 4e6)])
        hidden = steps(lambda at, n: [op("aten::mm", at, 20), launch(n + 1, at), kernel(n + 1, at, 10 * MS), note(LOADER, at + 20, MS)])
        self.assertEqual(self.findings(hidden), [("hot_op", "aten::mm", 1e7)])

    def test_the_launches_after_a_blocking_call_are_charged_to_it(self):
        def step(at, n):
            late = []
            for number, start in enumerate(range(at + 5 * MS, at + 10 * MS, 500), 100 * n + 2):
                late += [op("aten::add", start, 500), launch(number, start + 400), kernel(number, start + 400, 100)]
            return [launch(100 * n + 1, at), kernel(100 * n + 1, at, 5 * MS), op("aten::item", at + 10, 5 * MS - 10),
                    span("cudaStreamSynchronize", at + 20, 5 * MS - 20, cat="cuda_runtime"), *late]
        self.assertIn(("sync", "aten::item", 4e6), self.findings(steps(step)))

    def test_only_exposed_communication_costs(self):
        events = steps(lambda at, n: [op("aten::mm", at, 20), launch(n + 1, at), kernel(n + 1, at, 7 * MS), launch(n + 9, at + 30),
                                      kernel(n + 9, at + 5 * MS, 5 * MS, "ncclAllReduce", stream=8)])
        self.assertEqual(self.findings(events), [("hot_op", "aten::mm", 7e6), ("communication", "ncclAllReduce", 3e6)])

    def test_the_parts_add_up_to_the_run(self):
        for seed in range(30):
            report = self.why(random_job(seed))
            costs = sum(row["cost_ns"] for row in report["tables"][0]["rows"] if row["finding"] != "slow_run")
            self.assertAlmostEqual(costs + report["minor_ns"] + report["unexplained_ns"], report["run_ns"], delta=1, msg=seed)


class Files(WhyCase):
    def kinds(self, *args):
        return [kind for kind, _, _ in self.findings(*args)]

    def test_a_leak_is_found_and_has_no_cost(self):
        self.assertIn(("memory_growth", "aten::tanh", None), self.findings("pytorch/leak.json.gz"))

    def test_a_leak_is_shown_behind_many_ops(self):
        def inside(at, number):
            block = {"ph": "i", "name": "[memory]", "pid": 1, "tid": 1, "ts": at + 1,
                     "args": {"Bytes": 1 << 22, "Addr": number + 1, "Device Type": 0, "Device Id": -1}}
            return [block] + [op(f"aten::op{i}", at + i * MS, MS) for i in range(10)]
        self.assertIn("Each run keeps another", self.text(steps(inside)))

    def test_a_late_rank_is_found_with_what_it_did(self):
        self.assertEqual(self.findings("pytorch-job")[0][:2], ("late_rank", "rank 1: read_shard"))

    def test_onnx_mlir_has_conversions_and_nodes_on_the_cpu(self):
        nodes = [("zhigh.MatMul", 0, 2), ("zhigh.Unstick", 2, 5), ("Erf", 5, 10)]
        log = "".join(perf(name, "before", 0, start) + perf(name, "after", end - start, end) for name, start, end in nodes)
        log = log.replace("onnx.zhigh", "zhigh")
        self.assertEqual([row[:2] for row in self.findings(self.file(log))],
                         [("cpu_fallback", "onnx.Erf"), ("copy", "zhigh.Unstick"), ("hot_op", "zhigh.MatMul")])

    def test_the_compile_log_tells_what_was_not_vectorised(self):
        self.assertNotIn("not_vectorised", self.kinds("onnx-mlir/resnet.log"))
        self.assertIn("not_vectorised", self.kinds("onnx-mlir/resnet.log", "--compile-log", "onnx-mlir/resnet-compile.log"))

    def test_a_table_is_told_what_to_record(self):
        self.assertIn("give a timeline", self.text("saved/report-1.json"))

    def test_a_pipe_gives_the_same_findings(self):
        piped = self.report("why", "-", stdin=(DATA / CNN).read_bytes())["tables"][0]["rows"]
        self.assertEqual([(row["finding"], row["subject"], row["cost_ns"]) for row in piped], self.findings(CNN))

    def test_every_command_shows_rows(self):
        for path in CNN, RANK, "pytorch-job", "pytorch/leak.json.gz", "onnx-mlir/nnpa.log.gz", "onnxruntime/encoder.json.gz":
            for row in self.why(path)["tables"][0]["rows"]:
                evidence = self.report(*shlex.split(row["command"])[1:])
                self.assertTrue(any(table["rows"] for table in evidence["tables"]), row["command"])

    def test_a_name_stays_text_in_the_command_and_on_the_page(self):
        path = self.file([span("<b>it's $(x)</b>", 0, 100)])
        command = self.why(path)["tables"][0]["rows"][0]["command"]
        self.assertEqual(self.report(*shlex.split(command)[1:]).table()["rows"][0]["op"], "<b>it's $(x)</b>")
        self.assertNotIn("<b>it", self.text(path, "--format", "html"))

    def test_a_reports_page_opens_with_the_faults(self):
        self.assertIn("Each run keeps another", self.opstat("pytorch/leak.json.gz", "--format", "html").stdout)

    def test_it_refuses_to_explain_part_of_a_run(self):
        self.refuses(["why", CNN, "--under", "conv"], "whole runs")


class Keys(Case):
    def by(self, key, events, *args, scope="host"):
        return {row["op"]: row[key] for row in self.report(self.file(events), "--by", f"op,{key}", *args).table(scope)["rows"]}

    def test_family(self):
        families = {"aten::addmm": "matmul", "aten::conv2d": "convolution", "aten::layer_norm": "normalization", "Mul22{N,T}": "matmul",
                    "aten::scaled_dot_product_attention": "attention", "aten::gelu": "elementwise", "aten::sum": "reduction",
                    "aten::embedding": "indexing", "aten::transpose": "layout", "c10d::allreduce_": "communication", "my_step": None}
        self.assertEqual(self.by("family", [op(name, 10 * i, 5) for i, name in enumerate(families)]), families)

    def test_a_diff_of_other_names_suggests_family(self):
        sides = [self.file([op(f"{side}{i}", 10 * i, 5) for i in range(8)], side) for side in ("gemm_a", "gemm_b")]
        self.assertIn("--by family", self.opstat("diff", *sides).stdout)
        self.assertNotIn("--by family", self.opstat("diff", sides[0], sides[0]).stdout)

    def test_the_module_of_an_onnx_node(self):
        modules = self.report("onnxruntime/encoder.json.gz", "-f", "^MatMul$", "--by", "module").column("count")
        self.assertEqual(modules, {"/layer.*": 112})

    def test_a_label_sets_the_family(self):
        config = self.file("labels:\n  - {where: {op: '^my_'}, family: attention}\n", "config.yaml")
        self.assertEqual(self.by("family", [op("my_step", 0, 5)], "--config", config), {"my_step": "attention"})

    def test_source_is_the_users_innermost_frame_also_for_a_kernel(self):
        events = [frame("main.py(3): main", 0, 100), frame("model.py(40): forward", 5, 50),
                  frame("torch/nn/functional.py(9): linear", 6, 40), op("aten::mm", 10, 20), launch(1, 12), kernel(1, 70, 5),
                  op("aten::add", 60, 5), op("aten::relu", 200, 5)]
        self.assertEqual(self.by("source", events), {"aten::mm": "model.py:40", "cudaLaunchKernel": "model.py:40",
                                                     "aten::add": "main.py:3", "aten::relu": None})
        self.assertEqual(self.by("source", events, scope="device"), {"gemm": "model.py:40"})

    def test_stage_comes_from_the_serving_step(self):
        names = {"execute_context_2(90)_generation_0(0)": "prefill", "execute_context_1(9)_generation_3(3)": "mixed",
                 "step[DECODE bs=4]": "decode", "[Executor] _forward_step 7: 0 ctx reqs, 0 gen reqs": "idle", "other": None}
        for name, stage in names.items():
            self.assertEqual(self.by("stage", [note(name, 0, 10), op("aten::mm", 1, 5)])["aten::mm"], stage, name)

    def test_peak_percent(self):
        events = self.file([op("aten::mm", 0, 1000, Input_Dims=[[100, 100], [100, 100]], Input_type=["float", "float"])])
        self.assertEqual(self.report(events, "-c", "+peak_percent", "--peak", "8G").table()["rows"][0]["peak_percent"], 25)
        self.assertIsNone(self.report(events, "-c", "+peak_percent").table()["rows"][0]["peak_percent"])

    def test_only_people_see_demangled_names(self):
        path = self.file([span("_Z6kernelPfi", 0, 5)])
        self.assertIn("kernel(float*, int)", self.opstat(path).stdout)
        self.assertEqual(self.report(path).table()["rows"][0]["op"], "_Z6kernelPfi")
