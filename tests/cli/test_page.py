"""The HTML page, as its reader meets it in a browser."""
import os
import shlex
import unittest

import browser
from browser import BACKSPACE, CONTROL, DOWN, END, ENTER, ESCAPE, HOME, LEFT, RIGHT, TAB, UP
from harness import CNN, RANK, INSTRUMENTED, Case, span
from test_ranks import job, slow

BEFORE, AFTER = "onnx-mlir/before.log", "onnx-mlir/after.log"
KERNEL = "void gemm<" + "Tile<128, 64>, " * 20 + "needle, " + "Layout<0>, " * 20 + "float>(Params)"
NAMES = "tr.row .name"


def steps(*lengths):
    return [span("step", 10**6 * i, length) for i, length in enumerate(lengths)]


def ops(count):
    """Each is shorter than the one before."""
    return [span(f"op{i}", i * count, count - i) for i in range(count)]


def on_host_and_device(events):
    both = [{**event, "cat": category, "pid": pid} for pid, category in enumerate(["cpu_op", "kernel"]) for event in events]
    return {"schemaVersion": 1, "traceEvents": both}


def setUpModule():
    if INSTRUMENTED or not (browser.IS_INSTALLED or os.environ.get("CI")):
        raise unittest.SkipTest("needs chromium and chromedriver")
    PageCase.browser = browser.Browser()
    unittest.addModuleCleanup(PageCase.browser.close)


class PageCase(Case):
    def setUp(self):
        super().setUp()
        self.each, self.click, self.press = self.browser.each, self.browser.click, self.browser.press
        self.evaluate = self.browser.evaluate

    def tearDown(self):
        self.assertEqual(self.browser.messages(), [])

    def open(self, *args, status=0):
        self.opstat(*args, "-o", self.tmp / "page.html", status=status)
        self.browser.open(self.tmp / "page.html")

    def narrow(self):
        self.browser.set_width(390)
        self.addCleanup(self.browser.devtools, "Emulation.clearDeviceMetricsOverride")

    def text(self, selector):
        return " ".join(" ".join(self.each(selector, "innerText")).split())

    def focus(self, selector):
        self.evaluate(f"document.querySelector({selector!r}).focus()")

    def focused(self, field="textContent"):
        return self.evaluate(f"document.activeElement.{field}")

    def search(self, text):
        self.focus("#search")
        self.press("a", holding=CONTROL)
        self.press(text or BACKSPACE)

    def sort_by(self, title):
        self.click(f"th:nth-child({self.each('th').index(title) + 1}) button")

    def column(self, title):
        return self.each(f"tr.row td:nth-child({self.each('th').index(title) + 1})")

    def figures(self, where=".detail"):
        return dict(zip(self.each(f"{where} dt"), self.each(f"{where} dd")))

    def frame(self, name):
        return f".frame[title^='{name}\\a']"

    def figures_of_frame(self, name):
        self.click(self.frame(name))
        return self.figures()

    def copied_by(self, button):
        self.click(button)
        self.evaluate("""new Promise((resolve) => {
            const look = () => (document.activeElement.textContent.startsWith("Copy") ? setTimeout(look, 10) : resolve());
            look();
        })""")
        self.focus("#search")
        self.press("v", holding=CONTROL)
        return self.focused("value")


