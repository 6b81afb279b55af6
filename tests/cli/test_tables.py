"""The tables and logs that other profilers print."""
import csv
import gzip
import io
import re

from harness import DATA, Case

CUDA = "tables/pytorch-cuda.txt"
SHAPES = "tables/pytorch-shapes.txt"
NSYS = "tables/nsys-stats.txt"
NSYS_CSV = "tables/nsys-kernels.csv"
ROCPROF = "tables/rocprof/7_"
ONEDNN = "tables/onednn.log"
GEMM = "void gemm<float, (int)128>(T1 *, int)"
SCALE = "void scale<float>(float*, int)"

OLDER = ("cgt/stats.txt", "mxnet/dumps.txt", "paddle/report.log")
ALIGNED = (CUDA, SHAPES, NSYS)
CSVS = (NSYS_CSV, ROCPROF + "kernel_stats.csv", ROCPROF + "kernel_trace.csv", "stan/threads.csv")


def text(sample):
    return (DATA / sample).read_text()


class TableCase(Case):
    def read(self, content, *args, name="input"):
        return self.report(self.file(content, name), "--scope", "all", *args)

    def scopes(self, report):
        return {table["scope"]: sorted(row["op"] for row in table["rows"]) for table in report["tables"]}

    def assert_same(self, sample, content):
        expected, found = (self.read(each, "--by", "op,shape") for each in (text(sample), content))
        self.assertEqual((found["tables"], found.warnings), (expected["tables"], expected.warnings))


