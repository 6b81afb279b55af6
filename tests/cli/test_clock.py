"""Headlines square with how long a run took, and a row counts each thing once."""
from harness import RANK, Case, span
from jobs import BACKWARD, CAUSES, SHARES, kernel, launch, module, note, op


def step(number, ts, dur):
    return [note(f"ProfilerStep#{number}", ts, dur), op("work", ts, 1)]


class Windows(Case):
    def times(self, events, by="run"):
        """In microseconds, without those that are 0."""
        return {row[by]: {field[:-3]: row[field] / 1000 for field in ("wall_ns", *SHARES, *CAUSES) if row[field]}
                for row in self.report("gpu", self.file(events), "--by", by).table("device")["rows"]}

    def test_a_device_is_idle_before_its_first_kernel_and_after_its_last(self):
        self.assertEqual(self.times([*step(1, 0, 100), launch(1, 69), kernel(1, 70, 20)]),
                         {1: {"wall": 100, "compute": 20, "idle": 80, "idle_host": 79, "idle_launch": 1}})

    def test_a_device_that_lags_pushes_the_next_window_back(self):
        events = [*step(1, 0, 10), launch(1, 0), kernel(1, 0, 50), *step(2, 10, 10), launch(2, 11), kernel(2, 50, 70)]
        self.assertEqual(self.times(events), {1: {"wall": 50, "compute": 50}, 2: {"wall": 70, "compute": 70}})
        saved = self.report(self.file(events), "--by", "op,file,run")["inputs"][0]
        self.assert_has(saved, run_ns=[10_000, 10_000], window_ns=[50_000, 70_000])
        diff = self.report("diff", self.file(events), self.file(events))
        self.assertEqual((diff["wall"]["new_ns"], diff["window"]["new_ns"]), (10_000, 60_000))
        self.assertIn("now takes 60.00 us", self.opstat("diff", self.file(events), self.file(events)).stdout)

    def test_time_between_runs_is_in_no_window(self):
        events = [*step(1, 0, 10), launch(1, 0), kernel(1, 0, 10), *step(2, 40, 10), launch(2, 40), kernel(2, 40, 10)]
        self.assertEqual(self.times(events)[None], {"wall": 30, "idle": 30, "idle_host": 30})

    def test_without_launches_the_idle_end_has_no_known_cause(self):
        self.assertEqual(self.times([*step(1, 0, 100), kernel(1, 0, 20)], "device")["gpu/0"],
                         {"wall": 100, "compute": 20, "idle": 80, "idle_unknown": 80})

    def test_without_runs_the_hosts_time_around_the_device_is_named(self):
        trace = self.file([op("load", 0, 1000), launch(1, 899), kernel(1, 900, 50)])
        self.assertRegex(self.opstat("gpu", trace).stdout, "only the 50.00 us .* 900.00 us before .* 50.00 us after")

    def test_a_launch_answers_for_100_us_after_it_returns(self):
        events = [launch(1, 0), kernel(1, 0, 10), launch(2, 10, 40), kernel(2, 1000, 10)]
        self.assertEqual(self.times(events, "device")["gpu/0"],
                         {"wall": 1010, "compute": 20, "idle": 990, "idle_launch": 140, "idle_queued": 850})

    def test_a_slow_launch_is_named(self):
        events = [launch(1, 0), kernel(1, 0, 10), op("conv", 9, 9000), launch(2, 10, 8000), kernel(2, 8010, 10)]
        self.assertRegex(self.opstat("gpu", self.file(events)).stdout, "8.00 ms.*cudaLaunchKernel|cudaLaunchKernel.*8.00 ms")


class CountedOnce(Case):
    NESTED = [*step(1, 0, 100), op("linear", 10, 50), op("addmm", 20, 30), launch(1, 25), kernel(1, 30, 40)]

    def test_gpu_counts_a_kernel_once_in_a_row(self):
        trace = self.file(self.NESTED)
        self.assertEqual(self.report(trace, "--by", "run", "-c", "gpu").column("gpu_ns"), {1: 40_000})
        self.assert_has(self.report(trace, "-c", "gpu").column("gpu_ns"), linear=40_000, addmm=40_000)

    def test_a_kernel_counts_only_in_its_own_phase_and_module(self):
        events = [*step(1, 0, 100), module("Net", 1, 50), module("Linear", 2, 10), launch(1, 3), kernel(1, 5, 7), launch(2, 20),
                  kernel(2, 21, 2), note("Optimizer.step#SGD.step", 60, 30), launch(3, 61), kernel(3, 62, 11)]
        trace = self.file(events)
        self.assertEqual(self.report(trace, "--by", "phase", "-c", "gpu").column("gpu_ns"), {"forward": 9000, "optimizer": 11_000})
        self.assertEqual(sorted(self.report(trace, "--by", "module", "-c", "gpu").column("gpu_ns").values()), [2000, 7000, 11_000])

    def test_outer_goes_by_the_row_unless_op_is_a_key(self):
        trace = self.file(self.NESTED)
        self.assertEqual(self.report(trace, "--by", "category", "-c", "outer").column("outer_ns")["cpu_op"], 51_000)
        self.assertEqual(self.report(trace, "--by", "category,op", "-c", "outer").column("outer_ns")["cpu_op", "addmm"], 30_000)

    def test_each_level_of_nested_text_is_worked_out_for_itself(self):
        text = self.opstat(self.file(self.NESTED), "--by", "run,op", "--scope", "host", "-c", "gpu").stdout
        self.assertRegex(text, r"\n40.000  1\b")

    def test_a_regrouped_report_says_that_it_adds_up(self):
        self.opstat(self.file(self.NESTED), "--by", "op,run", "-c", "+gpu", "-o", self.tmp / "saved.json")
        self.assertIn("may count several times", self.opstat(self.tmp / "saved.json", "--by", "run", "-c", "gpu").stdout)
        self.assertNotIn("several times", self.opstat(self.tmp / "saved.json", "--by", "op,run", "-c", "gpu").stdout)

    def test_no_total_is_shown_that_would_count_nested_time_again(self):
        trace = self.file(self.NESTED)
        for args, is_shown in (["--by", "run"], False), (["--by", "run", "-f", "addmm"], True), (["--by", "op,run"], True):
            self.assertEqual("Total" in self.opstat(trace, "--scope", "host", *args).stdout, is_shown, args)
        self.assertIn("total_ns", self.report(trace, "--by", "run").table()["rows"][0])


