"""export as CSV and SQLite"""
import csv
import gzip
import io
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

from harness import CNN, DATA, RANK, Case, span

RANKS = "pytorch/ranks"


class SpanTable(Case):
    def rows(self, *args):
        return list(csv.DictReader(io.StringIO(self.opstat("export", *args, "--format", "csv").stdout, newline="")))

    def test_by_hand(self):
        first = self.file([span("a", 10, 10), span('=b,"c"', 12, 3), span("d", 13, 1), span("e", 16, 2)], "1.json")
        second = self.file([span("f", 500, 1)], "2.json")
        self.assertEqual(self.opstat("export", first, second, "--format", "csv", "--by", "op,run", "-x", "^e").stdout.splitlines(), [
            "id,parent_id,launch_id,scope,start_ns,total_ns,self_ns,op,run",
            '1,,,"host",0,10000,5000,"a",',
            '2,1,,"host",2000,3000,2000,"\'=b,""c""",',
            '3,2,,"host",3000,1000,1000,"d",',
            '5,,,"host",0,1000,1000,"f",'])

    def test_the_rows_add_up_to_the_report(self):
        for path, columns in ((RANKS, ["gpu", "flops", "bytes", "exposed"]), (CNN, ["flops"])):
            rows = self.rows(path, "-c", ",".join(columns))
            self.assertEqual(list(rows[0])[7:13], ["file", "rank", "run", "thread", "op", "shape"])
            for table in self.report(path, "--scope", "all", "-c", "+" + ",".join(columns))["tables"]:
                for field in ["total_ns", "self_ns", *list(rows[0])[13:]]:
                    sums = Counter()
                    for row in rows:
                        sums[row["op"]] += int(row[field] or 0) * (row["scope"] == table["scope"])
                    self.assertEqual(+sums, +Counter({row["op"]: row.get(field) or 0 for row in table["rows"]}), (path, field))

    def test_ids_lead_to_parents_and_launches_in_the_same_file(self):
        rows = self.rows(RANKS, "--by", "file,op,parent")
        by_id = {row["id"]: row for row in rows}
        self.assertEqual(len(by_id), len(rows))
        self.assertEqual(Counter(row["scope"] for row in rows if row["launch_id"]), {"device": 20})
        for row in rows:
            if row["scope"] == "host":
                self.assertEqual(by_id[row["parent_id"]]["op"] if row["parent_id"] else "", row["parent"])
            if row["launch_id"]:
                launch = by_id[row["launch_id"]]
                self.assertEqual((launch["file"], launch["op"][:4]), (row["file"], "cuda"))

    def test_a_database_and_a_compressed_file_have_the_same_rows(self):
        args = ["export", RANKS, "-c", "gpu", "--by", "rank,op,arg.a\"b", "-q", "-o"]
        for name in ("spans.sqlite", "spans.sqlite", "spans.csv.gz"):
            self.opstat(*args, self.tmp / name)
        header, *lines = csv.reader(io.StringIO(gzip.decompress((self.tmp / "spans.csv.gz").read_bytes()).decode()))
        with closing(sqlite3.connect(self.tmp / "spans.sqlite")) as database:
            found = database.execute("SELECT * FROM spans")
            self.assertEqual([column[0] for column in found.description], header)
            self.assertEqual([["" if cell is None else str(cell) for cell in row] for row in found], lines)
            self.assertEqual(database.execute("SELECT DISTINCT typeof(rank) FROM spans").fetchall(), [("integer",)])

    def test_a_directory_gives_no_span_twice(self):
        shutil.copy(DATA / RANK, self.tmp / "trace.json")
        self.opstat("export", RANK, "-o", self.tmp / "an-export.json")
        self.assertEqual(self.rows(self.tmp), self.rows(self.tmp / "trace.json"))

    def test_a_failure_leaves_no_file(self):
        for name in ("spans.sqlite", "spans.csv"):
            self.refuses(["export", RANK, "stan/chain-1.csv", "-o", self.tmp / name], "no timeline")
        self.refuses(["export", RANK, "-o", self.tmp / "spans.sqlite.gz"], "must be a plain file")
        self.assertEqual(list(self.tmp.iterdir()), [])
        self.refuses(["export", RANK, "--format", "csv", "-c", "p99"], "a single span has no p99")
        self.refuses(["export", RANK, "--by", "op"], "add --format csv")

    def test_defaults_for_reports_do_not_apply(self):
        config = self.file("defaults: {format: csv, by: shape, columns: p99}\n")
        self.assertEqual(self.opstat("export", RANK, "--config", config).stdout, self.opstat("export", RANK).stdout)
        self.assertEqual(self.rows(RANK, "--config", config), self.rows(RANK))
