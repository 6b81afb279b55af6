"""Nsight Systems' SQLite export."""
import contextlib
import gzip
import os
import sqlite3

from harness import DATA, Case

THREAD = 1 << 48 | 11 << 24 | 21
GEMM, NCCL = "void gemm<float>(float *)", "ncclDevKernel_AllReduce"


class Nsys(Case):
    def database(self, script):
        path = self.tmp / "a b?#%.sqlite"
        path.unlink(missing_ok=True)
        with contextlib.closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
        return path

    def export(self, changes=""):
        return self.database((DATA / "nsys/two_ranks.sql").read_text() + changes)

    def many_calls(self, count):
        return self.export(f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
            INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME SELECT 9000 + 10 * i, 9007 + 10 * i, 0, {THREAD}, 9, 8 FROM n;""")

    def test_each_table_gives_its_spans(self):
        report = self.report(self.export(), "--scope", "all")
        self.assertEqual(report.column("self_ns"), {"step": 680, "aten::mm": 200, "reduce, then scale": 150,
                                                    "cudaLaunchKernel": 150, "cuMemcpyHtoDAsync_v2": 20})
        self.assertEqual(report.column("total_ns", "device"), {GEMM: 1000, NCCL: 700, "Memcpy HtoD": 300, "Memset": 10})
        self.assertEqual(report.column("total_ns", "async"), {"epoch": 4950})
        self.assertEqual(report.column("count", "other"), {"poll": 1})
        self.assertEqual(report.warnings, {})

    def test_what_lies_outside_the_database_is_not_ignored(self):
        path = self.export()
        self.assertEqual(self.report(self.file(path.read_bytes() * 2)).warnings, {"lost_events": 1})
        for ending in "-wal", "-journal":
            beside = self.file("", path.name + ending)
            self.assertEqual(self.report(path).warnings, {})
            beside.write_bytes(bytes(64))
            self.assertEqual(self.report(path).warnings, {"lost_events": 1})
            beside.unlink()

    def test_a_correlation_id_holds_within_its_process(self):
        report = self.report(self.export(), "--by", "launcher,device,kind")
        self.assertEqual(report.column("total_ns", "device"), {
            ("aten::mm", "gpu/0", "compute"): 1000, ("reduce, then scale", "gpu/1", "communication"): 700,
            ("step", "gpu/0", "memory"): 300, (None, "gpu/0", "memory"): 10})

    def test_a_kernel_is_in_the_run_of_its_launch(self):
        report = self.report(self.export(), "--run-marker", "^step$", "--by", "op,run", "-f", "gemm")
        self.assertEqual(report.column("total_ns", "device"), {(GEMM, 1): 1000})

    def test_keys(self):
        report = self.report(self.export(), "--by", "shape,thread,thread_name,process_name", "-f", "aten::mm")
        self.assertEqual(report.column("count"), {("[4,16], [16,8]", "11/21", "main", "python3"): 1})
        report = self.report(self.export(), "--by", "name,arg.gridX,arg.shortName", "-f", "gemm|Launch")
        self.assertEqual(report.column("count", "device"), {(GEMM, "64", "gemm"): 1})
        self.assertEqual(report.column("count"), {("cudaLaunchKernel_v7000", None, None): 2})
        self.assertRegex(self.opstat("info", self.export()).stdout, r"GPU +NVIDIA H100\n")

    def test_a_backtrace_is_no_second_call(self):
        path = self.export(f"INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (149, 251, 67, {THREAD}, 1, 1);")
        self.assertEqual(self.report(path).column("count")["cudaLaunchKernel"], 2)

    def test_ranks_that_each_see_one_gpu_are_told_apart(self):
        path = self.export("""UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET deviceId = 0;
            CREATE TABLE TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid);
            INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (4, 0, 11), (5, 0, 12);""")
        self.assertEqual(self.report(path, "--by", "device").column("total_ns", "device"), {"gpu/4": 1310, "gpu/5": 700})

    def test_rows_that_are_left_out_are_named(self):
        path = self.export(f"""INSERT INTO NVTX_EVENTS VALUES (5, NULL, 59, 'open', {THREAD}, NULL);
            INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (9, 8, 0, {THREAD}, 5, 1), ('x', 8, 0, {THREAD}, 5, 1),
                                                           (7, 8, 0, {THREAD}, 5, 99);""")
        self.assertEqual(self.report(path).warnings, {"orphan_push": 1, "bad_event": 3})
        self.assertIn("table NVTX_EVENTS, row 6: no end for the range 'open'", self.opstat(path).stderr)

    def test_an_overlap_is_placed_by_its_row(self):
        path = self.export(f"INSERT INTO NVTX_EVENTS VALUES (900, 9000, 59, 'late', {THREAD}, NULL);")
        self.assertIn("row 5: 'late' starts inside 'step'", self.opstat(path).stderr)

    def test_only_a_stated_loss_is_a_warning(self):
        for text, warnings in [("Number of incomplete CUPTI events dropped: 17.", {"lost_events": 1}),
                               ("Number of incomplete CUPTI events dropped: 0.", {}),
                               ("Not all CUDA events might have been collected.", {})]:
            path = self.export(f"CREATE TABLE DIAGNOSTIC_EVENT (text); INSERT INTO DIAGNOSTIC_EVENT VALUES ('{text}');")
            self.assertEqual(self.report(path).warnings, warnings)

    def test_pipes_and_compression_leave_no_file_behind(self):
        path, spool = self.export(), self.tmp / "spool"
        spool.mkdir()
        for content in path.read_bytes(), gzip.compress(path.read_bytes()):
            piped = self.report("-", stdin=content, env={**os.environ, "TMPDIR": str(spool)})
            self.assertEqual(piped["tables"], self.report(path)["tables"])
        self.assertEqual(list(spool.iterdir()), [])
        self.refuses(["-"], "set TMPDIR", stdin=content, env={**os.environ, "TMPDIR": str(spool / "none")})

    def test_an_index_or_a_write_ahead_log_changes_nothing(self):
        expected = self.report(self.export())["tables"]
        for change in ("CREATE INDEX i ON OSRT_API (start DESC, end, eventClass, globalTid, nameId);",
                       "PRAGMA journal_mode = WAL;"):
            self.assertEqual(self.report(self.export(change))["tables"], expected)

    def test_a_cut_file_gives_the_rows_that_it_has(self):
        whole = self.many_calls(500).read_bytes()
        report = self.report(self.file(whole[:-2000]))
        self.assertEqual(report.warnings, {"truncated": 1})
        calls = report.column("count")["poll"]
        self.assertTrue(400 < calls < 500, calls)
        self.assertEqual(report.column("total_ns")["poll"], 7 * calls)
        self.assertEqual(report.column("total_ns", "device")[GEMM], 1000)
        self.refuses([self.file(whole[:50])], "cut short")
        self.refuses([self.file(whole[:600])], "cut short")

    def test_a_corrupt_database_is_refused(self):
        whole = self.many_calls(500).read_bytes()
        self.refuses([self.file(whole[:-1024] + bytes(1024))], "table CUPTI_ACTIVITY_KIND_RUNTIME", "corrupt")
        self.refuses([self.file(whole[:-512] + whole[-1024:-512])], "corrupt")
        self.refuses(["fuzz/nsys-huge-value"], "corrupt")
        self.refuses([self.file(whole[:100] + b"\xff" * (len(whole) - 100))], "corrupt")

    def test_only_real_tables_are_read(self):
        self.refuses([self.database("CREATE TABLE people (name);")], "not from `nsys export")
        path = self.export("""DROP TABLE OSRT_API; CREATE VIEW OSRT_API AS
            WITH RECURSIVE n(start) AS (SELECT 1 UNION ALL SELECT start + 1 FROM n) SELECT start FROM n;""")
        self.assertEqual([table["scope"] for table in self.report(path, "--scope", "all")["tables"]], ["host", "device", "async"])
