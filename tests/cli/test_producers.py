"""What each producer's files become."""
from harness import CNN, DATA, RANK, Case, perf, span

START = "==START-REPORT==\n"


class PyTorch(Case):
    def test_an_only_child_merges_as_in_key_averages(self):
        merged, plain = self.report(CNN), self.report(CNN, "--input-format", "chrome")
        self.assertEqual((merged.column("count")["aten::div"], merged.column("total_ns")["aten::div"]), (4, 206147))
        self.assertEqual((plain.column("count")["aten::div"], plain.column("total_ns")["aten::div"]), (8, 379070))
        self.assertEqual(merged.column("self_ns")["aten::div"], plain.column("self_ns")["aten::div"])

    def test_only_tensors_make_the_signature(self):
        args = {"Input Dims": [[[4, 2], [1]], [], [], [3]], "Input type": ["TensorList", "Scalar", "long", "c10::Half"]}
        report = self.report(self.file([span("cat", 0, 1, cat="cpu_op", args=args)]), "--by", "signature,dtype")
        self.assertEqual(report.column("count"), {("([4,2], [1]), i64[], f16[3]", "list, i64, f16"): 1})

    def test_kernels_belong_to_their_launchers(self):
        report = self.report(RANK, "--scope", "device", "--by", "launcher,shape,run", "--to", "2ms")
        self.assertEqual(report.column("count", "device"), {
            ("aten::mm", "[64,256], [256,512]", 1): 1, ("aten::copy_", "[64,256], [64,256]", 1): 1,
            ("replay", None, 1): 2, ("record_param_comms", None, 1): 1, (None, None, None): 1})

    def test_under_and_path_follow_the_launch(self):
        report = self.report(RANK, "--scope", "device", "--under", "linear", "--by", "path,parent")
        [(path, parent)] = report.column("count", "device")
        self.assertRegex(path, r"^ProfilerStep\*;aten::linear;aten::mm;cudaLaunchKernel;void cutlass")
        self.assertIsNone(parent)

    def test_ranks_show_the_straggler(self):
        report = self.report("pytorch/ranks", "--scope", "device", "--by", "rank,kind", "-w", "1")
        self.assertEqual(report.column("total_ns", "device"), {
            (0, "compute"): 340000, (0, "communication"): 600000, (0, "memory"): 50000,
            (1, "compute"): 740000, (1, "communication"): 200000, (1, "memory"): 50000})
        self.assertEqual((report.table("device")["self_ns"], report.table("device")["busy_ns"]), (1980000, 1940000))


