"""Files, pipes and terminals."""
import fcntl
import os
import pty
import resource
import struct
import subprocess
import termios

from harness import CNN, DATA, OPSTAT, RANK, Case


class Files(Case):
    def test_the_extension_picks_the_format(self):
        for name, start in (("r.csv", "scope,"), ("r.json", '{"schema"'), ("r.html", "<!DOCTYPE"), ("r.folded", "Prof"), ("r", CNN)):
            self.assertEqual(self.opstat(CNN, "-o", self.tmp / name).stdout, "")
            self.assertTrue((self.tmp / name).read_text().startswith(start), name)

    def test_an_input_is_never_overwritten(self):
        trace = self.file((DATA / RANK).read_bytes(), "d/trace.json")
        (self.tmp / "alias").symlink_to(trace)
        for args in ([trace, "-o", self.tmp / "alias"], [trace.parent, "-o", trace],
                     [RANK, "--config", self.file("", "c"), "-o", self.tmp / "c"]):
            self.refuses(args, "one of the inputs")
        self.assertEqual(trace.read_bytes(), (DATA / RANK).read_bytes())

    def test_a_failure_leaves_the_file_as_it_was(self):
        old = self.file("old", "out/report.json")
        self.refuses(["nothing", "-o", old], "nothing")
        self.refuses([CNN, "-o", old], "cannot write", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
        self.assertEqual([(path, path.read_text()) for path in old.parent.iterdir()], [(old, "old")])

    def test_a_full_disk_and_a_failed_read_are_errors(self):
        with open("/dev/full", "wb") as full:
            done = subprocess.run([OPSTAT, DATA / CNN], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual((done.returncode, b"No space" in done.stderr), (2, True))
        with open(self.file("[]"), "ab") as write_only:
            done = subprocess.run([OPSTAT, "-"], stdin=write_only, capture_output=True)
        self.assertEqual((done.returncode, b"cannot read" in done.stderr), (2, True))

    def test_a_closed_pipe_is_no_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([OPSTAT, DATA / CNN], stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual((done.returncode, done.stderr), (0, b""))


class Terminal(Case):
    def start(self, *args, **variables):
        self.screen, terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        process = subprocess.Popen([OPSTAT, *args], cwd=DATA, stdin=subprocess.PIPE, stdout=terminal, stderr=terminal,
                                   env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables})
        os.close(terminal)
        return process

    def finish(self, process, data=b""):
        process.stdin.write(data)
        process.stdin.close()
        output = b""
        try:
            while piece := os.read(self.screen, 4096):
                output += piece
        except OSError:  # That is how a terminal says that its last writer is gone.
            pass
        self.assertEqual(process.wait(), 0)
        return output.decode()

    def test_names_are_fitted_and_colour_can_be_turned_off(self):
        self.assertIn("\x1b[1m", self.finish(self.start(RANK)))
        plain = self.finish(self.start(RANK, NO_COLOR="1"))
        self.assertEqual(("\x1b" in plain, "\u2026" in plain, max(map(len, plain.splitlines()))), (False, True, 80))
        self.assertNotIn("\u2026", self.opstat(RANK).stdout)
        self.assertIn("\x1b[31m", self.opstat("diff", "onnx-mlir/before.log", "onnx-mlir/after.log", "--color=always").stdout)

    def test_no_line_of_a_table_wraps(self):
        for args in ((CNN, "-n2", "-f", "^aten::(mul|add)"), ("diff", CNN, RANK, "-qn2", "-u", "ms")):
            self.assertLessEqual(max(map(len, self.finish(self.start(*args, NO_COLOR="1")).splitlines())), 80)

    def test_slow_reading_shows_progress_and_wipes_it(self):
        process = self.start("-")
        self.assertIn(b"reading", os.read(self.screen, 4096))
        self.assertRegex(self.finish(process, (DATA / RANK).read_bytes()), "\r\x1b\\[K\x1b\\[1m-: pytorch")