class Brief(PageCase):
    def test_it_has_the_command_the_time_of_a_run_and_the_top_ops(self):
        self.open(CNN, "-b", "op,shape", "-s", "count", "-j", "2")
        self.assertEqual(self.text("#command"), f"opstat report --by op,shape --sort count {CNN}")
        self.assertIn("A run took 5.60 ms (the median of 4, from 4.88 ms to 6.05 ms).", self.text("#findings"))
        self.assertEqual(self.each("#findings li"),
                         ["20.6% aten::convolution_backward", "17.5% ProfilerStep*", "13.1% aten::mkldnn_convolution"])

    def test_it_owns_up_to_top_ops_that_may_be_hidden(self):
        self.open(CNN, "-s", "count", "-n", "2")
        self.assertIn("the most self time of the rows shown", self.text("#findings"))

    def test_a_gate_that_passed_says_what_it_did_not_look_at(self):
        self.open("diff", BEFORE, AFTER, "-x", "Gemm", "--gate")
        self.assertEqual(self.text("#outcome .good"), "The gate passed.")
        self.assertIn("Ops that match 'Gemm' are left out.", self.text("#cautions"))

    def test_a_gate_that_failed_says_why(self):
        self.open("diff", BEFORE, AFTER, "--gate", status=1)
        self.assertIn("24.3% slower: onnx.Gemm", self.text("#outcome .bad"))
        self.assertEqual(self.each("#findings li.bad"), ["+463.50 us, slower onnx.Gemm"])
        self.assertEqual(self.each("tr.bad .name"), ["onnx.Gemm"])

    def test_a_change_that_may_be_luck_is_told_with_its_bounds(self):
        for side, lengths in {"base": [300, 300, 420], "new": [360, 390, 390]}.items():
            for number, length in enumerate(lengths):
                runs = [span(name, 2000 * run + start, took) for run in range(3)
                        for name, start, took in (("step", 0, 700 + length), ("b", 0, 350), ("c", 350, 350), ("a", 700, length))]
                self.file(runs, f"{side}/{number}.json")
        self.open("diff", self.tmp / "base", self.tmp / "new", "--run-marker=step", "--gate")
        self.assertEqual(self.each("#findings li"), ["+60.00 us, unsure a"])
        for words in ("A run took 1.00 ms and now takes 1.09 ms", "Of 4 rows, 1 is unsure.", "A change counts from 5%"):
            self.assertIn(words, self.text("#brief"))
        self.assertLessEqual({"Low%", "High%"}, set(self.each("th")))

    def test_warnings_are_in_view_and_in_words(self):
        def recorded_on(gpu):
            return {"schemaVersion": 1, "deviceProperties": [{"id": 0, "name": gpu}], "traceEvents": [span("a", 0, 5, cat="cpu_op")] * 2}
        new = self.file(recorded_on("V100"), "new.json")
        new.write_text(new.read_text()[:-20])
        self.open("diff", self.file(recorded_on("A100"), "base.json"), new)
        for words in ("A file is cut short", "were not recorded alike", "'A100' in BASE, but 'V100' in NEW"):
            self.assertIn(words, self.text("#cautions"))

    def test_a_saved_report_tells_of_its_filter(self):
        self.opstat(CNN, "-f", "conv", "-o", self.tmp / "saved.json")
        self.open(self.tmp / "saved.json")
        self.assertRegex(self.text("#cautions"), "is filtered by .*conv")

    def test_the_command_can_be_copied_and_run(self):
        self.open(self.file([span("it's", 0, 1), span("b", 5, 1)], "a b.json"), "-f", "^it's|$HOME", "--strict=overlap")
        words = shlex.split(self.copied_by("#made-by .copy"))
        self.assertEqual(self.report(*words[1:]).column("count"), {"it's": 1})

    def test_an_empty_report(self):
        self.open(self.file("[]"))
        self.assertIn("There is nothing to show. the input holds no spans", self.text("#cautions"))
        self.assertEqual(self.each("#search"), [])


