"""Device lanes, the lanes that repeat them, and launches, as each producer writes them."""
import json

from harness import Case, process, span, thread
from jobs import BACKWARD, kernel, launch, module, op


def scopes(report):
    """The ops of each scope."""
    return {table["scope"]: sorted(row["op"] for row in table["rows"]) for table in report["tables"]}


class Xla(Case):
    GPU = [process(1, "/host:CPU"), process(2, "/device:GPU:3"), thread(2, 1, "Stream #7(Compute)"),
           thread(2, 9, "XLA Ops"),
           span("execute", 0, 50), span("cuLaunchKernel", 10, 5, args={"correlation_id": "1"}),
           span("cuMemcpy", 20, 5, args={"correlation_id": "2"}),
           span("named", 60, 10, pid=2, args={"correlation_id": "1", "hlo_op": "dot.1", "tf_op": "a:MatMul"}),
           span("copy", 70, 10, pid=2, args={"correlation_id": "2", "memcpy_details": "kind:x size:640 dest:0"}),
           span("alone", 80, 10, pid=2, args={"correlation_id": "9", "tf_op": "b:Cast"}),
           span("dot.1", 60, 10, pid=2, tid=9, args={"step_num": "4"})]

    def test_streams_are_the_device_and_derived_lines_repeat_them(self):
        report = self.report(self.file(self.GPU), "--scope", "all")
        self.assertEqual(scopes(report), {"host": ["cuLaunchKernel", "cuMemcpy", "execute"],
                                          "device": ["alone", "copy", "named"], "other": ["dot.1"]})
        self.assertEqual(report["inputs"][0]["runs"], 0)

    def test_the_launcher_is_the_hlo_op_or_the_caller_or_the_tf_op(self):
        report = self.report(self.file(self.GPU), "--by", "op,launcher,kind,device")
        self.assertEqual(set(report.column("count", "device")), {
            ("named", "dot.1", "compute", "gpu/3"), ("copy", "execute", "memory", "gpu/3"),
            ("alone", "b:Cast", "compute", "gpu/3")})

    def test_the_ops_of_a_tpu_nest(self):
        events = [process(1, "/device:TPU:1"), thread(1, 1, "XLA Ops"), thread(1, 2, "Async XLA Ops"),
                  thread(1, 3, "XLA Modules"), span("while.1", 0, 100), span("fusion.2", 10, 70),
                  span("copy-start", 0, 9, tid=2), span("jit_f", 0, 100, tid=3)]
        report = self.report(self.file(events), "--by", "op,device", "--scope", "all")
        self.assertEqual(report.column("self_ns", "device"), {("while.1", "tpu/1"): 30000, ("fusion.2", "tpu/1"): 70000})
        self.assertEqual((scopes(report)["async"], scopes(report)["other"]), (["copy-start"], ["jit_f"]))

    def test_a_tpu_that_waits_for_a_transfer_does_not_compute(self):
        kinds = {"copy-start": "memory", "copy-done.2": "memory", "copy_add_fusion": "compute",
                 "collective-permute-done.1": "communication"}
        events = [process(1, "/device:TPU:0"), thread(1, 1, "XLA Ops"), span("while", 0, 100)]
        events += [span(name, 20 * i, 10) for i, name in enumerate(kinds)]
        report = self.report(self.file(events), "--by", "op,kind")
        self.assertEqual(report.column("self_ns", "device"),
                         {("while", "compute"): 60000, **dict.fromkeys(kinds.items(), 10000)})

    def test_a_trace_that_stops_at_the_cap_has_lost_events(self):
        head, event = "[" + json.dumps(process(0, "/host:CPU")), ',{"ph":"X","name":"a","ts":0,"dur":0}'
        for count, warnings in ((999_999, {}), (1_000_000, {"lost_events": 1})):
            self.assertEqual(self.report(self.file(head + event * count + "]")).warnings, warnings)