class PyTorch(TableCase):
    def test_device_time_counts_once(self):
        report = self.read(text(CUDA))
        self.assertEqual(report.column("self_ns", "device"), {
            "ampere_sgemm_128x64_tn": 6400000, "void at::native::vectorized_elementwise_kernel<4, at...": 1750000,
            "Memcpy HtoD (Pageable -> Device)": 850000, "...": 1000000})
        self.assertEqual(self.scopes(report)["other"], ["Optimizer.step#SGD.step", "forward"])
        self.assertEqual(report.column("gpu_ns")["forward"], 8150000)
        self.assertEqual((report.column("self_ns")["..."], report.column("count")["..."]), (700000, None))
        self.assertEqual(self.read(text(CUDA), "--by", "kind").column("self_ns", "device")["memory"], 850000)

    def test_a_compiled_kernel_is_no_annotation(self):
        self.assertEqual(self.read(text(CUDA).replace("forward", "triton_")).column("self_ns", "device")["triton_"], 9_400_000)
        needed = text(CUDA).replace("9.400ms", "1.000ms")  # the footer lacks just that much
        self.assertEqual(self.read(needed).column("self_ns", "device")["forward"], 1_000_000)

    def test_without_kernel_rows_the_ops_stand_for_them(self):
        table = re.sub(r"(?m)^.*(ampere|void at|Memcpy|Optimizer|forward +0.00%).*\n", "", text(CUDA))
        self.assertEqual(self.read(table).column("self_ns", "device"), {"aten::mm": 6_400_000, "...": 3_600_000})

    def test_any_device(self):
        self.assert_same(CUDA, text(CUDA).replace("CUDA", "XPU"))

    def test_an_annotation_whose_host_row_is_hidden(self):
        hidden = re.sub(r" +forward +20.00%.*\n", "", text(CUDA))
        self.assertIn("exceed PyTorch's own total", self.opstat(self.file(hidden)).stdout)
        self.assertIn("forward", self.scopes(self.read(hidden.replace("9.400ms", "19.400ms")))["other"])

    def test_shapes(self):
        totals = self.report(SHAPES, "--by", "op,shape").column("total_ns")
        self.assertEqual(totals["aten::mkldnn_convolution", "[4,3,16,16], [8,3,3,3], [8]"], 323233)
        self.assertEqual(totals["step 2  of 3", None], 2974000)
        for printed, shape in (("[[[2, 3], [2, 3]], []]", "([2,3], [2,3])"), ("[[4], [4, 1", "[4], [...]"),
                               ("[[4], [], [], [", "[4]"), ("[[4], [], [6", "[4], [...]")):
            report = self.read(text(SHAPES).replace("[[4], [4], []]", printed), "--by", "op,shape")
            self.assertIn(("aten::add_", shape), report.column("count"))

    def test_older_and_wider_layouts(self):
        old = ("Name   Self CPU total %  Self CPU total  CPU total %  CPU total  CPU time avg  CUDA total %  CUDA total  "
               "CUDA time avg  Number of Calls  Input Shapes\n"
               "conv2d  100.00%  13.370us  100.00%  1.5s  750.000ms  NaN  0.000us  0.000us  2  [[1, 3]]\n")
        stacks = ("    Name  Overload Name  Self CPU  CPU total  # of Calls  Node ID  Source Location  Total MFLOPs\n"
                  "  conv2d        padding  13.370us     1.500s           2        1  2.304            a.py(3): f\n"
                  "                                                                                    a.py(9): <module>\n\n"
                  "[memory]                  0.000us    0.000us           9        1  --\n")
        for table in (old, stacks):
            report = self.read(table)
            self.assertEqual([report.column(field) for field in ("count", "self_ns", "total_ns")],
                             [{"conv2d": 2}, {"conv2d": 13370}, {"conv2d": 1500000000}])
            self.assertEqual(report.warnings, {})

    def test_views_of_one_profile_count_once_and_other_profiles_add_up(self):
        lines = text(CUDA).splitlines(keepends=True)
        self.assert_same(CUDA, "".join(lines[:7] + lines[-3:] + lines[:3] + lines[5:]))
        for other in (text(CUDA).replace("6.000ms\n", "6.100ms\n"), text(CUDA).replace("1.500ms", "1.400ms")):
            self.assertEqual(self.read(text(CUDA) + other).column("count")["aten::mm"], 32)

    def test_a_cut_table_says_so(self):
        whole = text(CUDA)
        for end in (whole.index("void at"), whole.index("28  \n") + 1):
            report = self.read(whole[:end])
            self.assertEqual(set(report.warnings), {"truncated"})
            self.assertNotIn("cudaLaunchKernel", report.column("count"))
        self.assertNotIn("...", self.read(whole[:-3]).column("count", "device"))

    def test_rows_after_another_ranks_totals_are_not_lost_silently(self):
        lines = text(SHAPES).splitlines(keepends=True)
        for label in ("", "[rank{}]: "):
            first, second = ([label.format(rank) + line for line in lines] for rank in (0, 1))
            report = self.read("".join(second[:5] + first + second[5:]))
            self.assertEqual((report.column("count")["aten::add_"], report.warnings["bad_event"]), (6, 6))

    def test_the_last_word_of_a_name_is_no_cell(self):
        names = ["layer 1", "a 1 2", "model inference", "load nan", "share 50%"]
        rows = "".join(f"{name}  20.00%  1.000ms  2.000ms  2  [[2, 3]]\n" for name in names)
        report = self.read("Name  Self CPU %  Self CPU  CPU total  # of Calls  Input Shapes\n" + rows, "--by", "op,shape")
        self.assertEqual((report.column("self_ns"), report.warnings), ({(name, "[2,3]"): 1000000 for name in names}, {}))

    def test_advice_on_shapes(self):
        self.assertIn("group_by_input_shape", self.opstat(CUDA, "--by", "shape").stderr)

    def test_a_profile_without_cpu_time(self):
        table = ("Name  Self CPU %  Self CPU  CPU total  Self CUDA  # of Calls\nk  NaN  0.000us  0.000us  2.000ms  4\n"
                 "Self CPU time total: 0.000us\nSelf CUDA time total: 2.000ms\n")
        report = self.read(table * 2)
        self.assertEqual((report.column("total_ns", "device"), report.warnings), ({"k": 2000000}, {}))

    def test_negative_self_time(self):
        report = self.read(text(CUDA).replace(" 1.500ms", "-1.500ms"))
        self.assertEqual((report.column("self_ns")["aten::mm"], report.warnings), (0, {"repaired": 1}))


