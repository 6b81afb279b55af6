"""AMD's databases: rocpd and .rpd."""
import contextlib
import sqlite3

from harness import DATA, Case

GEMM, FILL, COPY = "gemm(float*)", "__amd_rocclr_fillBufferAligned", "MEMORY_COPY_DEVICE_TO_HOST"
ROCPD, RPD = ((DATA / "amd" / name).read_text() for name in ("rocpd.sql", "rpd.sql"))


class Databases(Case):
    def database(self, script, name="11_results.db"):
        path = self.tmp / name
        path.unlink(missing_ok=True)
        with contextlib.closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
        return path

    def test_rocpd_has_nested_ranges_and_calls(self):
        report = self.report(self.database(ROCPD), "--scope", "all")
        self.assertEqual(report.column("self_ns"), {"step": 1600, 'save "it"': 250, "hipGraphLaunch": 100, "hipMemcpyAsync": 50})
        self.assertEqual(report.column("total_ns", "device"), {GEMM: 900, COPY: 250, FILL: 50})
        self.assertEqual(report.column("total_ns", "async"), {"epoch": 2200})
        self.assertEqual((report["inputs"][0]["format"], report.warnings), ("rocpd", {}))

    def test_rocpd_ties_device_work_to_its_launch_or_to_a_range(self):
        path = self.database(ROCPD)
        report = self.report(path, "--by", "launcher,kind,device", "-c", "+bytes")
        self.assertEqual(report.column("total_ns", "device"), {
            ("step", "compute", "gpu/2"): 900, ("step", "memory", "gpu/2"): 50, ('save "it"', "memory", "gpu/2"): 250})
        self.assertEqual(report.column("bytes", "device")['save "it"', "memory", "gpu/2"], 4096)
        self.assertEqual(self.report(path, "--under", "hipGraphLaunch").column("total_ns", "device"), {GEMM: 600, FILL: 50})
        self.assertEqual(self.report(path, "--by", "arg.grid_size_x", "-f", "gemm").column("total_ns", "device"), {"64": 600, "32": 300})

    def test_gpu_and_why_go_by_marked_steps(self):
        path = self.database(ROCPD)
        self.assert_has(self.report("gpu", path, "--run-marker", "^step$").table("device")["rows"][0], wall_ns=2000, idle_ns=800)
        self.assert_has(self.report("why", path, "--run-marker", "^step$"), run_ns=1000, idle_ns=400)

    def test_ids_hold_only_within_one_suffix(self):
        second = ROCPD.replace("_a ", "_b ").replace("_a;", "_b;").replace("VIEW", "VIEW IF NOT EXISTS")
        second = second.replace("(1, 11,", "(1, 12,").replace("'GPU', 2", "'GPU', 3").replace('"step"', '"eval"')
        report = self.report(self.database(ROCPD + second), "--by", "launcher,device,process", "-f", "gemm")
        self.assertEqual(report.column("total_ns", "device"), {("step", "gpu/2", "11"): 900, ("eval", "gpu/3", "12"): 900})
        self.assertNotIn("several hosts", self.opstat(self.tmp / "11_results.db").stdout)
        self.assertIn("several hosts", self.opstat(self.database(ROCPD + second.replace("'node'", "'other'"))).stdout)

    def test_info_names_the_gpu_and_never_the_environment(self):
        text = self.opstat("info", self.database(ROCPD)).stdout
        self.assertIn("AMD Instinct MI300X", text)
        self.assertNotIn("secret", text)

    def test_rpd(self):
        path = self.database(RPD, "trace.rpd")
        report = self.report(path, "--scope", "all")
        self.assertEqual(report.column("self_ns"), {"step": 650, "aten::mm": 200, "hipLaunchKernel": 100, "hipMemcpyAsync": 50})
        self.assertEqual(report.column("total_ns", "other"), {"OpTable::writeRows": 200})
        self.assertEqual(self.report(path, "--by", "op,launcher,kind", "-c", "bytes").column("bytes", "device")[
            "CopyHostToDevice", "step", "memory"], 8192)
        self.assertEqual(self.report(path, "--by", "launcher,shape", "-f", "gemm").column("total_ns", "device"),
                         {("aten::mm", "[4,16], [16,8]"): 500})

    def test_version_2_of_rpd_has_one_table_of_strings(self):
        older = RPD + """UPDATE rocpd_metadata SET value = '2'; DROP TABLE rocpd_ustring; INSERT INTO rocpd_string VALUES (9, 'old step');
            UPDATE rocpd_api SET args_id = 9 WHERE apiName_id = 2;"""
        self.assertEqual(self.report(self.database(older)).column("count")["old step"], 2)

    def test_bad_rows_are_named(self):
        for script, place in [(ROCPD + "UPDATE rocpd_region_a SET end = 5 WHERE id = 3;", "rocpd_region, row 3: its times"),
                              (ROCPD + "DELETE FROM rocpd_info_kernel_symbol_a WHERE id = 2;", "rocpd_kernel_dispatch, row 1: its name"),
                              (RPD + "UPDATE rocpd_op SET start = 'soon' WHERE id = 2;", "rocpd_op, row 2: its times")]:
            path = self.database(script)
            self.assertEqual(self.report(path).warnings, {"bad_event": 1})
            self.assertIn(place, self.opstat(path).stderr)

    def test_a_database_that_is_cut_anywhere_says_so(self):
        for script in ROCPD, RPD:
            whole = self.database(script).read_bytes()
            for size in range(300, len(whole), 512):
                done = self.opstat("-", "--strict=truncated", stdin=whole[:size], status=(1, 2))
                self.assertRegex(done.stderr, "ends before its tables|cut short")

    def test_other_databases_are_refused_by_name(self):
        self.refuses([self.database(ROCPD + "UPDATE rocpd_metadata_a SET value = '4.0.0';")], "version 4")
        self.refuses([self.database("CREATE TABLE HIP (a); CREATE TABLE KERN (a);")], "results.json")
        self.refuses([self.database("CREATE TABLE compute_kernel (a);")], "rocprof-compute")
        self.refuses([self.database(RPD), "--input-format", "nsys"], "rocmProfileData")
