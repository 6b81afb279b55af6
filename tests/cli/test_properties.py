"""What holds for every analysis: files add up, and a saved report stands for its trace."""
from harness import CNN, RANK, Case
from jobs import CAUSES, SHARES, random_job

ADDING = "count,total,self,outer,bytes,flops,exposed,gpu,memory"
SAVED = ADDING + ",min,max,avg,bytes_per_s,flops_per_s"
UNSAVED = "stddev,p50,p99"


def rows_of(report, *without):
    """In an order that does not depend on the other rows."""
    rows = [{"scope": table["scope"], **{field: value for field, value in row.items() if field not in without}}
            for table in report["tables"] for row in table["rows"]]
    return sorted(rows, key=repr)


class Properties(Case):
    def setUp(self):
        super().setUp()
        # The runs and strings of each come after those of the others, so a missing offset shows.
        self.jobs = [self.file(random_job(seed), f"jobs/{seed}.json") for seed in range(3)]
        self.inputs = [CNN, *self.jobs, RANK, "onnxruntime/encoder.json.gz", "onnx-mlir/resnet.log", "xplane/gpu.xplane.pb"]

    def assert_same_together(self, inputs, *args):
        alone = [row for path in inputs for row in rows_of(self.report(*args, path))]
        self.assertGreater(len(alone), 2)
        self.assertEqual(rows_of(self.report(*args, *inputs)), sorted(alone, key=repr))

    def test_files_give_together_what_each_gives_alone(self):
        for by in "op", "stack", "path,run", "module,phase", "launcher,shape":
            for per_run in [], ["--per-run", "median"]:
                with self.subTest(by=by, per_run=per_run):
                    self.assert_same_together(self.inputs, "--by", f"file,{by}", "-c", f"{SAVED},{UNSAVED}", *per_run)
        self.assert_same_together(self.inputs, "calls", "--by", "file,stack,run", "-n", "0")

    def test_so_do_devices(self):
        inputs = [RANK, *self.jobs]
        for args in ["--by", "file,run"], ["--by", "file,device", "--per-run", "median"]:
            alone = [row for path in inputs for row in self.report("gpu", path, *args).table("device")["rows"]]
            self.assertCountEqual(self.report("gpu", *inputs, *args).table("device")["rows"], alone)
        fields = "wall_ns", *SHARES, *CAUSES
        [whole] = self.report("gpu", *self.jobs).table("device")["rows"]
        parts = [self.report("gpu", path).table("device")["rows"][0] for path in self.jobs]
        self.assertEqual({field: whole[field] for field in fields}, {field: sum(part[field] for part in parts) for field in fields})

    def test_the_waits_of_each_file_stay_in_its_own_runs(self):
        def waits(*args):
            return {row["op"]: row["idle_ns"] for row in self.report("gpu", *args).table()["rows"]}
        for combiner in "median", "min", "mean":
            self.assertEqual(waits(self.jobs[1], self.jobs[1], "--per-run", combiner), waits(self.jobs[1], "--per-run", combiner))
        self.assertGreater(sum(waits(self.jobs[1], "--per-run", "median").values()), 0)

    def test_no_row_has_more_gpu_time_than_the_device(self):
        for path in [RANK, "xplane/gpu.xplane.pb", "tables/rocprof", "recordings/merged_ranks.json", *self.jobs]:
            device = sum(self.report(path).column("total_ns", "device").values())
            for by in "op", "run", "file", "phase", "category", "thread", "module", "parent":
                self.assertLessEqual(max(time or 0 for time in self.report(path, "--by", by, "-c", "gpu").column("gpu_ns").values()),
                                     device)

    def test_the_windows_add_up_to_the_wall(self):
        for path in [RANK, "xplane/gpu.xplane.pb", "jax/mlp_train.trace.json.gz", "recordings/last_step.json", *self.jobs]:
            whole, windows = ([row["wall_ns"] for table in self.report("gpu", path, "--by", by)["tables"][:1] for row in table["rows"]]
                              for by in ("device", "device,run"))
            self.assertEqual(sum(windows), sum(whole))

    def test_call_trees_add_up(self):
        def stacks(*inputs):
            lines = self.opstat("tree", *inputs, "--scope", "host", "--format", "folded").stdout.splitlines()
            return [(stack, int(time)) for stack, time in (line.rsplit(" ", 1) for line in lines)]
        alone = {}
        for stack, time in (line for path in self.inputs for line in stacks(path)):
            alone[stack] = alone.get(stack, 0) + time
        self.assertEqual(dict(stacks(*self.inputs)), alone)

    def test_a_saved_report_gives_what_its_trace_does(self):
        for path in self.inputs:
            saved = self.tmp / "saved.json"
            self.opstat(path, "--by", "op,stack,shape,file,run", "-c", SAVED, "-o", saved)
            for args in (["-c", SAVED], ["--by", "stack,run", "-c", SAVED], ["--per-run", "median"],
                         ["-w", "0", "-f", "m", "--by", "shape"]):
                with self.subTest(path=path, args=args):
                    columns = [] if "-c" in args else ["-c", "count,total,self,avg,percent"]
                    self.assertEqual(rows_of(self.report(saved, *args, *columns)), rows_of(self.report(path, *args, *columns)))
            self.assertCountEqual(*(self.opstat("tree", each, "--format", "folded").stdout.splitlines() for each in (saved, path)))
            self.assertEqual(rows_of(self.report("diff", saved, path)), rows_of(self.report("diff", path, path)))
