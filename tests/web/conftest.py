import os
import shutil

import pytest

from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.served_books import served_books
from tests import workbench
from tests.conftest import EXAMPLES


def copy_examples(folder):
    for name in ("ford.rules", "ford.yaml", "duel.rules", "fire_results.rules", "fire_errata.rules", "craps.rules"):
        shutil.copy(EXAMPLES / name, folder)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with some of the examples in it."""
    served = tmp_path / "served"
    served.mkdir()
    copy_examples(served)
    monkeypatch.chdir(served)
    monkeypatch.setenv("RULESDSL_DEBUG", "1")
    return served


@pytest.fixture
def desk(folder):
    return BookCache(served_books([]))


@pytest.fixture(scope="module")
def server(request, tmp_path_factory):
    """It serves some of the examples, and the test module's `FILES`."""
    served = tmp_path_factory.mktemp("served")
    copy_examples(served)
    for name, text in getattr(request.module, "FILES", {}).items():
        (served / name).write_text(text, encoding="utf-8")
    running = workbench.Server(served)
    yield running
    assert "Traceback" not in running.stop()


@pytest.fixture(scope="module")
def browser():
    if not workbench.chromium() and "RULESDSL_CHROMIUM" not in os.environ:
        pytest.skip("these tests need chromium")
    with workbench.browser() as launched:
        yield launched


@pytest.fixture
def open_page(browser, server):
    """Any script error, refusal by the page's policy, or request to another address fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    contexts, complaints = [], []

    def open_(place, phone=False, author=True):
        """The author's view lets a test name what it expects. Without it the page is as a newcomer finds it."""
        size = {"width": 390, "height": 780} if phone else {"width": 1400, "height": 850}
        kept = [{"name": "rulesdsl reader", "value": '{"author": true}'}] if author else []
        storage = {"origins": [{"origin": server.address.rstrip("/"), "localStorage": kept}]}
        device = {"viewport": size, "has_touch": phone, "is_mobile": phone, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**device, storage_state=storage))
        page = contexts[-1].new_page()
        page.add_init_script(workbench.COUNT_REQUESTS)
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda said: "Content Security Policy" in said.text and complaints.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(server.address) or complaints.append(sent.url))
        page.goto(f"{server.address}#/{place}")
        return page

    yield open_
    for context in contexts:
        context.close()
    assert complaints == []