class Runs(Case):
    def test_a_last_step_without_ops_is_no_run(self):
        steps = [*step(7, 0, 10), *step(8, 10, 10)]
        self.assertEqual(self.report(self.file([*steps, note("ProfilerStep#9", 20, 1)]))["inputs"][0]["runs"], 2)
        self.assertEqual(self.report(self.file([note("ProfilerStep#1", 0, 9), note("ProfilerStep#2", 10, 9),
                                                launch(1, 0)]))["inputs"][0]["runs"], 2)

    def test_step_is_the_producers_number(self):
        report = self.report(self.file([*step(7, 0, 10), *step(8, 10, 20)]), "--by", "step,run")
        self.assertEqual(report.column("self_ns"), {(7, 1): 10_000, (8, 2): 20_000})

    def test_time_in_no_span_and_a_slow_run_are_named(self):
        def session(*lengths):
            events = []
            for number, length in enumerate(lengths):
                events += [span("model_run", 1000 * number, length, cat="Session"),
                           span("n_kernel_time", 1000 * number, 95, cat="Node", args={"op_name": "Add"})]
            return self.opstat(self.file(events)).stdout
        self.assertIn("215.00 us (43%) lie in no span", session(100, 300, 100))
        self.assertIn("Run 2 took 300.00 us, 3.0 times the median", session(100, 300, 100))
        self.assertNotRegex(session(100, 100, 100), "no span|median")

    def test_a_report_saved_without_its_warm_up_does_not_advise_to_drop_it(self):
        times = [(0, 900), (900, 900), (1800, 900), (2700, 9), (2710, 9), (2720, 9), (2730, 9), (2740, 9)]
        trace = self.file([event for number, (ts, dur) in enumerate(times) for event in step(number, ts, dur)])
        self.assertIn("-w 1", self.opstat(trace).stdout)
        self.opstat(trace, "--by", "op,file,run", "-w", "2", "-o", self.tmp / "saved.json")
        self.assertNotIn("-w 1", self.opstat(self.tmp / "saved.json").stdout)

    def test_the_starts_of_several_files_are_said_to_have_their_own_clocks(self):
        self.assertIn("a clock of its own", self.opstat("calls", "pytorch/ranks", "-s", "start").stdout)
        self.assertNotIn("a clock of its own", self.opstat("calls", RANK, "-s", "start").stdout)


class Missing(Case):
    def test_a_run_that_lost_most_of_its_kernels_stops_a_gate(self):
        whole = [*step(1, 0, 10), launch(1, 1), kernel(1, 2, 1), *step(2, 10, 10), launch(2, 11), launch(3, 12), launch(4, 13),
                 kernel(2, 14, 1)]
        self.assertEqual(self.report(self.file(whole)).warnings, {"lost_events": 1})
        self.refuses(["diff", self.file(whole), self.file(whole), "--gate"], "lost events")
        self.assertEqual(self.report(self.file([*whole, kernel(3, 15, 1)])).warnings, {})
        capture = [span("cudaStreamBeginCapture", 11.2, 0.1, cat="cuda_runtime"), span("cudaStreamEndCapture", 15, 1, cat="cuda_runtime")]
        self.assertEqual(self.report(self.file(whole + capture)).warnings, {})

    def test_a_kernel_far_from_the_host_is_a_bad_event(self):
        events = [*step(1, 0, 10), launch(1, 1), kernel(1, 2, 1), launch(2, 3), launch(3, 5)]
        report = self.report(self.file([*events, kernel(2, 61e6, 5), kernel(3, 62e6, 5)]))
        self.assertEqual((report.warnings, report.table("device")["self_ns"]), ({"bad_event": 2}, 1000))
        self.assertEqual(self.report(self.file([*events, kernel(2, 59e6, 5)])).warnings, {})


class Phases(Case):
    def test_loading_data_is_a_phase(self):
        events = [*step(1, 0, 100), note("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", 5, 30), op("stack", 6, 4)]
        self.assertEqual(self.report(self.file(events), "--by", "phase").column("self_ns"), {"data": 30_000, "forward": 70_000})

    def test_the_wait_for_autograd_is_named(self):
        trace = self.file([*step(1, 0, 100), op(BACKWARD, 20, 60, tid=2)])
        self.assertIn("forward includes 60.00 us", self.opstat(trace, "--by", "phase").stdout)

    def test_a_hosts_bytes_per_second_are_no_bandwidth(self):
        trace = self.file([op("aten::view", 0, 1, Input_Dims=[[1000]], Input_type=["float"])])
        self.assertIn("no bandwidth", self.opstat(trace, "-c", "bytes_per_s").stdout)