class Nsys(TableCase):
    HEADER = "Time (%),Total Time (ns),Instances,Category,Operation\n"
    GPU = "50,900,9,CUDA_KERNEL,k\n50,70,7,MEMORY_OPER,copy\n"

    def test_each_report_has_its_scope(self):
        report = self.read(text(NSYS))
        self.assertEqual(self.scopes(report), {"host": ["cudaLaunchKernel", "cudaMemcpy"], "other": [":train step", "poll"],
                                               "device": ["[CUDA memcpy Host-to-Device]", "relu(float *)", GEMM]})
        self.assertEqual([report.column(field, "device")[GEMM] for field in ("count", "total_ns", "min_ns", "max_ns")],
                         [1100, 55000000, 48128, 61440])
        self.assertEqual(self.read(text(NSYS), "--by", "kind").column("count", "device"), {"compute": 1200, "memory": 3})
        self.assertEqual(report.warnings, {})

    def test_a_report_that_is_printed_again_counts_once(self):
        self.assert_same(NSYS, text(NSYS) * 2)
        self.assertEqual(self.opstat(self.file(text(NSYS) * 3)).stdout.count("printed again counts once"), 1)
        self.assertNotIn("printed again", self.opstat(NSYS).stdout)
        kernels = ("Processing [run.sqlite] with [reports/cuda_gpu_kern_sum.py]...\n"
                   "Time (%),Total Time (us),Instances,Name\n1.1,620,100,relu(float *)\n98.9,55000,1100,void gemm...\n")
        self.assert_same(NSYS, text(NSYS) + kernels)

    def test_each_kind_of_notice_is_given_once(self):
        repeated = [self.file(text(NSYS) * times, f"{times}.txt") for times in (2, 3)]
        sorted_twice = self.file(text("tables/pytorch-cuda.txt") * 2)
        report = self.opstat(*repeated, sorted_twice).stdout
        self.assertEqual([report.count(notice) for notice in ("printed again", "show one profile")], [1, 1])

    def test_two_recordings_add_up_even_where_their_gpu_times_agree(self):
        second = text(NSYS).replace("15,000,000", "15,000,003")
        for content in (text(NSYS) + second, text(NSYS) * 2 + second * 2):
            report = self.read(content)
            self.assertEqual(report.column("total_ns")["cudaMemcpy"], 30000003)
            self.assertEqual(report.column("count", "device")["[CUDA memcpy Host-to-Device]"], 6)

    def test_other_ways_to_name_a_report(self):
        untitled = re.sub(r" \*\* .*", "", text(NSYS))
        self.assert_same(NSYS, untitled)
        self.assert_same(NSYS, re.sub(r"Processing .*/(\w+)\.py.*", r"[3/8] Executing '\1' stats report", untitled))
        waits = "Time (%),Total Time (ns),Num Calls,Name\n100.0,5,1,poll\n"
        self.assertEqual(self.scopes(self.read(waits)), {"host": ["poll"]})
        self.assertEqual(self.scopes(self.read(waits, name="run_osrt_sum.csv")), {"other": ["poll"]})
        self.assertEqual(self.scopes(self.read("Operating System Runtime API Statistics:\n" + waits)), {"other": ["poll"]})

    def test_a_title_is_not_handed_on_by_a_report_that_is_not_read(self):
        kernels = "Time (%),Total Time (ns),Instances,Name\n100.0,5,1,k\n"
        for report, unread in (("cuda_gpu_mem_size_sum", "Total (MB),Count,Operation\n1.5,3,copy\n"),
                               ("cuda_gpu_trace", "Start (ns),Duration (ns),Name\n1,5,k\n"),
                               ("nvtx_sum", "SKIPPED: run.sqlite does not contain NVTX data.\n")):
            title = f"Processing [run.sqlite] with [reports/{report}.py]...\n"
            self.assertEqual(self.scopes(self.read(title + unread + kernels)), {"device": ["k"]}, report)

    def test_a_csv_file_is_told_by_its_name(self):
        for name, scope in (("r_mpi_event_sum.csv", "other"), ("my_sum.csv", "device")):
            self.assertEqual(list(self.scopes(self.read(text(NSYS_CSV), name=name))), [scope])

    def test_other_formats(self):
        cells = [re.split(r"  +", line.strip()) for line in text(NSYS).splitlines() if "---" not in line and "**" not in line]
        out = io.StringIO()
        csv.writer(out).writerows(cells)
        self.assert_same(NSYS, out.getvalue())
        self.assert_same(NSYS, "".join(f"| {' | '.join(row)} |\n+---+---+\n" if len(row) > 1 else row[0] + "\n" for row in cells))

    def test_units_and_launch_sizes(self):
        report = self.read("Time(%)  Total Time (ms)  Instances  Min (usec)    GridXYZ      BlockXYZ    Name\n"
                           "  100.0          1,200.5          2         7.5  16  128   1  256  1  1  k<1, 2> x\n")
        self.assertEqual([report.column(field, "device") for field in ("total_ns", "min_ns")],
                         [{"k<1, 2> x": 1200500000}, {"k<1, 2> x": 7500}])

    def test_a_folder_leaves_out_a_combined_report_that_adds_nothing(self):
        self.file(self.HEADER + self.GPU, "run/a_cuda_gpu_sum.csv")
        self.file(text(NSYS_CSV), "run/a_cuda_gpu_kern_sum.csv")
        self.file("Time (%),Total Time (ns),Count,Operation\n100,70,7,copy\n", "run/a_cuda_gpu_mem_time_sum.csv")
        self.assertEqual(self.report(self.tmp / "run").table("device")["spans"], 1201 + 7)

    def test_combined_reports_give_only_what_the_single_ones_lack(self):
        report = self.read(self.HEADER + self.GPU + "1,5,1,CUDA_API,cudaFree\n" + self.HEADER + self.GPU + text(NSYS_CSV))
        self.assertEqual(report.column("count", "device"), {GEMM: 1100, "relu(float *)": 100, "fill": 1, "copy": 7})
        self.assertEqual(report.column("count"), {"cudaFree": 1})