class Table(PageCase):
    def test_a_sort_keeps_the_focus_and_the_running_sum(self):
        self.open(CNN)
        running = dict(zip(self.each(NAMES), self.column("Cum%")))
        self.sort_by("Calls")
        self.assertEqual((self.each(NAMES)[0], self.column("Cum%")[0]), ("aten::empty", running["aten::empty"]))
        self.press(ENTER)
        self.assertEqual((self.focused(), self.each("[aria-sort=ascending]"), self.column("Calls")[0]), ("Calls", ["Calls"], "4"))
        self.assertNotEqual(self.each("td.stale"), [])
        self.sort_by("Self ms")
        self.assertEqual((self.column("Cum%"), self.each("td.stale")), (list(running.values()), []))

    def test_names_sort_by_their_numbers_and_the_order_can_be_undone(self):
        self.open(self.file([span("b", 0, 9), span("Layer10", 10, 8), span("layer9", 20, 7), span("z", 30, 1)]), "-n", "3")
        self.sort_by("Op")
        self.assertEqual(self.each("td.name"), ["b", "layer9", "Layer10", "... 1 more row, 4.0%"])
        self.click(".reset")
        self.assertEqual((self.each(NAMES), self.focused("tagName")), (["b", "Layer10", "layer9"], "TR"))

    def test_a_search_finds_shapes_however_they_are_spaced_and_counts(self):
        self.open(CNN, "--by", "op,shape")
        self.search("MKLDNN_conv")
        self.assertEqual((self.each(NAMES), self.text(".table .matches")), (["aten::mkldnn_convolution"], "1 row matches."))
        self.search("mkldnn [8, 3, 32,32]")
        self.assertEqual(self.each(NAMES), ["aten::mkldnn_convolution", "[8,3,32,32], [8,3,3,3], [8]"])
        self.assertEqual(self.each("mark"), ["mkldnn", "[8,3,32,32]"])
        self.search("32],[8,3,3,3]")
        self.assertEqual(self.text(".table .matches"), "10 rows match.")
        self.search("(")
        self.search("nothing+")
        self.assertEqual((self.each(NAMES), self.text(".table .matches")), ([], "No row matches."))

    def test_a_row_that_was_closed_opens_for_a_match(self):
        self.open(CNN, "--by", "op,shape", "-f", "mkldnn")
        self.click(".toggle")
        self.click(".toggle")
        self.search("[5,3,32,32]")
        self.assertEqual(self.each(NAMES)[1:], ["[5,3,32,32], [8,3,3,3], [8]"])
        self.search("")
        self.assertEqual(self.each(NAMES), ["aten::mkldnn_convolution"])

    def test_a_row_without_shapes_does_not_open(self):
        self.open(CNN, "--by", "op,shape", "-f", "mkldnn|Profiler")
        self.assertEqual(dict(zip(self.each(NAMES), self.each("tr.row", "ariaExpanded"))),
                         {"ProfilerStep*": None, "aten::mkldnn_convolution": "false"})

    def test_a_click_leaves_the_other_rows_and_the_charts_alone(self):
        self.open(CNN, "--by", "op,shape")
        self.evaluate("void (window.before = [...document.querySelectorAll('tr, .frame, .bar')])")
        self.click(".toggle")
        self.click(NAMES)
        self.assertEqual(len(self.each(NAMES)), 24)
        self.assertTrue(self.evaluate("before.every((e) => e.isConnected)"))

    def test_a_whole_name_can_be_read_and_copied(self):
        self.open(self.file([span(KERNEL, 0, 3), span(KERNEL, 5, 1)]))
        self.click(NAMES)
        self.assertEqual((self.text(".whole-name"), self.figures()["Max us"]), (KERNEL, "3.000"))
        self.assertEqual(self.copied_by(".detail .copy"), KERNEL)

    def test_the_name_of_a_row_that_opens_can_be_selected(self):
        self.open(CNN, "--by", "op,shape")
        self.browser.drag_across(f"{NAMES} span", 300)
        self.assertEqual((self.evaluate("getSelection().toString()"), self.each(".detail")), ("aten::convolution_backward", []))

    def test_all_of_it_works_by_keyboard(self):
        self.open(CNN, "--by", "op,shape")
        self.focus("th:last-child button")
        self.press(TAB + DOWN + DOWN + RIGHT + DOWN + ENTER)
        self.assertRegex(self.text(".whole-name"), r"^\[8,")
        self.press(TAB)
        self.assertEqual(self.focused(), "Copy name")
        self.focus("tr[tabindex='0']")
        self.press(ESCAPE + LEFT + LEFT)
        self.assertEqual((self.focused("cells[0].textContent"), len(self.each("tbody tr"))), ("aten::mkldnn_convolution", 20))
        self.press(TAB)
        self.assertEqual((self.focused(), self.text(".count")), ("Show more", "The first 20 of 79 rows."))
        self.press(ENTER)
        self.assertEqual((len(self.each(NAMES)), self.focused("sectionRowIndex"), self.each(".more")), (79, 20, []))
        self.press(HOME)
        self.assertEqual(self.focused("sectionRowIndex"), 0)

    def test_another_scope_starts_at_its_top_and_keeps_the_search(self):
        self.open(self.file(on_host_and_device(ops(200))))
        self.click(".more")
        self.assertEqual(self.evaluate("((e) => (e.scrollTop = 900, e.scrollTop))(document.querySelector('.scroller'))"), 900)
        self.click("#tabs button:last-child")
        self.assertEqual((self.each(".table .scroller", "scrollTop"), self.text(".table h2")[:7]), ([0], "device:"))
        self.search("op199")
        self.click("#tabs button")
        self.assertEqual((self.each(".table .scroller", "scrollTop"), self.each(NAMES)), ([0], ["op199"]))

    def test_names_stay_text(self):
        hostile = '</script><img src=x><!--"\\&amp;{{figures}}'
        self.open(self.file([span(hostile, 0, 1), {"ph": "B", "name": hostile, "ts": 0}], "<img src=y>"), "-x", "</code><img>")
        self.click(NAMES)
        for place in (NAMES, ".whole-name", "#findings li span", ".frame:last-child"):
            self.assertEqual(self.each(place), [hostile])
        self.assertIn(hostile, self.text("#cautions li"))
        self.assertEqual(self.evaluate("document.images.length"), 0)


