"""opstat's commands as functions. Each runs the program in this package and reads the JSON that it prints.

    pandas.DataFrame(opstat.report("trace.json.gz", by=["op", "shape"], warmup=1))

An option is a keyword with _ for -, as in min_percent=1 or from_="2s". True gives a flag, and False or None leaves an
option out. A list gives several keys or columns, or repeats an option such as focus.
"""
import json
import os
import subprocess
import warnings
from pathlib import Path
from typing import Any, Iterator, Optional, Sequence, Union

__all__ = ["Error", "GateFailed", "OpstatWarning", "calls", "check", "diff", "export", "gpu", "info", "make_report",
           "memory", "ranks", "report", "run", "tree", "trend", "why"]

Input = Union[str, "os.PathLike[str]"]
Keys = Union[str, Sequence[str], None]
Row = dict[str, Any]
Document = dict[str, Any]

_PROGRAM = Path(__file__).with_name("opstat")
_TAKE_COMMAS = {"by", "columns", "strict"}
_GATE_FAILED = 1


class Error(Exception):
    """opstat refused an input or an option. The text is its message."""


class GateFailed(Error):
    """A gate, a budget or strict=True failed. `document` is the whole result, or None for an export."""

    def __init__(self, message: str, document: Optional[Document] = None) -> None:
        super().__init__(message)
        self.document = document


class OpstatWarning(UserWarning):
    """Something was left out or mended."""


def _words(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        values = value if isinstance(value, (list, tuple)) else [value]
        if value is True:
            yield flag
        elif value is None or value is False:
            continue
        elif name in _TAKE_COMMAS:
            yield f"{flag}={','.join(values)}"
        else:
            yield from (f"{flag}={each}" for each in values)


def _call(words: Sequence[Input], callers: int = 1, can_gate: bool = True) -> str:
    """`callers` counts those in this module, so that a warning points at the user's line."""
    done = subprocess.run([_PROGRAM, *words], capture_output=True, encoding="utf-8", errors="replace")
    lines = [line.removeprefix("opstat: ").removeprefix("warning: ") for line in done.stderr.splitlines()]
    if done.returncode == _GATE_FAILED and can_gate:
        raise GateFailed("\n".join(lines), json.loads(done.stdout) if done.stdout else None)
    if done.returncode != 0:
        raise Error("\n".join(lines) or done.stdout or f"opstat ended with the status {done.returncode}")
    for line in lines:
        warnings.warn(line, OpstatWarning, stacklevel=callers + 2)
    return done.stdout


def _document(command: str, inputs: Sequence[Input], options: dict[str, Any]) -> Document:
    document: Document = json.loads(_call([command, *_words(options), "--format=json", "--output=-", "--", *inputs], callers=2))
    return document


def _rows(document: Document) -> list[Row]:
    return [{"scope": table["scope"], **row} for table in document["tables"] for row in table["rows"]]


def run(command: str, *inputs: Input, **options: Any) -> Document:
    """The whole JSON result of any command. json.dump() of a report's makes a saved report."""
    return _document(command, inputs, options)


def report(*inputs: Input, by: Keys = None, **options: Any) -> list[Row]:
    """Where did the time go? A row for each value of the keys, which are the op unless given."""
    return _rows(_document("report", inputs, {"by": by, **options}))


def tree(*inputs: Input, **options: Any) -> list[Row]:
    """A row for each call stack."""
    return _rows(_document("tree", inputs, options))


def calls(*inputs: Input, by: Keys = None, **options: Any) -> list[Row]:
    """The slowest single calls; top=0 gives all."""
    return _rows(_document("calls", inputs, {"by": by, **options}))


def diff(base: Input, new: Input, by: Keys = None, **options: Any) -> list[Row]:
    """What changed, beyond noise? Each row has a verdict."""
    return _rows(_document("diff", [base, new], {"by": by, **options}))


def trend(*points: Input, by: Keys = None, **options: Any) -> list[Row]:
    """When did each row get slower?"""
    return _rows(_document("trend", points, {"by": by, **options}))


def why(*inputs: Input, **options: Any) -> Document:
    """What should I fix first? The findings are the result's ["tables"][0]["rows"]."""
    return _document("why", inputs, options)


def gpu(*inputs: Input, **options: Any) -> Document:
    """Was the GPU busy, and if not, why?"""
    return _document("gpu", inputs, options)


def memory(*inputs: Input, **options: Any) -> Document:
    """Who holds the peak of memory?"""
    return _document("memory", inputs, options)


def ranks(*inputs: Input, **options: Any) -> Document:
    """Which rank holds the others up?"""
    return _document("ranks", inputs, options)


def check(*inputs: Input, config: Input, **options: Any) -> Document:
    """Raises GateFailed unless the configuration's budgets are kept."""
    return _document("check", inputs, {"config": config, **options})


def info(*inputs: Input, **options: Any) -> Document:
    """What does each file hold?"""
    return _document("info", inputs, options)


def export(*inputs: Input, output: Input, **options: Any) -> None:
    """Writes the selected spans: to FILE.json for a viewer, or as a table to FILE.csv or FILE.sqlite."""
    _call(["export", *_words({"output": output, **options}), "--", *inputs])


def make_report(*words: Input) -> str:
    """What onnx-mlir's make-report.py prints for the same command line."""
    return _call(["make-report", *words], can_gate=False)
