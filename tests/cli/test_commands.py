"""What all commands share: their formats, and the defaults of a configuration."""
import csv
import json

from harness import CNN, DATA, RANK, Case

BUDGETS = "budgets: [{op: '::mm', column: avg, max: 49us}, {op: nothing, column: count, max: 1}]"


class Formats(Case):
    def test_check_writes_json_by_the_extension(self):
        done = self.opstat("check", RANK, "--config", self.file(BUDGETS), "-o", self.tmp / "x.json", status=1)
        self.assertEqual(done.stderr, "0 of 2 budgets held.\n")
        result = json.loads((self.tmp / "x.json").read_text())
        self.assertEqual((result["schema"], result["gate"]), ("opstat-check/1", {"passed": False}))
        self.assertEqual(result["tables"][0]["rows"], [{
            "budget": "avg of '::mm'", "scope": "host", "op": "aten::mm", "verdict": "over",
            "value_ns": 50000, "max_ns": 49000}])

    def test_check_as_csv_has_a_line_for_a_budget_that_matches_nothing(self):
        done = self.opstat("check", RANK, "--config", self.file(BUDGETS), "--format=csv", status=1)
        self.assertEqual(done.stdout.splitlines(), [
            "budget,scope,op,verdict,value_ns,max_ns,value,max", "avg of '::mm',host,aten::mm,over,50000,49000,,",
            "count of 'nothing',,,unmatched,,,,1"])

    def test_info_writes_csv_json_and_markdown(self):
        self.opstat("info", RANK, "-o", self.tmp / "x.csv")
        self.assertEqual((self.tmp / "x.csv").read_text().splitlines()[:2], ["file,fact,value", f"{RANK},format,pytorch"])
        result = self.report("info", RANK)
        self.assertEqual(result["inputs"][0]["runs"], 2)
        self.assertEqual(result["tables"][0]["scopes"][1]["spans"], 11)
        self.assertIn("| format | pytorch |", self.opstat("info", RANK, "--format=markdown").stdout)

    def test_a_mistyped_command_is_not_only_a_missing_file(self):
        self.refuses(["zzz", "a", "b"], "zzz: cannot open", "nor is it a command")
        for args in (["dif.json"], ["gpu", "ranks"]):
            self.assertNotIn("command", self.opstat(*args, status=2).stderr)

    def test_only_a_report_has_stacks(self):
        self.refuses(["diff", RANK, RANK, "-o", self.tmp / "x.folded"], "diff cannot be written as folded")


class Defaults(Case):
    def config(self, defaults):
        return "--config", self.file(f"defaults: {{{defaults}}}", "c.yaml")

    def test_sorting_by_the_key_base(self):
        names = list(self.report(CNN, *self.config("by: base, sort: base")).column("count"))
        self.assertEqual(names, sorted(names))

    def test_a_default_that_is_overridden_is_still_valid(self):
        config = self.config("by: arg.correlation, sort: arg.correlation")
        counts = list(self.report(CNN, *config, "-b", "op", "-s", "count").column("count").values())
        self.assertEqual(counts, sorted(counts, reverse=True))
        self.assertEqual(self.report(CNN, *config, "-b", "op")["tables"], self.report(CNN)["tables"])

    def test_a_key_to_sort_by_must_be_grouped_by(self):
        self.refuses([CNN, *self.config("sort: shape")], "add it to --by")

    def test_null_is_no_value(self):
        self.assertEqual(self.report(CNN, *self.config("focus: ~, top: null")), self.report(CNN))
        self.assertEqual(self.report(CNN, *self.config("focus: '~'"))["tables"], [])

    def test_a_default_format_is_for_the_commands_that_it_suits(self):
        self.assertIn("Verdict", self.opstat("diff", RANK, RANK, *self.config("format: folded")).stdout)
        self.assertIn("  format  ", self.opstat("info", RANK, *self.config("format: csv")).stdout)


class Figures(Case):
    def test_pytorch_is_equal_to_key_averages(self):
        with open(DATA / "expected/key_averages.csv") as file:
            expected = list(csv.DictReader(file))
        report = self.report(CNN)
        for field in "count", "total_ns", "self_ns":
            self.assertEqual(report.column(field), {row["op"]: int(row[field]) for row in expected})

    def test_an_unrelated_json_file_in_a_directory_is_skipped(self):
        self.file({"by": ["me"], "inputs": []}, "d/notes.json")
        self.file((DATA / RANK).read_bytes(), "d/trace.json")
        self.assertEqual(self.report(self.tmp / "d").warnings, {"skipped_file": 1})

    def test_renaming_a_kernel_keeps_its_kind(self):
        config = self.file("rename: [{match: '^nccl', to: sync}]")
        self.assertIn(("sync", "communication"), self.report(RANK, "--config", config, "-b", "op,kind").column("count", "device"))