class Flames(PageCase):
    def test_the_root_holds_the_frames_that_are_not_kept(self):
        self.open(self.file([span(f"op{i}", i, 1) for i in range(5000)]))
        self.assertEqual(self.figures_of_frame("all")["Total"], "5.00 ms")
        self.assertEqual(self.figures_of_frame("... 2500 more frames")["Share"], "50.0%")

    def test_a_removed_op_makes_the_root_shrink(self):
        self.open("diff", self.file([span("kept", 0, 30), span("gone", 30, 70)], "base"), self.file([span("kept", 0, 30)], "new"))
        figures = self.figures_of_frame("all")
        self.assertEqual((figures["Base"], figures["Total"], figures["Change"]), ("100.00 us", "30.00 us", "-70.0%"))
        self.assertEqual(self.each(self.frame("all"), "style.getPropertyValue('--hue')"), ["145"])

    def test_only_an_op_that_the_table_calls_changed_has_a_colour(self):
        self.open("diff", BEFORE, AFTER)
        self.assertEqual([self.each(self.frame(op), "style.getPropertyValue('--hue')") for op in ("onnx.Gemm", "onnx.Conv")],
                         [["2"], ["0"]])

    def test_a_trend_has_a_chart_of_its_sum_and_of_each_step(self):
        for night in range(8):
            self.file([span("a", 0, 100 + 100 * (night > 4)), span("b", 500, 10)], f"nights/{night}")
        self.open("trend", self.tmp / "nights")
        self.assertEqual(self.each(".plot", "ariaLabel"), ["host: (all)", "host: a"])
        self.assertEqual(self.each(".bar.bad", "ariaLabel")[1].split("/")[-1], "5: 200.00 us, a step")

    def test_memory_is_drawn_over_time_with_its_runs_and_its_peak(self):
        self.open("memory", "pytorch/leak.json.gz")
        self.assertEqual([name for name in self.each(".groups div", "title") if name], [f"run {run}" for run in range(1, 6)])
        self.assertRegex(self.each(".bar.bad", "ariaLabel")[0], "9.5 MiB, the peak")

    def test_many_ranks_keep_a_row_for_the_late_one(self):
        for rank, trace in enumerate(job(100, 4, slow(61))):
            self.file(trace, f"job/{rank}")
        self.open("ranks", self.tmp / "job")
        self.assertEqual(self.each(".patch", "ariaLabel"), [f"{row}, step {step}: {late}" for row, late in (
            ("rank 61", "500.00 us"), ("the latest of 99 others", "0 ns")) for step in (1, 2, 3)])

    def test_per_run_it_is_the_mean_run_and_says_so(self):
        self.open(self.file(steps(10, 20, 60)), "--run-marker=step", "--per-run=median")
        self.assertIn("The mean of 3 runs.", self.text(".flame"))
        self.assertEqual(self.figures_of_frame("step")["Total"], "30.00 us")

    def test_a_long_name_is_whole_and_is_found_in_a_narrow_frame(self):
        self.open(self.file([span("step", 0, 10**6), span(KERNEL, 1, 1)]))
        self.assertEqual(len(self.each(".frame")), 2)
        self.search("needle")
        self.assertEqual(self.text(".flame .matches"), "1 frame matches.")
        self.click(".frame.match")
        self.assertEqual(self.text(".dock .whole-name"), KERNEL)

    def test_autograd_lies_under_its_caller(self):
        events = [span("backward", 0, 100, cat="user_annotation"),
                  span("autograd::engine::evaluate_function: F", 10, 50, cat="cpu_op", tid=2)]
        self.open(self.file({"schemaVersion": 1, "traceEvents": events}))
        self.assertEqual(self.each(".frame", "style.getPropertyValue('--depth')"), ["0", "1", "2"])

    def test_zoom_by_mouse_and_by_keyboard(self):
        self.open(self.file([span("a", 0, 60), span("a1", 0, 15), span("b", 60, 40), span("b1", 60, 10)]))
        self.click(self.frame("a"))
        self.assertEqual((self.each(".frame"), self.each(".frame", "style.width")), (["all", "a", "a1"], ["100%", "100%", "25%"]))
        self.press(ESCAPE + DOWN + RIGHT + DOWN)
        self.assertEqual((self.text(".whole-name"), self.focused("style.left"), self.figures()["Share"]), ("b1", "60%", "10.0%"))
        self.press(UP + ENTER)
        self.assertEqual((self.each(".frame"), self.focused()), (["all", "b", "b1"], "b"))
        self.click(".zoom-out")
        self.assertEqual(len(self.each(".frame")), 5)


