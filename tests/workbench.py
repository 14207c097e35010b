"""A real `rulesdsl serve`, and a real browser, for tests and for the benchmark."""

import contextlib
import functools
import http.server
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).parent.parent
PYODIDE = Path(os.environ.get("RULESDSL_PYODIDE", ROOT / ".pyodide"))

# A PNG of one pixel, in base 64.
PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="

# For each new window, Chromium would draw the address bar's pop-ups in a process of their own, which costs as much
# as our page does. Naming any feature replaces Playwright's list, so the second half is that list.
_NEEDLESS_FEATURES = """
    PreloadTopChromeWebUI SpareRendererForSitePerProcess WebUIOmniboxAimPopup WebUIOmniboxPopup

    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose
    HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter NetworkTimeServiceQuerying OptimizationHints
    PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin
    ThirdPartyStoragePartitioning
"""

# Counts the requests whose replies may redraw the page. It draws them before anything else can look at the count.
COUNT_REQUESTS = """
    window.unanswered = 0;
    const plainFetch = fetch;
    window.fetch = async (address, options) => {
        if (!/api\\/(form|sheet|walk)$/.test(address)) return plainFetch(address, options);
        unanswered++;
        try {
            const response = await plainFetch(address, options), text = await response.text();
            return Object.assign(response, { text: async () => text });
        } finally {
            unanswered--;
        }
    };
"""


def settle(page):
    """Waits for Step's next screen, for a test that cannot tell what that will be."""
    page.wait_for_function("() => unanswered === 0")


class Server:
    def __init__(self, folder, *arguments):
        self.folder, self.arguments, self.port = folder, arguments, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "rulesdsl", "serve", "--port", str(self.port), *self.arguments]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, [ROOT, ROOT / "tests/web/same_dice"]))}
        self.process = subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        said = self.process.stdout.readline()
        self.address, port = re.search(r"(http://[^/]+:(\d+)/\S*)", said).groups()
        self.port = int(port)

    def stop(self, how=signal.SIGINT):
        """Gives all else that it printed."""
        self.process.send_signal(how)
        return self.process.communicate(timeout=60)[0]


class _PlainFiles(http.server.SimpleHTTPRequestHandler):
    def guess_type(self, path):
        """It does not know the types of Pyodide's files, as many hosts do not."""
        return "application/octet-stream" if path.endswith((".mjs", ".wasm")) else super().guess_type(path)

    def handle(self):
        if self.server.is_up:
            super().handle()

    def log_message(self, *_):
        pass


class PlainHost(http.server.ThreadingHTTPServer):
    """Inside a `with`, it serves the files of a folder. Unless it `is_up`, it drops every connection."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), functools.partial(_PlainFiles, directory=folder))
        self.address, self.is_up = f"http://127.0.0.1:{self.server_port}/", True

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def chromium():
    names = (os.environ.get("RULESDSL_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def browser():
    from playwright.sync_api import sync_playwright

    switches = [f"--disable-features={','.join(_NEEDLESS_FEATURES.split())}"]
    with (
        sync_playwright() as playwright,
        contextlib.closing(playwright.chromium.launch(executable_path=chromium(), args=switches)) as it,
    ):
        yield it
