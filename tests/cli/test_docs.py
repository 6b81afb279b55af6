"""Runs the commands in the ```console blocks of the README and docs/, and compares what they show."""
import os
import re
import subprocess
from pathlib import Path

from harness import DATA, OPSTAT, ROOT, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Docs(Case):
    def test_the_commands_print_what_is_shown(self):
        for name in ("testdata", "examples"):
            (self.tmp / name).symlink_to(ROOT / name)
        variables = {**os.environ, "PATH": f"{Path(OPSTAT).parent}:{os.environ['PATH']}", "HOME": str(self.tmp)}
        commands = [entry for page in PAGES for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.S)
                    for entry in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)]
        self.assertGreater(len(commands), 15)
        for command, shown in commands:
            with self.subTest(command):
                done = subprocess.run(["bash", "-c", command], cwd=self.tmp, env=variables, capture_output=True, text=True)
                fails = command.startswith("opstat") and ("The gate failed" in shown or "BROKEN" in shown)
                self.assertEqual(done.returncode, fails, done.stderr)
                if shown:
                    self.assertEqual(done.stdout, shown)
        parts = sorted((self.tmp / "parts").iterdir())  # The recipe for GNU parallel made these.
        self.assertEqual(self.report(*parts, "--by", "op,rank")["tables"],
                         self.report(DATA / "pytorch/ranks", "--by", "op,rank")["tables"])

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], page.name)

    def test_every_key_column_and_format_is_described(self):
        docs = "".join(page.read_text() for page in PAGES)
        for topic in ("keys", "columns"):
            for line in self.opstat("help", topic).stdout.splitlines():
                self.assertTrue(f"`{line.split()[0]}`" in docs, line)
        for args in (["--input-format=?"], ["--strict=?"]):
            listed = re.split(r" are | one of ", self.opstat("x", *args, status=2).stderr.strip())[1]
            for word in re.split(r", | and ", listed):
                self.assertTrue(f"`{word}`" in docs, word)