class Runs(PageCase):
    def test_a_run_takes_its_time_by_the_clock(self):
        helpers = [span("work", event["ts"], 700, tid=2) for event in steps(0, 0, 0)]
        self.open(self.file(steps(770, 800, 1900) + helpers, "t.json"), "--run-marker=step")
        self.assertEqual([label.split("t.json, ")[1] for label in self.each(".bar", "ariaLabel")],
                         ["run 1: 770.00 us", "run 2: 800.00 us", "run 3: 1.90 ms, over twice the median"])
        self.assertEqual(self.each(".tick"), ["0 ms", "0.5 ms", "1 ms", "1.5 ms", "2 ms"])
        self.assertEqual(self.each(".bar i", "style.height"), ["38.5%", "40%", "95%"])

    def test_the_median_of_many_runs_is_that_of_all(self):
        self.open(self.file(steps(*[1000, 1000, 5000] * 400)), "--run-marker=step")
        self.assertEqual((self.text(".level"), len(self.each(".bar")), len(self.each(".bar.bad"))), ("median 1.00 ms", 300, 300))
        self.assertIn("the longest of 4 runs", self.text(".bars"))

    def test_a_bar_names_its_file_and_its_run_there_by_keyboard(self):
        self.file(steps(*[10] * 5), "folder/a.json")
        self.file(steps(10, 10, 11, 12), "folder/b.json")
        self.open(self.tmp / "folder", "--run-marker=step", "-w", "1")
        self.assertEqual([name[-6:] for name in self.each(".groups div")], ["a.json", "b.json"])
        self.focus(".frame")
        self.press(TAB + TAB + RIGHT)
        self.assertRegex(self.text(".bars .readout"), "a.json, run 3: 10.00 us$")
        self.press(END)
        self.assertRegex(self.text(".bars .readout"), "b.json, run 4: 12.00 us$")

    def test_a_diff_has_both_sides(self):
        self.open("diff", BEFORE, AFTER)
        self.assertEqual((len(self.each(".bar.muted")), len(self.each(".bar"))), (12, 24))
        self.assertEqual(self.each(".level"), ["base: median 7.09 ms", "new: median 7.42 ms"])

    def test_sides_without_wall_times_show_what_was_compared(self):
        self.open("diff", self.file(ops(2), "base"), self.file(ops(3), "new"))
        self.assertEqual(self.text(".bars h2"), "Self time per run: host")
        self.assertEqual(self.each(".level"), ["base: median 3.00 us", "new: median 6.00 us"])