class Traces(Case):
    def test_onnx_runtime(self):
        report = self.report("onnxruntime/encoder.json.gz", "--by", "op,node,device,signature", "-f", "Gather", "-w", "7")
        [(op, node, device, signature)] = report.column("count")
        self.assertEqual((op, node, device), ("Gather", "/embed/Gather_0", "CPUExecutionProvider"))
        self.assertRegex(signature, r"^f32\[100,32\], i64\[\d+,\d+\] -> f32\[\d+,\d+,32\]$")

    def test_jax(self):
        report = self.report("jax/mlp_train.trace.json.gz", "--scope", "all")
        self.assertEqual((report["inputs"][0]["runs"], report.column("total_ns")["train"]), (5, 9642176))
        self.assertTrue(all(op.startswith("$") for op in report.column("count", "python")))
        self.assertTrue(all(op.startswith("end: ") for op in report.column("count", "other")))

    def test_clang(self):
        report = self.report("clang/sieve.json.gz", "--scope", "all", "-c", "+outer")
        self.assertEqual(report.column("total_ns")["Source"], 34780000)
        self.assertAlmostEqual(report.column("outer_ns")["Source"], report.column("total_ns", "other")["Total Source"],
                               delta=20000)

    def test_mxnet_counts_one_copy_and_does_not_nest(self):
        report = self.report("mxnet/profile-unclosed.json", "--by", "op,device", "--scope", "all")
        self.assertEqual(report.column("self_ns"), {("dot", "gpu/1"): 500000, ("relu", "cpu/0"): 30000})
        self.assertEqual((report.table("other")["spans"], report.warnings), (4, {}))
        self.assertEqual(self.report("mxnet/profile-1.0.json", "--by", "device").column("total_ns"), {"cpu/0": 12480000})

    def test_paddle(self):
        trace = "paddle/conv.paddle_trace.json"
        self.assertEqual(list(self.report(trace, "--by", "thread").column("count")), ["117/117"])
        self.assertEqual(self.report(trace, "--by", "launcher,signature", "-f", "scudnn").column("count", "device"),
                         {("conv2d", "f32[32,3,3,3], f32[8,3,64,64]"): 2})
        self.assertIn("conv2d[1.005 ms]", self.report(trace, "--by", "name").column("count"))
        self.assertEqual(self.report("paddle/timeline.json").column("total_ns")["mul"], 1425000)

    def test_a_paddle_timeline_that_is_named_too_late(self):
        name = {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "trainer:cpu:block:0"}}
        trace = self.file([span("mul", 10 * i, 5, cat="Op") for i in range(3000)] + [name])
        self.refuses([trace], "--input-format paddle-timeline")
        self.assertEqual(self.report(trace, "--input-format", "paddle-timeline").column("total_ns"), {"mul": 15000})

    def test_atrace_as_text_and_in_both_kinds_of_page(self):
        text = (DATA / "atrace/infer.txt").read_text()
        viewer = "<script>/* parses tracing_mark_write: lines */</script>\n" * 3000
        old = 'var linuxPerfData = "\\\n' + text.replace("tracing_mark_write", "0").replace("\n", "\\n\\\n")
        for content in (text, f'{viewer}<script class="trace-data">\n{text}</script>', viewer + old):
            report = self.report(self.file(content), "--scope", "all")
            self.assertEqual(report.column("total_ns"), {"infer": 2000000, "CONV_2D": 1750000, "copy|in": 200000})
            self.assertEqual(report.column("total_ns", "async"), {"request": 1800000})