class Rocprof(TableCase):
    def test_statistics_agree_with_traces(self):
        for kind, scope in (("kernel", "device"), ("hip_api", "host")):
            stats, trace = (self.read(text(f"{ROCPROF}{kind}_{form}.csv")) for form in ("stats", "trace"))
            for field in ("count", "total_ns", "min_ns", "max_ns"):
                self.assertEqual(stats.column(field, scope), trace.column(field, scope))

    def test_a_folder_counts_each_call_once(self):
        both = self.report("tables/rocprof")
        self.assertEqual(([table["spans"] for table in both["tables"]], both.warnings), ([5, 3], {}))
        for name in ("kernel_stats.csv", "hip_api_stats.csv", "hip_api_trace.csv"):
            self.file(text(ROCPROF + name), "run/7_" + name)
        self.assertCountEqual([each["format"] for each in self.report(self.tmp / "run")["inputs"]], ["rocprof-trace", "rocprof-stats"])
        self.file(gzip.compress(text(ROCPROF + "kernel_trace.csv").encode()), "run/7_kernel_trace.csv.gz")
        self.assertEqual([each["format"] for each in self.report(self.tmp / "run")["inputs"]], ["rocprof-trace"] * 2)

    def test_lanes(self):
        report = self.report(ROCPROF + "kernel_trace.csv", "--by", "device,thread")
        self.assertEqual(report.column("total_ns", "device"), {("gpu/2", "2/1"): 60000, ("gpu/2", "2/2"): 41500, ("gpu/3", "3/1"): 20000})
        self.assertEqual(report.table("device")["busy_ns"], 91500)
        copies = ("Kind,Direction,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,Start_Timestamp,End_Timestamp\n"
                  "MEMORY_COPY,HOST_TO_DEVICE,0,4,1,10,30\nMEMORY_COPY,DEVICE_TO_HOST,4,0,2,40,45\n")
        self.assertEqual(self.read(copies, "--by", "device,kind").column("total_ns", "device"), {("gpu/4", "memory"): 25})
        first = 'Index,KernelName,gpu-id,queue-id,pid,tid,DispatchNs,BeginNs,EndNs,CompleteNs\n0,"k.kd",1,0,5,5,1,10,30,99\n'
        self.assertEqual(self.read(first, "--by", "op,device").column("total_ns", "device"), {("k.kd", "gpu/1"): 20})

    def test_what_repeats_other_time(self):
        stats = "Name,Calls,TotalDurationNs\n"
        self.assertEqual(self.scopes(self.read(stats + "HIP_API,1,5\nKERNEL_DISPATCH,1,5\n")), {"other": ["HIP_API", "KERNEL_DISPATCH"]})
        self.assertEqual(self.scopes(self.read(stats + "step,1,5\n", name="7_marker_api_stats.csv")), {"other": ["step"]})
        ranges = text(ROCPROF + "hip_api_trace.csv").replace("HIP_COMPILER_API", "MARKER_CORE_API")
        self.assertEqual(self.scopes(self.read(ranges))["other"], ["__hipRegisterFunction"])
        counters = "Kernel_Name,Counter_Name,Start_Timestamp,End_Timestamp\nk,A,1,2\nk,B,1,2\n"
        self.refuses([self.file(counters)], "--kernel-trace")

    def test_damaged_rows(self):
        whole = text(ROCPROF + "hip_api_trace.csv")
        for content, kind in ((whole[:-3], "truncated"), (whole[:-3] + "\n", "bad_event"), (whole[:-20] + "\n", "bad_event")):
            report = self.read(content)
            self.assertEqual((report.table()["spans"], report.warnings), (4, {kind: 1}))