class Gpu(PageCase):
    RANKS = "pytorch/ranks"

    def kernels(self, device, *starts):
        return [span("k", start, 10, cat="kernel", pid=device, args={"device": device}) for start in starts]

    def test_a_report_has_a_bar_for_each_rank_and_run_whatever_it_selects(self):
        self.open(self.RANKS, "-f", "gemm")
        names = [f"rank {rank}, gpu/{rank}, {run}" for rank in (0, 1) for run in ("run 1", "run 2", "outside the runs")]
        self.assertEqual(self.each(".stack .label"), names + ["rank 0, gpu/0", "rank 1, gpu/1"])
        self.assertEqual(self.each(".stack .pieces i")[:4], ["33.3%", "56.9%", "4.9%", "4.9%"])
        widths = self.each(".stack .pieces i", "offsetWidth")[:4]
        self.assertAlmostEqual(widths[1] / sum(widths), 0.569, delta=0.005)
        self.assertIn("All kernels count", self.text(".stacked"))

    def test_the_causes_of_idle_time_are_in_words_and_in_reach_of_the_keyboard(self):
        self.open(self.RANKS)
        self.assertIn("31.0% of its time, only communicated or copied for 24.4%", self.text("#findings"))
        self.assertIn("idle for 44.6%. Of 3.14 ms idle, 3.00 ms waited for the host", self.text("#findings"))
        self.assertEqual(self.each("#findings li")[-1], "20.00 us aten::copy_")
        self.focus(".stack")
        self.press(TAB + DOWN)
        self.assertEqual(self.text(".stacked:last-child .readout b"), "rank 1, gpu/1")
        self.assertEqual(self.figures(".stacked:last-child"),
                         {"Idle": "1.57 ms", "For the host": "1.50 ms", "For a launch": "50.00 us",
                          "Queued": "20.00 us", "Unknown": "0 ns"})

    def test_the_command_leads_with_its_charts(self):
        self.open("gpu", self.RANKS, "-w", "1")
        self.assertEqual(self.each("h2")[:2], ["What the GPU did", "Why the GPU was idle"])
        self.assertEqual(self.each(".stack .label")[:2], ["rank 0, gpu/0, run 2", "rank 1, gpu/1, run 2"])
        self.assertEqual(self.each("tr.row td")[:6], ["0 / gpu/0", "1.020", "33.3%", "56.9%", "4.9%", "4.9%"])

    def test_files_without_ranks_are_named(self):
        files = [self.file({"schemaVersion": 1, "traceEvents": self.kernels(0, 0)}, name) for name in ("a", "b")]
        self.open(*files)
        self.assertEqual(self.each(".stack .label"), [f"{file}, gpu/0" for file in files])

    def test_of_very_many_devices_the_most_idle_are_drawn(self):
        events = [kernel for device in range(70) for kernel in self.kernels(device, 0, 20 + device)]
        self.open(self.file({"schemaVersion": 1, "traceEvents": events}))
        self.assertEqual((self.each(".stack .label")[0], self.each(".stacks .note")[0]), ("gpu/69", "... 6 more rows"))

    def test_without_device_spans_there_are_none(self):
        self.open(CNN)
        self.assertEqual(self.each(".stacked"), [])
        self.assertNotIn("GPU", self.text("#brief"))


