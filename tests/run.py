"""Runs the unit tests and the command-line tests of one build: run.py BUILD_FOLDER"""
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent


def run_unit_tests(build):
    done = subprocess.run([build / "tests/unit"], cwd=TESTS.parent / "testdata", stdout=subprocess.PIPE, text=True)
    print(done.stdout, flush=True)
    counts = re.search(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", done.stdout)
    total, failed = (int(counts[1]), int(counts[2]) + int(counts[3])) if counts else (1, 1)
    return total - failed, max(failed, int(done.returncode != 0))


def run_command_line_tests(build):
    os.environ["OPSTAT"] = str(build / "opstat")
    result = unittest.TextTestRunner(sys.stdout).run(unittest.defaultTestLoader.discover(str(TESTS / "cli")))
    failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    return max(result.testsRun - len(failed) - len(result.skipped), 0), len(failed)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    passed, failed = map(sum, zip(run_unit_tests(folder), run_command_line_tests(folder)))
    print(f"{passed} passed, {failed} failed")
    sys.exit(failed > 0)
