"""The static site in Chromium: the size of the first page, and the time of a return visit."""

import gzip
import http.server
import shutil
import statistics
import tempfile
import threading
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import Result, seconds
from rollsheet.web.site.build import site_files, write_site
from rollsheet.web.site.runtime import fetch_runtime

RUNS = 5
BARE = {
    "bare/index.html": b"""<script>
        new Worker("worker.js", {type: "module"}).onmessage = () => { document.body.id = "ready" }
        </script><body>Pyodide""",
    "bare/worker.js": b"""import { loadPyodide } from "../site/parts/pyodide.mjs";
        postMessage((await loadPyodide()).runPython("1"));""",
}


class _Host(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()

    def log_message(self, *_):
        pass


def site():
    files = site_files(fetch_runtime(), None)
    first = sum(len(gzip.compress(data, 6)) for name, data in files.items() if ".whl" not in name)
    yield Result("The site's first page, compressed", first / 1e6, 10, " MB")
    with tempfile.TemporaryDirectory() as scratch:
        write_site(Path(scratch, "site"), files)
        Path(scratch, "bare").mkdir()
        for name, data in BARE.items():
            Path(scratch, name).write_bytes(data)
        handler = partial(_Host, directory=scratch)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            ours, bare = _starts(f"http://127.0.0.1:{server.server_port}", Path(scratch, "profile"))
            server.shutdown()
    work = f"A return visit to the site's roster ({ours:.1f} s), against a bare Pyodide start"
    yield Result(work, ours / bare, 1.4, "×")


def _starts(address, profile):
    """Median seconds to a roster with a character of each game, and to Pyodide alone, by turns."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium")
        )
        browser.set_default_timeout(120_000)
        page = browser.new_page()
        page.goto(f"{address}/site/")
        frame = page.frame_locator("iframe")
        for game in range(5):
            frame.locator("[value=roll]").nth(game).click(delay=400)
            frame.locator(".title .badge").wait_for()
            frame.get_by_role("link", name="Roster").click(delay=400)
        page.locator("body[data-compiled]").wait_for()
        page.close()

        def start(path, is_ready):
            with browser.new_page() as tab:
                return seconds(lambda: (tab.goto(address + path), tab.wait_for_function(is_ready)))

        roster = (
            "() => !document.getElementById('starting') && frames[0].roster.children.length == 5"
        )
        ready = "() => document.body.id"
        times = [(start("/site/", roster), start("/bare/", ready)) for _ in range(RUNS + 1)]
        return [statistics.median(each) for each in zip(*times[1:], strict=True)]