class Commands(PageCase):
    def test_check(self):
        budgets = self.file("budgets: [{op: a, column: max, max: 2us}, {op: b, column: max, max: 2us}]", "budgets.yaml")
        self.open("check", "--config", budgets, self.file([span("a", 0, 1), span("b", 1, 3)]), status=1)
        self.assertEqual(self.text("#outcome .bad"), "1 of 2 budgets held.")
        self.assertEqual((self.text("h2.bad"), self.each("tr.bad td")),
                         ("Broken: max of 'b' at most 2.000 us", ["host / b", "over", "3.000"]))

    def test_a_tree_opens_as_many_levels_as_fit(self):
        self.open("tree", RANK)
        self.assertEqual(list(zip(self.each(NAMES), self.each("tr.row", "ariaLevel")))[:4],
                         [("ProfilerStep*", "1"), ("aten::linear", "2"), ("aten::mm", "3"), ("cudaLaunchKernel", "4")])
        self.open("tree", self.file([span("top", 0, 10**5), span("middle", 0, 10**4), *ops(100)]), "-m", "0")
        self.assertEqual(self.each(NAMES), ["top", "middle"])
        self.search("op99")
        self.assertEqual(self.each(NAMES), ["top", "middle", "op99"])

    def test_calls_have_their_run_in_a_column_that_sorts(self):
        self.open("calls", self.file(steps(*range(1, 22))), "--run-marker=step", "-s", "start")
        self.assertEqual((self.each("[aria-sort=ascending]"), self.each(".more")), (["Start ms"], []))
        self.sort_by("Run")
        self.sort_by("Run")
        self.assertEqual(self.column("Run"), [str(run) for run in range(20, 0, -1)])

    def test_info(self):
        self.open("info", CNN, RANK)
        self.assertEqual(self.each("h2"), [CNN, RANK])
        self.assertEqual(self.each("tr.row td")[:4], ["format", "pytorch", "runs", "4"])


class Media(PageCase):
    def test_the_theme_can_be_changed(self):
        self.open(RANK)
        light = self.evaluate("getComputedStyle(document.body).backgroundColor")
        self.click("#theme")
        self.assertNotEqual(self.evaluate("getComputedStyle(document.body).backgroundColor"), light)

    def test_a_phone_shows_a_name_with_its_change(self):
        self.narrow()
        self.open("diff", BEFORE, AFTER)
        self.assertEqual(self.each("tr.bad td"), ["onnx.Gemm", "+0.464", "+24.3%", "slower"])
        self.assertLess(max(self.each("td", "getBoundingClientRect().right")), 390)
        self.assertLessEqual(self.evaluate("document.documentElement.scrollWidth"), 390)
        self.focus(".chooser select")
        self.press("B")
        self.assertEqual(self.each("tr.bad td")[:2], ["onnx.Gemm", "1.903"])

    def test_paper_has_every_row_and_scope_with_verdicts_and_bars(self):
        def lanes(slowdown):
            return on_host_and_device([span(f"{KERNEL}{i}", 100 * i, 10 * slowdown) for i in range(60)])
        self.open("diff", self.file(lanes(1), "base"), self.file(lanes(2), "new"), "--gate", status=1)
        self.browser.set_width(718)  # A4 within its margins
        self.addCleanup(self.browser.devtools, "Emulation.clearDeviceMetricsOverride")
        self.browser.devtools("Emulation.setEmulatedMedia", media="print")
        self.addCleanup(self.browser.devtools, "Emulation.setEmulatedMedia", media="")
        self.evaluate("dispatchEvent(new Event('beforeprint'))")
        self.assertEqual(self.each("tr.row td:last-child"), ["slower"] * 122)
        self.assertLessEqual(max(self.each("td", "getBoundingClientRect().right")), 718)
        self.assertEqual(self.each(".scroller", "scrollHeight"), self.each(".scroller", "clientHeight"))
        self.assertGreater(len(self.each("#outcome li")), 50)
        self.assertEqual(self.evaluate("getComputedStyle(document.querySelector('td.name')).printColorAdjust"), "exact")

    def test_printing_leaves_the_page_as_it_was(self):
        self.open(CNN)
        self.evaluate("addEventListener('beforeprint', () => (window.printed = document.querySelectorAll('tr.row').length))")
        self.assertTrue(self.browser.print().startswith(b"%PDF"))
        self.assertEqual((self.evaluate("printed"), len(self.each(NAMES)), self.each("details[open]")), (79, 20, []))