class Tables(Case):
    def test_a_cut_cgt_table_keeps_its_shares(self):
        lines = (DATA / "cgt/stats.txt").read_text().splitlines()
        report = self.report(self.file("\n".join(lines[:11] + ["..."])))
        self.assertAlmostEqual(report.column("percent")["Mul22{N,N}"], 53.3741, places=4)
        self.assertAlmostEqual(report.column("cum_percent")["Mul22{N,T}"], 90.3584, places=3)
        self.assertIsNone(report.column("count")["..."])

    def test_cgt_by_op_replaces_by_instruction(self):
        by_op = (DATA / "cgt/stats.txt").read_text()
        by_instruction = by_op.replace("By Op", "By instruction").replace("tanh", "%3/cpu = tanh %2/cpu")
        self.assertIn("%3/cpu = tanh %2/cpu", self.report(self.file(by_instruction)).column("count"))
        self.assertEqual(self.report(self.file(by_instruction + by_op))["tables"], self.report("cgt/stats.txt")["tables"])

    def test_paddle_report(self):
        report = self.report("paddle/report.log", "--by", "op,thread")
        self.assertEqual(report.column("count")["matmul", "1"], 400)
        self.assertEqual(report.column("self_ns")["Fetch", "0"], 57011000 - 34206600)
        self.assertEqual(report.column("gpu_ns")["GpuMemcpySync:GPU->CPU", "0"], 6841320)
        self.assertEqual(report.column("cpu_ns")["lookup_table", "2"], 137016037000)
        self.assertEqual(report.warnings, {"orphan_push": 1})

    def test_paddle_rows_are_told_from_other_output(self):
        log = ("---->  Profiling Report  <----\nEvent  Calls  Total  CPU Time (Ratio)  GPU Time (Ratio)  Min.  Max.  Ave.  Ratio.\n"
               "thread0::a  1000  137017  1.000000 (0.000007)  137016.037000 (0.999993)0.35  200  137.017  1\n\n"
               "step 10 100 1 (1) 1 (1) 0.1 0.9 0.5 0.3\nthread0::b  2  4  4 (1)  0 (0)  1  3  2  0.1\n")
        report = self.report(self.file(log))
        self.assertEqual((report.column("min_ns"), report.warnings), ({"a": 350000, "b": 1000000}, {}))

    def test_a_cut_report_by_thread_gives_way_to_the_merged_one(self):
        text = (DATA / "paddle/report.log").read_text()
        report = self.report(self.file(text[:text.index("thread2::matmul")]))
        self.assertEqual((report.column("count")["matmul"], report.warnings), (800, {"orphan_push": 1, "truncated": 1}))

    def test_cgt_rows_after_a_gap_count_and_other_output_does_not(self):
        lines = (DATA / "cgt/stats.txt").read_text().splitlines()
        totals = self.report(self.file("\n".join([*lines[:10], "...", lines[12], "", "epoch 3 0.5 0.2 0.9\n"]))).column("total_ns")
        self.assertEqual(list(totals), ["Mul22{N,N}", "...", "Alloc{dtype=f4,ndim=2}"])
        self.assertAlmostEqual(sum(totals.values()), 2.7715e9 / 0.533741, delta=1)

    def test_a_stan_name_may_look_like_the_header(self):
        text = (DATA / "stan/chain-1.csv").read_text().replace("priors", "forward autodiff chain thread")
        self.assertEqual(self.report(self.file(text)).column("count")["forward autodiff chain thread"], 3564)

    def test_the_wrong_format_is_an_error(self):
        for name in ("stan", "onnx-mlir", "atrace", "cgt", "opstat"):
            self.refuses([RANK, "--input-format", name], RANK)

    def test_mxnet_dumps(self):
        report = self.report("mxnet/dumps.txt", "--scope", "all", "--by", "op,category")
        self.assertEqual(report.column("max_ns")["dot", "operator"], 2911000)
        self.assertEqual([op for op, _ in report.column("count", "other")], ["MXNDArrayWaitAll", "MXImperativeInvokeEx"])

    def test_stan_chains_add_up(self):
        report = self.report("stan/chain-1.csv", "stan/chain-1.csv")
        self.assertEqual(report.column("count")["gq, log_lik"], 600)
        self.assertEqual([report.column(field)["priors"] for field in ("forward_ns", "reverse_ns", "no_chain_stack")],
                         [793026, 352128, 21384])

    def test_what_a_table_cannot_answer(self):
        report = self.report("stan/chain-1.csv", "-c", "+p50,stddev,outer")
        self.assertEqual([report.column(f)["priors"] for f in ("min_ns", "p50_ns", "stddev_ns", "outer_ns")], [None] * 4)
        self.assertIsNone(report.table()["busy_ns"])
        for option in ("--under=x", "--from=1s", "--warmup=1", "--run-marker=x"):
            self.refuses(["stan/chain-1.csv", option], "chain-1.csv", option.split("=")[0])