class Trtexec(TableCase):
    def test_layers(self):
        report = self.read(text("tables/trtexec.json"))
        self.assertEqual(list(report.column("total_ns", "device").values()), [41512300, 12102600, 96])
        self.assertEqual(set(report.column("count", "device").values()), {200})

    def test_damage(self):
        whole = text("tables/trtexec.json")
        last = whole.rindex("\n,")
        for content, warnings in ((whole[:-30], {"truncated": 1}), (whole.replace("9.6e-05", "nan"), {"bad_event": 1}),
                                  (whole[:last] + whole[last:].replace('"name" : "', '"name" : "a"'), {"bad_event": 1})):
            report = self.read(content)
            self.assertEqual((len(report.table("device")["rows"]), report.warnings), (2, warnings))
        report = self.read(whole + "&&&& PASSED [TensorRT v8601]\n")
        self.assertEqual((len(report.table("device")["rows"]), report.warnings), (3, {"bad_event": 1}))

    def test_zeros_cost_only_the_layers_that_they_touch(self):
        items = [f'{{ "name" : "{{Foreign[{n}]}}", "timeMs" : {n}.5 }}' for n in range(1, 6)]
        whole = '[ { "count" : 2 },\n' + ",\n".join(items) + "]"
        for at in range(whole.index(items[2]) - 2, whole.index(items[3]) - 16):
            report = self.read(whole[:at] + "\0" * 16 + whole[at + 16:])
            self.assertEqual((sorted(report.column("total_ns", "device").values()), report.warnings),
                             ([1500000, 2500000, 4500000, 5500000], {"lost_events": 1}), at)

    def test_decimal_commas(self):
        self.assert_same("tables/trtexec.json", re.sub(r"(: \d+)\.", r"\1,", text("tables/trtexec.json")))


class OneDnn(TableCase):
    def test_keys(self):
        report = self.report(ONEDNN, "--by", "op,dtype,device,arg.implementation")
        self.assertEqual(report.column("count")["convolution_backward_data", "f32, f32, f32", "cpu", "jit:avx512_core"], 1)
        self.assertEqual(self.report(ONEDNN, "--by", "op,shape").column("total_ns")["reorder", "8x3x3x3"], 2930 + 1953)

    def test_starts_are_used_where_they_are_given(self):
        self.assertEqual(self.report(ONEDNN, "--to", "1ms").table()["spans"], 3)
        self.assert_same(ONEDNN, re.sub(r"v1,\d+\.\d+,", "", text(ONEDNN)))

    def test_older_releases_and_what_is_no_work(self):
        report = self.read(
            "dnnl_verbose,exec,gpu,matmul,ocl:gemm,undef,src_s8::blocked:ab:f0 bia_undef::undef::f0 dst_s32:a:blocked:ab:f0,,,2x3:3x4,1.5\n"
            "dnnl_verbose,create:cache_miss,gpu,matmul,ocl:gemm,undef,src_s8::blocked:ab:f0,,,2x3:3x4,9\n"
            "onednn_verbose,primitive,exec:check,cpu,matmul,ref,undef,src_f32::blocked:ab:f0,,,2x3:3x4,9\n"
            "onednn_verbose,graph,exec,cpu,100002,matmul_post_ops,mm,,in0_f32:0,fpm:strict,dnnl_backend,9\n"
            "mkldnn_verbose,exec,reorder,jit:uni,undef,in:f32_nchw out:f32_nChw8c,num:1,2x16,0.25\n", "--by", "op,shape,dtype,device")
        self.assertEqual(report.column("total_ns"),
                         {("matmul", "2x3:3x4", "i8, i32", "gpu"): 1500000, ("reorder", "2x16", None, "cpu"): 250000})
        self.assertEqual(report.warnings, {})

    def test_lines_that_are_left_out_are_named(self):
        for extra, kind in (("onednn_verbose,v1,1798274530000.0,ukernel,exec,cpu,brgemm,,undef,src:f32,,,2x3:3x4,0.5\n", "ukernel"),
                            ("onednn_verbose,v1,1798274530000.0,graph,exec,cpu,100002,sdp,mm,,in0_f32:0,fpm:strict,sdp_t,dnnl_backend,9\n",
                             "graph")):
            self.assertIn(f"`{kind}` lines are left out: 1", self.opstat(self.file(text(ONEDNN) + extra)).stdout)

    def test_torn_and_cut_lines(self):
        line = text(ONEDNN).splitlines()[-2]
        for extra, kind in ((line[:120] + line + "\n", "bad_event"), (line[:-15] + "\n", "bad_event"), (line[:-10], "truncated")):
            report = self.read(text(ONEDNN) + extra)
            self.assertEqual((report.table()["spans"], report.warnings), (11, {kind: 1}))


