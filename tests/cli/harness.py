"""What the command-line tests share. They run the binary that $OPSTAT names, in testdata/."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "testdata"
OPSTAT = str(Path(os.environ.get("OPSTAT", ROOT / "build/opstat")).resolve())
INSTRUMENTED = bool(os.environ.get("OPSTAT_INSTRUMENTED"))  # under a sanitizer or an emulator

os.environ.pop("COLUMNS", None)

CNN = "pytorch/cnn_train.json.gz"
RANK = "pytorch/ranks/rank-0.json"


def span(name, ts, dur, **fields):
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": ts, "dur": dur, **fields}


def process(pid, name):
    return {"ph": "M", "name": "process_name", "pid": pid, "args": {"name": name}}


def thread(pid, tid, name):
    return {"ph": "M", "name": "thread_name", "pid": pid, "tid": tid, "args": {"name": name}}


def perf(op, phase, delta, elapsed, node="n"):
    """A PERF line of onnx-mlir; the times are in microseconds."""
    return f"==PERF-REPORT==, onnx.{op}, {node}, {phase}, {delta / 1e6:.6f}, {elapsed / 1e6:.6f}\n"


class Report(dict):
    def table(self, scope="host"):
        return next(table for table in self["tables"] if table["scope"] == scope)

    def column(self, field, scope="host"):
        """The field of each row, by its key, or by the tuple of its keys."""
        keys = self["by"]
        return {row[keys[0]] if len(keys) == 1 else tuple(row[key] for key in keys): row[field]
                for row in self.table(scope)["rows"]}

    @property
    def warnings(self):
        return {warning["kind"]: warning["count"] for warning in self["warnings"]}


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.tmp = Path(folder.name)

    def file(self, content, name="input"):
        """Writes bytes, text, or anything else as JSON."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path = self.tmp / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def opstat(self, *args, status=0, stdin=b"", prefix=(), **options):
        """A `status` of None allows a gate to pass or to fail, and a tuple any of its own."""
        allowed = (0, 1) if status is None else status if isinstance(status, tuple) else (status,)
        done = subprocess.run([*prefix, OPSTAT, *map(str, args)], input=stdin, capture_output=True,
                              **{"cwd": DATA, **options})
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertIn(done.returncode, allowed, done.stderr)
        return done

    def report(self, *args, **options):
        return Report(json.loads(self.opstat(*args, "--format", "json", **options).stdout))

    def assert_has(self, row, **fields):
        self.assertEqual({field: row.get(field) for field in fields}, fields)

    def refuses(self, args, *pieces, **options):
        done = self.opstat(*args, status=2, **options)
        self.assertEqual(done.stdout, "")
        for piece in pieces:
            self.assertIn(piece, done.stderr)
