"""A release tarball and a fresh clone each build, install and work outside the checkout."""
import subprocess
import unittest

from harness import DATA, ROOT, INSTRUMENTED, Case

BASH = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _opstat; echo "${COMPREPLY[*]}"'
# The real _arguments needs a line editor; this one shows what it would be given.
ZSH = '_arguments() { print -l -- "$@" }; complete() { source $1 }; words=(opstat diff -); CURRENT=3; complete $1'


@unittest.skipIf(INSTRUMENTED or not (ROOT / ".git").exists(), "needs a git checkout, and makes builds of its own")
class Install(Case):
    def call(self, *command):
        done = subprocess.run(command, cwd=self.tmp, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def install(self, source):
        prefix = self.tmp / "prefix"
        self.call("meson", "setup", "made", source, "--prefix", prefix, "-Dtests=disabled")
        self.call("meson", "install", "-C", "made")
        self.assertIn("4.652", self.call(prefix / "bin/opstat", DATA / "pytorch/cnn_train.json.gz", "-f", "conv"))
        return prefix / "share"

    def test_from_a_clone(self):
        self.call("git", "clone", "-q", ROOT.as_uri(), "clone")
        share = self.install("clone")
        manual = (share / "man/man1/opstat.1").read_text().replace("\\-", "-")
        for word in self.opstat("diff", "--help").stdout.split():
            if word.startswith("--"):
                self.assertIn(word, manual)
        script = share / "bash-completion/completions/opstat"
        for words, expected in ((["di"], "diff"), (["--by", "op,sh"], "op,shape"), (["diff", "--gate-"], "--gate-min-percent"),
                                (["--strict", "=", "tr"], "truncated"), (["make-report", "-s", "p"], "perf par")):
            self.assertEqual(self.call("bash", "-c", BASH, "-", script, "opstat", *words).strip(), expected)
        self.assertIn("*--metric=[what to compare (self)",
                      self.call("zsh", "-c", ZSH, "-", share / "zsh/site-functions/_opstat"))

    def test_from_a_tarball(self):
        self.call("git", "clone", "-q", ROOT.as_uri(), "clone")
        self.call("meson", "setup", "release", "clone")
        self.call("meson", "dist", "-C", "release", "--no-tests", "--formats", "gztar")
        [tarball] = (self.tmp / "release/meson-dist").glob("*.tar.gz")
        self.call("tar", "xf", tarball)
        self.assertTrue((self.install(tarball.name.removesuffix(".tar.gz")) / "doc/opstat/LICENSE").exists())
