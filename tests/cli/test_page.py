"""The HTML report, in headless Chromium by way of ChromeDriver."""
import json
import os
import re
import shutil
import subprocess
import unittest
import urllib.request

from harness import CNN, RANK, SANITIZED, Case, span

HAS_BROWSER = shutil.which("chromedriver") and shutil.which("chromium")


class Size(Case):
    def test_it_follows_the_rows_and_not_the_trace(self):
        names = [f"op{i:02}" + "x" * 200 for i in range(40)]
        events = [span(name, 10 * i + depth, 9 - 2 * depth) for i in range(20000)
                  for depth, name in enumerate(["step", names[i % 40], names[i // 40 % 40], names[i // 1600]])]
        self.assertLess(len(self.opstat(self.file(events), "--run-marker=step", "--format=html").stdout), 500_000)


@unittest.skipIf(SANITIZED or not (HAS_BROWSER or os.environ.get("CI")), "needs chromium and chromedriver")
class Page(Case):
    @classmethod
    def setUpClass(cls):
        driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        cls.addClassCleanup(driver.communicate)
        cls.addClassCleanup(driver.terminate)
        port = next(m[1] for line in driver.stdout if (m := re.search(r"successfully on port (\d+)", line)))
        cls.url = f"http://127.0.0.1:{port}/session"
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--window-size=1200,1400"]
        options = {"binary": shutil.which("chromium"), "args": flags + ["--no-sandbox"] * (os.geteuid() == 0)}
        wishes = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        cls.url += "/" + cls.send("", {"capabilities": {"alwaysMatch": wishes}})["sessionId"]
        cls.addClassCleanup(cls.send, "", method="DELETE")

    @classmethod
    def send(cls, path, body=None, method="POST"):
        request = urllib.request.Request(cls.url + path, json.dumps(body or {}).encode(), method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as reply:
            return json.load(reply)["value"]

    def open(self, *args, status=0):
        self.opstat(*args, "-o", self.tmp / "page.html", status=status)
        self.send("/url", {"url": (self.tmp / "page.html").as_uri()})

    def tearDown(self):
        self.assertEqual(self.send("/se/log", {"type": "browser"}), [])

    def act(self, selector, action="click", **body):
        [element] = self.send("/element", {"using": "css selector", "value": selector}).values()
        self.send(f"/element/{element}/{action}", body)

    def evaluate(self, expression):
        return self.send("/execute/sync", {"script": f"return {expression}", "args": []})

    def each(self, selector, field="textContent"):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => e.{field})")

    def test_sort_search_and_open(self):
        self.open(CNN, "--by", "op,shape")
        self.assertEqual(self.each("td.name")[0], "aten::convolution_backward")
        self.act("th[title='how many calls']")
        self.assertEqual(self.each("td.name")[0], "aten::empty")
        self.act("#search", "value", text="MKLDNN_conv")
        self.assertEqual(self.each("td.name"), ["aten::mkldnn_convolution"])
        self.act("td.name")
        self.assertIn("[8,3,32,32], [8,3,3,3], [8]", self.each("td.name")[1:])

    def test_zoom_scopes_and_theme(self):
        self.open(RANK)
        frame = "#flames [title^='aten::linear']"
        self.assertEqual(self.each(frame, "style.width"), ["17.5%"])
        self.act(frame)
        self.assertEqual(self.each(frame, "style.width"), ["100%"])
        self.act("#flames [title^='all']")
        self.assertEqual(self.each(frame, "style.width"), ["17.5%"])
        self.act("#scopes button:last-child")
        self.assertRegex(self.each("td.name")[0], "^ncclKernel")
        before = self.evaluate("getComputedStyle(document.body).backgroundColor")
        self.act("#theme")
        self.assertNotEqual(self.evaluate("getComputedStyle(document.body).backgroundColor"), before)

    def test_warm_up_stands_out(self):
        self.open("onnxruntime/encoder.json.gz")
        self.assertEqual((len(self.each("#runs div")), self.each("#runs .outlier", "title")[0]), (8, "run 1: 38.58 ms"))

    def test_a_diff(self):
        self.open("diff", "onnx-mlir/before.log", "onnx-mlir/after.log", "--gate", status=1)
        self.assertIn("onnx.Gemm", self.each("tr.slower td.name"))
        self.assertIn("onnx.Gemm", self.each("#gate")[0])
        self.assertEqual((len(self.each("#runs .base")), len(self.each("#runs .new"))), (12, 12))

    def test_names_stay_text(self):
        hostile = "</script><img src=x><!--"
        self.open(self.file([span(hostile, 0, 1), {"ph": "B", "name": hostile, "ts": 0}]))
        self.assertEqual((self.each("td.name"), self.each("img")), ([hostile], []))
        self.assertIn(hostile, self.each("#warnings li")[0])

    def test_an_empty_report(self):
        self.open(self.file("[]"))
        self.act("#theme")
        self.assertIn("no spans", self.each("#warnings")[0])
