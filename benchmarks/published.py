"""How large a published site is, and how soon it can be used. It needs chromium, and Pyodide as `.ci/run` installs it.

Run from the top of the checkout: python -m benchmarks.published BOOK
"""

import contextlib
import io
import statistics
import sys
import tempfile
import time
from pathlib import Path

from rulesdsl.cli.main import invoke
from tests.workbench import PYODIDE, PlainHost, chromium

LATER_VISITS = 5
STORED = "navigator.serviceWorker.ready.then(() => navigator.storage.estimate()).then(({ usage }) => usage)"


def megabytes(paths) -> float:
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6


def visit(page, address: str, *sights) -> list[float]:
    """Seconds until each can be seen."""
    page.goto("about:blank")
    began = time.perf_counter()
    page.goto(address, wait_until="commit")
    return [sight.first.wait_for(timeout=300_000) or time.perf_counter() - began for sight in sights]


def main(book: str) -> None:
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Path(folder, "site")
        with contextlib.redirect_stdout(io.StringIO()):
            if invoke(["publish", book, "-o", str(site), "--runtime", str(PYODIDE)]):
                sys.exit(2)
        print(
            f"size: {megabytes(site.rglob('*')):.1f} MB, of which Pyodide is {megabytes(site.glob('pyodide*/*')):.1f}"
        )
        browser = playwright.chromium.launch_persistent_context(Path(folder, "profile"), executable_path=chromium())
        with contextlib.closing(browser), PlainHost(site) as host:
            page = browser.new_page()
            rulebook, procedures = page.frame_locator("iframe").locator("h1"), page.locator("[data-flow]")
            read, ready = visit(page, host.address, rulebook, procedures)
            print(f"first visit: the rulebook in {read:.1f} s, and Step in {ready:.1f} s")
            print(f"kept by the browser: {page.evaluate(STORED) / 1e6:.0f} MB")
            host.is_up = False
            later = [visit(page, host.address, procedures)[0] for _ in range(LATER_VISITS)]
            print(f"later visits, offline: Step in {statistics.median(later):.1f} s")


if __name__ == "__main__":
    main(sys.argv[1])