class OnnxMlir(Case):
    def test_a_loop_encloses_its_body(self):
        report = self.report("onnx-mlir/loop.log", "--by", "path,run")
        self.assertEqual(report.column("total_ns")["onnx.Loop", 1], 2192000)
        self.assertEqual((report.column("count")["onnx.Loop;onnx.MatMul", 1], report.warnings), (5, {}))

    def test_a_false_after_closes_its_before(self):
        report = self.report(self.file(START + perf("Loop", "before", 1, 1) + perf("Loop", "after", -9e9, -9e9)
                                       + perf("Add", "before", 9e9, 1) + perf("Add", "after", 5, 6)))
        self.assertEqual((report.column("total_ns"), report.warnings), ({"onnx.Add": 5000}, {"bad_event": 1}))

    def test_an_after_is_a_span_only_in_a_log_without_befores(self):
        lone = perf("Mul", "after", 3, 3)
        self.assertEqual(self.report(self.file(lone)).column("total_ns"), {"onnx.Mul": 3000})
        report = self.report(self.file(lone + START + perf("Add", "before", 1, 1) + perf("Add", "after", 5, 6)))
        self.assertEqual((report.column("total_ns"), report.warnings), ({"onnx.Add": 5000}, {"orphan_pop": 1}))

    def test_signatures_and_memory_pair_in_order(self):
        node = "a,b" + "x" * 512  # The runtime cuts this on PERF and MEM lines only.
        log = START + "".join(f"==SIG-REPORT==, onnx.Add, {node}, sig, {n}xfloat, _Bool\n" for n in (2, 8))
        log += "".join(f"==MEM-REPORT==, onnx.Add, a,b, {end}\n" for end in ("before, 10", "after, 13", "before13", "after12"))
        log += "".join(perf("Add", "after", took, at, "a,b") for took, at in ((1, 1), (10, 11), (100, 111)))
        report = self.report(self.file(log), "--by", "node,shape", "-c", "+bytes")
        rows = [(row["node"], row["shape"], row["total_ns"], row["memory"], row["bytes"]) for row in report.table()["rows"]]
        self.assertEqual(rows, [("a,b", "[8], []", 110000, -1024, 66), ("a,b", "[2], []", 1000, 3072, 9)])

    def test_without_start_a_clock_that_restarts_loses_no_time(self):
        for once in (perf("Add", "after", 5, 5) + perf("Mul", "after", 3, 8),
                     perf("Add", "before", 0, 0) + perf("Add", "after", 8, 8)):
            report = self.report(self.file(once * 2))
            self.assertEqual((report.table()["self_ns"], report["inputs"][0]["runs"]), (16000, 1))

    def test_terminators_and_failed_measurements(self):
        log = perf("Add", "before", 0, 0) + perf("Yield", "before", 1, 1) + perf("Add", "after", 2, 3)
        log += "==MEM-REPORT==, onnx.Add, n, aftererror-failed-to-execute-ps\n" + perf("Return", "before", 0, 3)
        report = self.report(self.file(log))
        self.assertEqual((report.column("total_ns"), report.warnings), ({"onnx.Add": 3000}, {}))

    def test_the_old_layout(self):
        log = ("#  0) after op=   Conv Time elapsed: 0.360213 accumulated: 0.370602 VMem: 1566 (model/conv 1)\n"
               "#  1) after onnx.Mul Time elapsed: 0.000002 accumulated: 0.370604\n")
        self.assertEqual(self.report(self.file(log), "--by", "op,node").column("total_ns"),
                         {("Conv", "model/conv 1"): 360213000, ("onnx.Mul", None): 2000})

    def test_compile_notes(self):
        notes = ("==SIMD-REPORT==, onnx.Add-simd, n, flattened, 16, 64\n==PAR-REPORT==, onnx.Add, n, too small, -1, -1\n"
                 "==NNPA-UNSUPPORTEDOPS-REPORT==, onnx.Add, n, rank 5, not 4\n")
        log, by = perf("Add", "after", 1, 1), "--by=simd,par,nnpa"
        expected = {("yes: flattened", "no: too small", "no: rank 5, not 4"): 1}
        self.assertEqual(self.report(self.file(log + notes), by).column("count"), expected)
        self.assertEqual(self.report(self.file(log), by, "--compile-log", self.file(notes, "c")).column("count"), expected)
        self.refuses([self.file(log), "--compile-log", CNN], CNN, "no line of a compile report")

    def test_the_largest_constant(self):
        report = self.report("onnx-mlir/constants.log.gz", "-f", "onnx.Const", "--by", "op,signature", "-c", "+bytes", "-s", "bytes")
        self.assertEqual(next(iter(report.column("bytes").items())), (("onnx.Constant", "f32[50257,1600]"), 321644800))
