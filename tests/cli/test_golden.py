"""Whole outputs, against testdata/expected/. UPDATE=1 rewrites ours; read the change before committing it."""
import os
import shlex

from harness import CNN, DATA, Case

OURS = {
    "report.txt": f"{CNN} -n 8",
    "nested.txt": f"{CNN} --by op,shape --sort avg -f conv -n 2 -c +p90",
    "gpu.txt": "pytorch/ranks --by op,launcher --scope device",
    "threads.txt": "atrace/infer.txt --by thread,op --scope all",
    "warm-up.txt": "onnxruntime/encoder.json.gz -n 3",
    "per-run.txt": "onnx-mlir/resnet.log --per-run median -u us",
    "cgt.txt": "cgt/stats.txt",
    "stan.txt": "stan/chain-1.csv stan/threads.csv",
    "odd-names.txt": "chrome/odd_names.json",
    "odd-names.csv": "chrome/odd_names.json --format csv",
    "odd-names.md": "chrome/odd_names.json --format markdown",
    "signature.csv": "onnx-mlir/resnet.log --by op,signature --format csv -u ms -f Relu",
    "orphans.json": "chrome/push_pop.json --format json -n 2",
    "gpu.folded": "pytorch/ranks/rank-0.json --format folded",
    "diff.txt": "diff onnx-mlir/before.log onnx-mlir/after.log",
    "diff.md": "diff pytorch/ranks/rank-0.json pytorch/ranks/rank-1.json --scope device -b base --format markdown",
    "diff.csv": "diff onnx-mlir/before.log onnx-mlir/after.log --format csv",
    "diff.json": "diff onnx-mlir/before.log onnx-mlir/after.log --format json -n 1",
    "check.txt": "check onnx-mlir/before.log --config ../examples/budgets.yaml",
    "info.txt": f"info {CNN} pytorch/ranks/rank-1.json onnx-mlir/nnpa.log.gz onnx-mlir/quoted.log",
    "help.txt": "--help",
}

# These are what make-report.py itself printed.
UPSTREAM = {
    "constants": "-r run2.log -s sig -f Const -l 2",
    "perf-level1": "-r resnet.log -s perf -l 1",
    "perf-level2": "-r resnet.log -l 2 -f Conv -ums",
    "perf-sort-num": "-r nnpa.log --sort num --supported",
    "long-options": "--runtime=resnet.log --warmup 4 --unit=us --level 1 --min=1 --rep all",
    "loop": "-r loop.log -u us -l 1",
    "missing-time-verbose": "-c gone-compile.log -r resnet.log -v -l 2",
    "par-level3-compile-only": "-c resnet-compile.log -s par -l 3",
    "sig-level1": "-r nnpa.log -s sig -l 1",
    "simd-both-leftovers": "-c nnpa-compile.log -r nnpa.log -l 3 -m 1",
    "info-not-json": "-r quoted.log",
    "ties-crlf-after-only": "-r ties.log -l 3 -u us",
    "plot-nothing": "-c nnpa-compile.log -p chart --sort time",
}


class Golden(Case):
    def test_our_outputs(self):
        for name, command in OURS.items():
            with self.subTest(name):
                output, path = self.opstat(*shlex.split(command)).stdout, DATA / "expected" / name
                if os.environ.get("UPDATE"):
                    path.write_bytes(output.encode())
                self.assertEqual(output, path.read_bytes().decode())

    def test_make_report_prints_what_the_script_does(self):
        for log in (DATA / "onnx-mlir").iterdir():
            (self.tmp / log.name.replace("constants", "run2").removesuffix(".gz")).symlink_to(log)
        for name, flags in UPSTREAM.items():
            with self.subTest(name):
                output = self.opstat("make-report", *shlex.split(flags), cwd=self.tmp).stdout
                self.assertEqual(output, (DATA / f"expected/make-report/{name}.out").read_text())