class Lanes(Case):
    def test_the_copies_of_an_ascend_do_not_compute(self):
        events = [process(2, "Ascend Hardware"), span("aten::mm", 0, 1, cat="cpu_op")]
        events += [span(name, 10 * i, 5, pid=2) for i, name in enumerate(("aclnnMm", "MEMCPY_ASYNC"))]
        report = self.report(self.file(events), "--by", "op,kind", "--scope", "all")
        self.assertEqual(set(report.column("count", "device")), {("aclnnMm", "compute"), ("MEMCPY_ASYNC", "memory")})

    def test_a_tensorflow_timeline_counts_each_kernel_once(self):
        names = ["/job:localhost/replica:0/task:0/device:GPU:0 Compute", "/device:GPU:1/stream:all Compute",
                 "/device:GPU:1/stream:21 Compute", "/device:GPU:1/memcpy Compute"]
        events = [process(pid, name) for pid, name in enumerate(names)]
        events += [span("MatMul", 0, 40 if pid else 3, pid=pid, args={"name": "dense"}) for pid in (0, 1, 2)]
        events += [span("MEMCPYHtoD", 50, 2, pid=pid) for pid in (2, 3)]
        report = self.report(self.file(events), "--by", "op,node,kind,device")
        self.assertEqual(report.column("total_ns"), {("MatMul", "dense", None, None): 3000})
        self.assertEqual(report.column("total_ns", "device"), {
            ("MatMul", "dense", "compute", "gpu/1"): 40000, ("MEMCPYHtoD", None, "memory", "gpu/1"): 2000})

    def test_a_later_timeline_names_its_lanes_otherwise(self):
        names = {"/job:localhost/device:CPU:0 Compute": "Add", "/host:CPU Compute": "Add again",
                 "/gpu:2/context#0/stream#1:Kernel Compute": "Conv", "/gpu:2/context#0/stream#2:MemcpyHtoD Compute": "edge"}
        events = [event for pid, name in enumerate(names) for event in (process(pid, name), span(names[name], 0, 1, pid=pid))]
        report = self.report(self.file(events), "--by", "op,kind,device")
        self.assertEqual(scopes(report)["host"], ["Add"])
        self.assertEqual(set(report.column("count", "device")), {("Conv", "compute", "gpu/2"), ("edge", "memory", "gpu/2")})

    def test_rocprof(self):
        names = {2: "CPU HIP API", 1: "COPY", 6: "GPU0", 518: "GPU Barriers0"}
        events = [{}] + [process(pid, name) for pid, name in names.items()]
        events += [span(op, "5", "2", pid=pid) for pid, op in zip(names, ("hipMemcpy", "Copy", "gemm", "barrier"))]
        report = self.report(self.file({"traceEvents": events}), "--by", "op,kind", "--scope", "all")
        self.assertEqual(set(report.column("count", "device")), {("Copy", "memory"), ("gemm", "compute")})
        self.assertEqual(scopes(report)["other"], ["barrier"])

    def test_rocprofs_copies_are_on_their_own_device(self):
        events = [process(1, "COPY"), process(2, "CPU HIP API"), span("Copy", "5", "2", args={"dev-id": "3"})]
        self.assertEqual(self.report(self.file(events), "--by", "device").column("count", "device"), {"gpu/3": 1})

    def test_bazel_repeats_its_critical_path(self):
        events = [span("Compiling", 0, 9, cat="action processing"),
                  span("action 'Compiling'", 0, 9, tid=0, cat="critical path component")]
        self.assertEqual(scopes(self.report(self.file(events))), {"host": ["Compiling"]})
        self.assertEqual(len(self.report(self.file(events), "--input-format", "chrome").column("count")), 2)

    def test_a_paddle_child_may_seem_to_outlast_its_parent(self):
        events = [span("matmul", 10, 39.6, tid="7(C++)"), span("compute", 20, 30.2, tid="7(C++)"),
                  span("next", 60, 5, tid="7(C++)")]
        report = self.report(self.file(events), "--by", "path")
        self.assertEqual(report.column("self_ns"), {"matmul": 10000, "matmul;compute": 30200, "next": 5000})

    def test_a_late_paddle_timeline_gets_advice_even_if_no_time_fits(self):
        trace = {"a": "x" * 100_000, "traceEvents": [process(1, "trainer:cpu:block:0"), span("mul", 17 * 10**17, 9, cat="Op")]}
        self.refuses([self.file(trace)], "--input-format paddle-timeline")

    def test_the_includes_of_a_new_clang_nest(self):
        def include(header, start, end):
            return [{"ph": "b", "name": "Source", "cat": "Source", "id": 0, "ts": start, "args": {"detail": header}},
                    {"ph": "e", "name": "Source", "cat": "Source", "id": 0, "ts": end}]
        trace = {"traceEvents": include("inner.h", 10, 50) + include("outer.h", 10, 100), "beginningOfTime": 1}
        report = self.report(self.file(trace), "--by", "arg.detail")
        self.assertEqual(report.column("self_ns", "async"), {"inner.h": 40000, "outer.h": 50000})