class AsPeopleSave(TableCase):
    def test_in_a_log(self):
        for sample in (*ALIGNED, *CSVS, ONEDNN):
            lines = text(sample).splitlines()
            for how, content in (
                    ("time", "".join(f"2026-03-12 09:14:{i:02},{i * 37:03} INFO {line}\n" for i, line in enumerate(lines))),
                    ("MPI", "".join(f"[1,0]<stdout>:{line}\n" for line in lines)),
                    ("quoted", "".join(f"> {line}\r\n" for line in lines)),
                    ("double-spaced", "\n\n".join(lines) + "\n"),
                    ("UTF-16", text(sample).encode("utf-16")),
                    ("chatter", "step 5, loss 0.3\n" * 9000 + text(sample) + "\nepoch 3 took 1 s, loss 0.5\n")):
                with self.subTest(f"{sample}, {how}"):
                    self.assert_same(sample, content)

    def test_pasted(self):
        for sample in (CUDA, NSYS, *OLDER):
            for blank in (" ", "\t", "\u00a0 "):
                with self.subTest(f"{sample}, {blank!r}"):
                    self.assert_same(sample, re.sub(r"(?<=\S)  +", blank, text(sample)))

    def test_backticks_on_its_first_or_last_line(self):
        for sample in (*CSVS, *ALIGNED, *OLDER):
            for ticks in ("`", "```"):
                with self.subTest(sample + ticks):
                    self.assert_same(sample, ticks + text(sample).strip() + ticks + "\n")
        for name in ("`anonymous namespace'::f", "`f`"):
            self.assertEqual(self.scopes(self.read(f"Name,Calls,TotalDurationNs\n{name},1,5\n")), {"device": [name]})

    def test_chatter_that_mentions_titles_is_no_table(self):
        for chatter in ("Name of the job: x, with self cpu threads", "forward pass of the autodiff chain",
                        "Total time (%) of the run", "onednn_verbose,info,oneDNN v3.1 (commit 1)"):
            with self.subTest(chatter):
                self.assert_same("cgt/stats.txt", f"{chatter}\n{text('cgt/stats.txt')}\n{chatter}\n")

    def test_paddle_without_its_banner(self):
        whole = text("paddle/report-2018.log")
        self.assertEqual(self.read(whole[whole.index("Event  "):])["tables"], self.read(whole)["tables"])

    def test_decimal_commas(self):
        for sample in (CUDA, SHAPES, ONEDNN, *OLDER):
            with self.subTest(sample):
                self.assert_same(sample, re.sub(r"(?<=\d)\.(?=\d+[^.\d])", ",", text(sample)))
        for group in ". '\u202f\u00a0":
            with self.subTest(group):
                self.assert_same(NSYS, re.sub(r"(?<=\d)[,.](?=\d)", lambda m: group if m[0] == "," else ",", text(NSYS)))

    def test_after_a_spreadsheet(self):
        def localised(cell, marks):
            if not re.fullmatch(r"\d{1,12}(\.\d+)?|\d{16}", cell):
                return cell
            whole, point, fraction = cell.partition(".")
            return f"{int(whole):,}{point}{fraction}".translate(str.maketrans(",.", marks))

        for sample in CSVS:
            header, *rows = csv.reader(io.StringIO(text(sample)))
            for separator, marks in ((";", ".,"), (",", ".,"), (",", ",."), ("\t", " ,")):
                out = io.StringIO()
                table = [[title.upper() for title in header]] + [[localised(cell, marks) for cell in row] for row in rows]
                csv.writer(out, delimiter=separator).writerows([["Run 5"], *(row[::-1] + [""] for row in table), [""] * 9])
                with self.subTest(f"{sample}, {separator}{marks}"):
                    self.assert_same(sample, out.getvalue())

    def test_a_sum_below_the_rows_is_left_out(self):
        stats = ROCPROF + "kernel_stats.csv"
        self.assert_same(stats, text(stats) + "Total,3,121500,,100,,,\n")
        self.assertIn("Total", self.read(text(stats) + "Total,1,121500,,100,,,\n").column("count", "device"))

    def test_what_cannot_be_told_is_refused(self):
        stats = "Name;Calls;TotalDurationNs\n"
        self.refuses([self.file(stats + "k;1,43E+06;5\n")], "line 2", "Calls is '1,43E+06'")
        self.refuses([self.file(stats + "k;12,34;5\n")], "line 2", "Calls is '12,34'")
        self.refuses([self.file("Time (%);Total Time (ms);Name\n100;1,234;k\n")], "line 2", "Total Time is '1,234'")
        self.refuses([self.file("Calls;TotalDurationNs\n1;5\n")], "line 1", "no column 'Name'")
        for sample in (NSYS_CSV, "stan/threads.csv"):
            self.refuses([self.file(text(sample).replace(".", ","))], "line 2", "damaged row")

    def test_a_file_that_ends_inside_a_title_or_a_header_is_cut(self):
        for sample, start in ((NSYS, "Processing [run.sq"), (NSYS, " ** CUDA GPU Mem"), (CUDA, "Self CUDA ti"),
                              ("cgt/stats.txt", "Instruction   Co"),
                              ("mxnet/dumps.txt", "Name     Total Count    Ti"), ("paddle/report.log", "-------"), (ONEDNN, "onednn_verb")):
            self.assertEqual(self.read(text(sample) + start).warnings.get("truncated"), 1, sample)
            self.assertEqual(self.read(text(sample) + "\nDone").warnings, self.read(text(sample)).warnings)

    def test_profiles_that_are_added_up_are_counted(self):
        for sample in CUDA, NSYS, *OLDER:
            again = text(sample).replace("1.500ms", "1.400ms").replace("15,000,000", "15,000,003")
            self.assertIn("holds 2 profiles", self.opstat(self.file(text(sample) + again)).stdout, sample)
            self.assertNotIn("profiles", self.opstat(sample).stdout)

    def test_a_quoted_name_may_span_lines(self):
        clean, broken = self.read(text(NSYS_CSV)), self.read(text(NSYS_CSV).replace("(T1", "\n(T1"))
        self.assertEqual({name.replace("\n", ""): time for name, time in broken.column("total_ns", "device").items()},
                         clean.column("total_ns", "device"))
        self.assertEqual(broken.warnings, {})

    def test_damage_is_noticed_after_other_output(self):
        cut_row = "one, two, three, four\n1.0,5000,2\n"
        wrong_row = "\n  0.5  5,000  2  9,000.0  1.0  1  1  0.0  k\n"
        for content in (text(NSYS_CSV) + cut_row, text(NSYS).replace("relu(float *)", "relu(float *)\n" + wrong_row)):
            self.assertEqual(self.read(content).warnings, {"bad_event": 1})

    def test_other_tables_are_named(self):
        for content, advice in (("==1== Profiling result:\n", "`row` pattern"), ("[node type] [first] [avg ms]\n", "TensorFlow Lite"),
                                ("Start (ns),Duration (ns),CorrId,Name\n", "nsys export --type sqlite"),
                                ("Name  Self CUDA  CUDA total\n", "no column 'Self CPU'"),
                                ("onednn_verbose,info,cpu,isa:x\n", "ONEDNN_VERBOSE=1"),
                                ("NVIDIA Tegra Profiler Report 2\0", "nsys export --type sqlite")):
            self.refuses([self.file(content)], advice)