class SmallScreensAndPaper(PageCase):
    def on_paper(self):
        self.browser.devtools("Emulation.setEmulatedMedia", media="print")
        self.addCleanup(self.browser.devtools, "Emulation.setEmulatedMedia", media="")

    def test_paper_names_the_outlier_and_the_search(self):
        calm, slow_one = self.file(steps(10, 10, 10), "calm.json"), self.file(steps(10, 90, 10), "slow.json")
        self.open(calm, slow_one, "--run-marker", "step")
        self.search("ste")
        self.assertEqual(self.text("#searched"), "")
        self.on_paper()
        self.assertIn(f"The longest was run 2 of {slow_one}.", self.text("#findings"))
        self.assertIn('match the search "ste".', self.text("#searched"))

    def test_long_names_differ_and_are_never_cut(self):
        names = [KERNEL.replace("needle", word) for word in ("Mul", "Div", "Add")] + ["Cijk_" * 30 + tile + "_SU" * 40 for tile in "AB"]
        self.open(self.file([span(name, 10 * i, 9 - i) for i, name in enumerate(names)]))
        for change in (lambda: None, self.narrow, self.on_paper):
            change()
            shown = self.each(f"{NAMES} span")
            self.assertEqual((len(set(shown)), max(map(len, shown))), (5, 68))
            for side in ("Width", "Height"):
                self.assertEqual(self.each(f"{NAMES} span", f"scroll{side}"), self.each(f"{NAMES} span", f"client{side}"))

    def test_saved_reports_without_wall_times_have_a_chart_of_their_runs(self):
        self.open("repeats/base")
        runs = self.report("repeats/base", "--by", "file,run", "-n0").column("self_ns")
        self.assertEqual((len(self.each(".bars .bar")), len(runs)), (100, 100))
        self.assertIn(f"to {max(runs.values()) / 1e6:.2f} ms).", self.text("#findings"))

    def test_after_back_the_search_box_agrees_with_the_table(self):
        self.open(self.file(ops(3)))
        self.evaluate("addEventListener('unload', () => {})")  # which keeps the page out of the browser's cache
        self.search("op1")
        self.browser.open(self.file("<!DOCTYPE html><link rel=icon href=data:,>", "other.html"))
        self.browser.send("/back")
        self.assertIn((self.each("#search", "value"), self.each(NAMES)), [([""], ["op0", "op1", "op2"]), (["op1"], ["op1"])])

    def test_gpu_names_the_most_idle_and_keeps_that_column_on_a_phone(self):
        kernels = [span("k", ts, length, cat="kernel", pid=gpu, args={"device": gpu}) for gpu, length in enumerate((30, 10, 20))
                   for ts in (0, 100 - length)]
        self.narrow()
        self.open("gpu", self.file({"schemaVersion": 1, "traceEvents": kernels}))
        self.assertIn("The most idle is gpu/1, at 80.0%.", self.text("#findings"))
        self.assertIn("Idle", self.each("th"))

    def test_info_has_room_for_its_first_column_on_a_phone(self):
        self.narrow()
        self.open("info", CNN)
        self.assertEqual(len(set(self.each(".list:has(.prose) td.name span", "offsetHeight"))), 1)
        self.assertEqual(self.evaluate("document.documentElement.scrollWidth <= innerWidth"), True)

    def test_calls_leaves_out_the_folder_that_all_files_share(self):
        for name in ("a/1.json", "ab/2.json"):
            self.file([span("op", 0, 1)], name)
        self.open("calls", self.tmp)
        self.assertEqual(self.column("File"), ["a/1.json", "ab/2.json"])

    def test_escape_leaves_the_copy_button(self):
        self.open(self.file(ops(3)))
        self.click(NAMES)
        self.focus(".details .copy")
        self.press(ESCAPE)
        self.assertEqual((self.each(".details"), self.focused("cells[0].textContent")), ([], "op0"))
        self.click(".frame")
        self.focus(".flame .copy")
        self.press(ESCAPE)
        self.assertEqual(self.focused(), "all")

    def test_a_shape_is_found_as_pytorch_prints_it(self):
        self.open(CNN, "--by", "op,shape", "-f", "mkldnn_conv")
        for pasted in ("[[5, 3, 32, 32], [8, 3, 3, 3], [8], [], [], [], []]", "[[5, 3, 32, 32]]", "torch.Size([5, 3, 32, 32])"):
            self.search(pasted)
            self.assertEqual(self.each(NAMES), ["aten::mkldnn_convolution", "[5,3,32,32], [8,3,3,3], [8]"])
