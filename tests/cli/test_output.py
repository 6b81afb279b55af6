"""Files, pipes and terminals."""
import fcntl
import gzip
import os
import pty
import resource
import signal
import struct
import subprocess
import termios
import time

from harness import CNN, DATA, OPSTAT, RANK, Case, span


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

    def test_a_further_extension_compresses(self):
        plain = self.opstat(CNN, "--format", "csv").stdout
        self.opstat(CNN, "-o", self.tmp / "r.csv.gz")
        self.opstat(CNN, "-o", self.tmp / "r.csv.zst")
        self.assertEqual(gzip.decompress((self.tmp / "r.csv.gz").read_bytes()).decode(), plain)
        self.assertEqual(subprocess.check_output(["zstd", "-dc", self.tmp / "r.csv.zst"], text=True), plain)

    def test_a_result_of_megabytes_is_whole(self):
        trace = self.file([span(f"{i:0200}", 2 * i, 1) for i in range(45000)])
        for name in ("r.json", "r.json.gz", "r.json.zst"):
            self.opstat(trace, "-o", self.tmp / name)
            self.assertEqual(self.report(self.tmp / name, "-n", "1")["tables"], self.report(trace, "-n", "1")["tables"])
        self.assertEqual(len(self.opstat(trace, "--format", "csv").stdout.splitlines()), 45001)

    def test_an_open_descriptor_is_written_through(self):
        report = self.opstat(RANK).stdout
        (self.tmp / "link").symlink_to("/dev/stdout")
        for target in ("/dev/stdout", "/dev/fd/3", "/proc/self/fd/3", self.tmp / "link", self.tmp / "log"):
            log = self.file("before\n", "log")
            subprocess.run(["sh", "-c", '{ "$0" "$1" -o "$2" 3>&1; echo after; } >> "$3"', OPSTAT, RANK, target, log], cwd=DATA)
            self.assertEqual(log.read_text(), f"before\n{report}after\n", target)

    def test_a_named_pipe_stays_one(self):
        os.mkfifo(self.tmp / "pipe")
        with subprocess.Popen(["cat", self.tmp / "pipe"], stdout=subprocess.PIPE, text=True) as cat:
            self.opstat(RANK, "-o", self.tmp / "pipe")
            self.assertEqual(cat.stdout.read(), self.opstat(RANK).stdout)
        self.assertTrue((self.tmp / "pipe").is_fifo())

    def test_links_are_followed(self):
        (self.tmp / "d").mkdir()
        (self.tmp / "d/dangling").symlink_to("../made")
        self.opstat(RANK, "-o", self.tmp / "d/dangling")
        self.assertEqual(((self.tmp / "d/dangling").is_symlink(), (self.tmp / "made").read_text()[:len(RANK)]), (True, RANK))
        os.link(self.tmp / "made", self.tmp / "twin")
        self.opstat(CNN, "-o", self.tmp / "twin")
        self.assertEqual((self.tmp / "made").read_text(), self.opstat(CNN).stdout)
        (self.tmp / "loop").symlink_to("loop")
        self.refuses([RANK, "-o", self.tmp / "loop"], "symbolic links")

    def test_a_read_only_file_is_respected_and_a_mode_kept(self):
        old = self.file("old")
        old.chmod(0o444)
        self.refuses([RANK, "-o", old], "Permission denied")
        self.assertEqual(old.read_text(), "old")
        old.chmod(0o640)
        self.opstat(RANK, "-o", old)
        self.assertEqual(old.stat().st_mode & 0o777, 0o640)

    def test_a_name_of_250_bytes(self):
        self.opstat(RANK, "-o", self.tmp / ("n" * 250))
        self.assertEqual([path.name for path in self.tmp.iterdir()], ["n" * 250])

    def test_a_file_that_is_mounted_on_its_own(self):
        outer, inner = self.file("old", "outer"), self.file("", "d/inner")
        in_namespace = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" "$1" && shift && "$@"', outer, inner]
        if subprocess.run([*in_namespace, "true"], capture_output=True).returncode != 0:
            self.skipTest("this system allows no mounts")
        subprocess.run([*in_namespace, OPSTAT, RANK, "-o", inner], cwd=DATA, check=True)
        self.assertEqual((outer.read_text(), list(inner.parent.iterdir())), (self.opstat(RANK).stdout, [inner]))

    def test_a_full_disk_leaves_a_file_with_two_names_as_it_was(self):
        trace = self.file([span(f"{i:0100}", 2 * i, 1) for i in range(400)])
        disk = self.file("", "disk/empty").parent
        in_namespace = ["unshare", "-rm", "sh", "-c"]
        mount = 'mount -t tmpfs -o size=80k none "$0"'  # room for the result once, but not twice
        if subprocess.run([*in_namespace, mount, disk], capture_output=True).returncode != 0:
            self.skipTest("this system allows no mounts")
        script = mount + ' && cd "$0" && echo old > a && ln a b && { "$1" "$2" --format csv -o a; echo $?; cat b; }'
        done = subprocess.run([*in_namespace, script, disk, OPSTAT, trace], capture_output=True, text=True)
        self.assertEqual((done.stdout, "No space" in done.stderr), ("2\nold\n", True))

    def test_a_signal_leaves_no_temporary_file(self):
        def take_signals():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for number in signal.SIGINT, signal.SIGQUIT:
                signal.signal(number, signal.SIG_DFL)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT):
            # An export has its file open while it waits for input.
            with subprocess.Popen([OPSTAT, "export", "-", "-o", self.tmp / "out.json"], stdin=subprocess.PIPE,
                                  preexec_fn=take_signals) as process:
                while not any(self.tmp.iterdir()) and process.poll() is None:
                    time.sleep(0.01)
                process.send_signal(number)
                self.assertEqual((process.wait(), list(self.tmp.iterdir())), (-number, []))

    def test_a_pipe_that_does_not_block_gets_everything(self):
        trace = self.file([span(f"op{i}", i, 1) for i in range(9000)])
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        with subprocess.Popen([OPSTAT, trace, "--format", "csv"], stdout=writer) as process, open(reader, buffering=16) as lines:
            os.close(writer)
            self.assertEqual((sum(1 for _ in lines), process.wait()), (9001, 0))

    def test_a_folded_leaf_does_not_end_in_a_number(self):
        trace = self.file([span("block 2", 0, 9), span("layer 1", 1, 2), span("v 1.5", 4, 1), span("x1", 6, 1)])
        self.assertEqual(self.opstat(trace, "--format", "folded").stdout.splitlines(),
                         ["block_2 5000", "block 2;layer_1 2000", "block 2;v_1.5 1000", "block 2;x1 1000"])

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
                                   env={**os.environ, "TERM": "xterm", "NO_COLOR": "", "PAGER": "", **variables})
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

    def test_long_text_goes_through_the_pager(self):
        for args, is_paged in (([CNN], True), (["--help"], True), (["help", "keys"], True), ([CNN, "-n2"], False),
                               ([CNN, "--format", "csv"], False)):
            plain = self.finish(self.start(*args))
            self.assertEqual(self.finish(self.start(*args, PAGER="echo $LESS; cat", LESS="R")), "R\r\n" * is_paged + plain)
        self.assertTrue(self.finish(self.start(CNN, PAGER="no-such-pager")).endswith(self.finish(self.start(CNN))))

    def test_a_terminal_is_pointed_to_why(self):
        self.assertIn("`opstat why` says what to fix first.", self.finish(self.start(CNN)))
        self.assertNotIn("opstat why", self.opstat(CNN, "--width", "80").stdout)

    def test_no_line_of_a_table_wraps(self):
        for args in ((CNN, "-n2", "-f", "^aten::(mul|add)"), ("diff", CNN, RANK, "-qn2", "-u", "ms"),
                     ("diff", CNN, RANK, "-qu", "ns"), ("stan/chain-1.csv", "-u", "ns")):
            self.assertLessEqual(max(map(len, self.finish(self.start(*args, NO_COLOR="1")).splitlines())), 80)

    def test_different_kernels_stay_different(self):
        kernel = "void at::native::elementwise_kernel<128, 2, at::native::Binary<float, float, at::native::{}<{}> > >({}, int)"
        names = [kernel.format(functor, kind, size) for functor in ("Mul", "Div") for kind in ("float", "half") for size in ("int", "long")]
        names += ["Cijk_Ailk_Bljk_" * 4 + tile + "_SU32_SUM0" * 9 for tile in ("MT64", "MT128")]
        trace = self.file([span(name, 100 * i, 50 - i) for i, name in enumerate(names)])
        shown = [line.split("  ")[-1] for line in self.finish(self.start(trace, "-c", "self", NO_COLOR="1")).splitlines()[-10:]]
        self.assertEqual((len(set(shown)), max(map(len, shown)) <= 71), (10, True))
        alone = self.finish(self.start(self.file([span(names[0], 0, 1)]), "-c", "self", NO_COLOR="1"))
        self.assertIn("  elementwise_kernel<128, 2, Binary<float, float, Mul<float> > >\r", alone)
        twice = self.finish(self.start("calls", self.file([span(names[0], ts, 1) for ts in (0, 2)]), "-b", "op", NO_COLOR="1"))
        self.assertEqual(*(line.split("  ")[-1] for line in twice.splitlines()[-2:]))

    def test_slow_reading_shows_progress_and_wipes_it(self):
        process = self.start("-")
        self.assertIn(b"reading", os.read(self.screen, 4096))
        self.assertRegex(self.finish(process, (DATA / RANK).read_bytes()), "\r\x1b\\[K\x1b\\[1m-: pytorch")
