"""The wheel, installed in a fresh environment outside the checkout: $OPSTAT_WHEEL, or one of the binary under test."""
import ast
import json
import os
import platform
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import CNN, DATA, INSTRUMENTED, OPSTAT, RANK, ROOT, Case

BEFORE, AFTER = "onnx-mlir/before.log", "onnx-mlir/after.log"


def output_of(*command):
    return subprocess.run(command, cwd=DATA, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


@unittest.skipIf(INSTRUMENTED, "packs a plain build")
class Wheel(Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.home = Path(folder.name)
        licence = cls.home / "libzstd"
        licence.write_text("Stands for the licence of a library.\n")
        wheel = os.environ.get("OPSTAT_WHEEL") or output_of(ROOT / "tools/wheel", OPSTAT, "1.0", platform.machine(), cls.home, licence)
        output_of(sys.executable, "-m", "venv", cls.home)
        output_of(cls.home / "bin/pip", "install", "--no-index", "--disable-pip-version-check", wheel)

    def python(self, code):
        """The value that the code leaves in `result`."""
        return ast.literal_eval(output_of(self.home / "bin/python", "-I", "-c",
                                          f"import opstat, pathlib, warnings\n{code}\nprint(repr(result))"))

    def test_it_gives_the_command_the_types_and_the_licence(self):
        self.assertEqual(output_of(self.home / "bin/opstat", CNN), self.opstat(CNN).stdout.strip())
        for name in "opstat/py.typed", "opstat-*/licenses/LICENSE", "opstat-*/licenses/libzstd":
            self.assertEqual(len(list(self.home.glob(f"lib/*/*/{name}"))), 1, name)

    def test_rows_are_those_of_the_json_with_their_scope(self):
        rows = self.python(f"result = opstat.report(pathlib.Path({RANK!r}), by=['op', 'shape'], columns=['+p95', 'gpu'], "
                           "exclude=['^-', 'copy'], from_='1us', min_percent=0.5, reverse=True, top=None, quiet=False)")
        report = self.report(RANK, "--by=op,shape", "-c+p95,gpu", "-x^-", "-xcopy", "--from=1us", "-m0.5", "--reverse")
        self.assertEqual(rows, [{"scope": table["scope"], **row} for table in report["tables"] for row in table["rows"]])
        self.assertEqual({row["scope"] for row in rows}, {"host", "device"})

    def test_every_command_has_a_function(self):
        config = str(self.file("budgets: [{op: mm, column: total, max: 1s}]"))
        for command, inputs in (("tree", [RANK]), ("calls", [RANK]), ("diff", [BEFORE, AFTER]), ("trend", ["repeats/base"])):
            rows = self.python(f"result = opstat.{command}(*{inputs}, quiet=True)")
            self.assertEqual(rows[0], {"scope": "host", **self.report(command, *inputs)["tables"][0]["rows"][0]})
        for command, path in (("why", RANK), ("gpu", RANK), ("memory", "pytorch/leak.json.gz"), ("ranks", "pytorch/ranks"),
                              ("info", RANK), ("check", RANK)):
            self.assertEqual(self.python(f"result = opstat.{command}({path!r}, config={config!r})"),
                             self.report(command, path, "--config", config))
        self.python(f"result = opstat.export({RANK!r}, output={str(self.tmp / 'spans.csv')!r})")
        self.assertEqual((self.tmp / "spans.csv").read_text(), self.opstat("export", RANK, "--format", "csv").stdout)
        self.assertEqual(self.python(f"result = opstat.make_report('-r', {BEFORE!r})"), self.opstat("make-report", "-r", BEFORE).stdout)
        saved = self.file(json.dumps(self.python(f"result = opstat.run('report', {RANK!r})")))
        self.assertEqual(self.report(saved).column("self_ns"), self.report(RANK).column("self_ns"))

    def test_errors_become_exceptions(self):
        catching = "try: {}\nexcept opstat.Error as e: result = type(e).__name__, str(e), (getattr(e, 'document', 0) or {{}}).get('schema')"
        self.assertEqual(self.python(catching.format(f"opstat.report({RANK!r}, by='shapes')")),
                         ("Error", "--by: unknown key 'shapes'; did you mean 'shape'?", None))
        self.assertIn("--top: cannot open", self.python(catching.format("opstat.report('--top')"))[1])
        kind, text, schema = self.python(catching.format(f"opstat.diff({BEFORE!r}, {AFTER!r}, gate=True)"))
        self.assertEqual((kind, "onnx.Gemm" in text, schema), ("GateFailed", True, "opstat-diff/1"))

    def test_warnings_become_pythons_and_point_at_the_caller(self):
        for call in ("report('chrome/push_pop.json')", f"export('chrome/push_pop.json', output={str(self.tmp / 'x.csv')!r})"):
            caught = self.python(f"with warnings.catch_warnings(record=True) as caught: opstat.{call}\n"
                                 "result = [(w.category.__name__, w.filename, 'opstat: warning: ' + str(w.message)) for w in caught]")
            self.assertEqual(caught,
                             [("OpstatWarning", "<string>", line) for line in self.opstat("chrome/push_pop.json").stderr.splitlines()])
            self.assertTrue(caught)