class PyTorch(Case):
    def test_the_lanes_of_other_back_ends(self):
        events = [process(8, "Ascend Hardware"), process(9, "Overlap Analysis"), span("MatMulV2", 1, 1, pid=8),
                  span("Free", 1, 1, pid=9), span("pe_exe", 1, 1, pid=17, cat="mtia_ccp_events")]
        events += [span(category, 1, 1, cat=category) for category in ("cuda_event", "overhead", "xpu_sync")]
        self.assertEqual(scopes(self.report(self.file(events), "--scope", "all")), {
            "device": ["MatMulV2", "pe_exe"], "other": ["Free", "cuda_event", "overhead", "xpu_sync"]})

    def test_the_legacy_profiler_repeats_its_ops_for_cuda(self):
        events = [span("mm", 0, 5, pid="CPU functions"), span("mm", 2, 900, pid="CUDA functions")]
        self.assertEqual(self.report(self.file(events)).column("total_ns"), {"mm": 5000})

    def test_old_categories_are_a_sign_unless_another_producer_shows(self):
        kernel = span("gemm", 1, 1, cat="Kernel")
        for other, producer in (([], "pytorch"), ([span("model_run", 0, 9, cat="Session")], "onnxruntime")):
            self.assertEqual(self.report(self.file([kernel] + other))["inputs"][0]["format"], producer)

    def test_shapes_of_old_releases_and_of_torch_npu(self):
        events = [span("old", 0, 1, cat="cpu_op", args={"Input dims": [[2, 3], []], "Input type": []}),
                  span("npu", 2, 1, cat="cpu_op",
                       args={"Input Dims": "64,32;\r\n;\r\n16", "Input type": "float;\r\nScalar;\r\nlong int"})]
        self.assertEqual(set(self.report(self.file(events), "--by", "op,signature").column("count")),
                         {("old", "[2,3]"), ("npu", "f32[64,32], i64[16]")})

    def test_merged_ranks_keep_their_own_launches(self):
        events = []
        for rank, name in ((0, "aten::mm"), (10, "aten::add")):
            prefix = f"[TP{rank:02}-DP01] "
            events += [span(name, 1, 9, pid=prefix + "70", cat="cpu_op"),
                       span("launch", 2, 1, pid=prefix + "70", cat="cuda_runtime", args={"correlation": 4}),
                       span("kernel", 20, 1, pid=prefix + "2", cat="kernel", args={"correlation": 4})]
        trace = {"distributedInfo": {"rank": 0}, "traceEvents": events}
        report = self.report(self.file(trace), "--by", "rank,launcher,device")
        self.assertEqual(set(report.column("count", "device")), {(0, "aten::mm", "gpu/2"), (10, "aten::add", "gpu/2")})

    def test_the_device_is_that_of_the_args_whatever_the_program_is_called(self):
        events = [process(1, "train_gpu7"), span("op", 0, 1, cat="cpu_op"),
                  span("stated", 1, 1, cat="kernel", args={"device": 4}), span("bare", 2, 1, cat="kernel")]
        self.assertEqual(set(self.report(self.file(events), "--by", "op,device").column("count", "device")),
                         {("stated", "gpu/4"), ("bare", "gpu/1")})

    def test_a_kernel_without_times_is_a_bad_event(self):
        events = [span("op", 0, 0, cat="cpu_op"), span("lost", 0, 0, cat="kernel"), span("brief", 5, 0, cat="kernel")]
        report = self.report(self.file(events))
        self.assertEqual((scopes(report), report.warnings), ({"host": ["op"], "device": ["brief"]}, {"bad_event": 1}))

    def test_kind_knows_collectives_under_any_name(self):
        kinds = {"void ncclDevKernel_Generic(Args)": "communication", "all-to-all.3": "communication",
                 "void vllm::cross_device_reduce_1stage<half, 2>(Data*)": "communication",
                 "void (anonymous namespace)::twoShotAllReduce<float>(int)": "communication",
                 "void deep_ep::internode::dispatch<8>(int)": "communication", "HcclBroadcast": "communication",
                 "void fused<AllReduceOp>(nccl::Comm*)": "compute", "reduce_kernel": "compute",
                 "small_reduce_kernel": "compute", "SmallGather": "compute", "small_allreduce": "communication"}
        events = [span(name, 1, 1, cat="kernel") for name in kinds] + [span("op", 0, 1, cat="cpu_op")]
        events += [span("stated", 1, 1, cat="kernel", args={"Collective name": "broadcast"})]
        config = self.file("rename: [{match: '.', to: any}]", "config.yaml")
        report = self.report(self.file(events), "--by", "name,kind", "--config", config)
        self.assertEqual(set(report.column("count", "device")), {*kinds.items(), ("stated", "communication")})


def node(name, start, op, size=8):
    return span(name + "_kernel_time", start, 10, cat="Node",
                args={"op_name": op, "input_type_shape": [{"float": [size]}]})


def model_run(start, duration):
    return span("model_run", start, duration, cat="Session")


class OnnxRuntime(Case):
    def test_a_kernel_belongs_to_the_latest_call_of_its_node(self):
        kernels = [span(name, start, 1, pid=-1, cat="Kernel", args={"parent_name": "c_kernel_time", "op_name": "Conv"})
                   for name, start in (("early", 5), ("first", 10), ("late", 119), ("MemcpyHostToDevice", 120))]
        events = [node("c", 10, "Conv", 1), model_run(8, 50), node("c", 120, "Conv", 2), model_run(100, 50)]
        report = self.report(self.file(events + kernels), "--by", "op,launcher,node,shape,run,kind")
        self.assertEqual(set(report.column("count", "device")), {
            ("early", None, None, None, None, "compute"), ("first", "Conv", "c", "[1]", 1, "compute"),
            ("late", "Conv", "c", "[1]", 1, "compute"), ("MemcpyHostToDevice", "Conv", "c", "[2]", 2, "memory")})

    def test_webgpu_programs_are_device_spans(self):
        events = [node("q&k", 10, "MatMul"), model_run(0, 99), span("hipMalloc", 1, 1, cat="Api"),
                  span("q&k&MatMul&MatMulPacked", 30, 40, pid=-1, cat="Api", args={"cache_key": "k"})]
        report = self.report(self.file(events), "--by", "op,launcher,node")
        self.assertEqual(report.column("total_ns", "device"), {("MatMulPacked", "MatMul", "q&k"): 40000})
        self.assertEqual(self.report(self.file(events), "--by", "device").column("count", "device"), {"gpu": 1})

    def test_nodes_beyond_the_last_run_show_a_loss(self):
        whole = [node("a", 10, "Relu"), model_run(0, 30)]
        capped = whole + [node("a", 40, "Relu"), node("b", 50, "Relu")]
        for text, warnings in ((whole, {}), (capped, {"lost_events": 1}), (whole[:1], {"lost_events": 1}),
                               (json.dumps(capped)[:-9], {"truncated": 1})):
            self.assertEqual(self.report(self.file(text)).warnings, warnings)


class ExternalIds(Case):
    def test_a_call_on_thread_0_belongs_to_the_op_with_its_external_id(self):
        call = {**launch(1, 5, tid=0), "args": {"correlation": 1, "External id": 4}}
        report = self.report(self.file([op("mm", 0, 20, tid=9, External_id=4), call, kernel(1, 30, 7)]), "-c", "self,gpu")
        self.assertEqual((report.column("self_ns")["mm"], report.column("gpu_ns")["mm"]), (19_000, 7000))

    def test_the_nodes_of_a_graph_that_are_no_work_are_other(self):
        events = [op("mm", 0, 9), *(span(name, 0, 5, cat=name, pid=0) for name in ("graph_event_node", "graph_host_node"))]
        self.assertEqual(scopes(self.report(self.file(events), "--scope", "all")),
                         {"host": ["mm"], "other": ["graph_event_node", "graph_host_node"]})

    def test_a_recomputation_does_not_lend_its_module_to_a_backward_op(self):
        def forward(name, ts, tid, number):
            return [{**module(name, ts, 9), "tid": tid}, op("aten::mm", ts + 1, 5, tid, Sequence_number=number, Fwd_thread_id=0)]
        events = [*forward("First", 0, 1, 5), *forward("Second", 10, 1, 6), *forward("Again", 20, 2, 5),
                  op(BACKWARD, 30, 4, 2, Sequence_number=6, Fwd_thread_id=1), op(BACKWARD, 40, 7, 2, Sequence_number=5, Fwd_thread_id=1)]
        self.assertEqual(self.report(self.file(events), "--by", "module", "-f", "Backward").column("total_ns"),
                         {"First": 7000, "Second": 4000})


class Kinds(Case):
    def test_names(self):
        kinds = {"triton_red_fused_all_reduce_0": "compute", "userbuffers_fp16_sum": "communication", "nvshmemi_proxy": "communication",
                 "barrier_on_stream_kernel": "communication", "hybrid_ep::dispatch": "communication",
                 "_Z22ncclDevKernel_SendRecv": "communication", "__amd_rocclr_copyBuffer": "memory",
                 "__amd_rocclr_fillBufferAligned": "memory"}
        events = [op("mm", 0, 1), *({**kernel(1, 10 * i, 5), "name": name} for i, name in enumerate(kinds))]
        self.assertEqual(dict(list(self.report(self.file(events), "--by", "op,kind").column("count", "device"))), kinds)

    def test_xlas_category(self):
        events = [process(1, "/device:TPU:0"), thread(1, 1, "XLA Ops"), span("fusion.1", 0, 9, args={"hlo_category": "all-gather fusion"})]
        self.assertEqual(self.report(self.file(events), "--by", "kind").column("count", "device"), {"communication": 1})

    def test_onnx_runtime_on_a_gpu_without_kernels_has_only_launches(self):
        for provider, is_said in ("CUDAExecutionProvider", True), ("CPUExecutionProvider", False):
            node = span("n_kernel_time", 1, 4, cat="Node", args={"op_name": "Add", "provider": provider})
            self.assertEqual("only those of their launches" in self.opstat(self.file([span("model_run", 0, 9, cat="Session"),
                                                                                      node])).stdout, is_said)
