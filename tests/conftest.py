import gc
import io
import json
import random
import secrets
import signal
from pathlib import Path

import attrs
import hypothesis
import pytest

from rulesdsl.base.garbage_collection import collect_seldom
from rulesdsl.cli.main import invoke
from tests import large_books

EXAMPLES = Path(__file__).parent.parent / "examples"

_SLOW = ("tests/web/", "tests/test_docs.py", "tests/release_1/", "tests/rulebooks/")

# Every property test is seeded, and none is judged by the clock.
hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The long files go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith(_SLOW))


@pytest.fixture(autouse=True, scope="session")
def _keep_out_of_the_users_cache(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    of_all_workers = own if worker_id == "master" else own.parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESDSL_CACHE", str(of_all_workers / "shared_cache"))
        patch.setenv("XDG_STATE_HOME", str(of_all_workers / "shared_state"))  # it has the key that signs the entries
        yield


@pytest.fixture(autouse=True, scope="session")
def _heed_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and the tests that press it would then never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def _collect_seldom():
    """As the command does. Otherwise much of the time goes on looking through the trees of large rulebooks."""
    gc.freeze()
    collect_seldom()


@pytest.fixture(autouse=True, scope="session")
def _share_large_books():
    with pytest.MonkeyPatch.context() as patch:
        large_books.share(patch)
        yield


@pytest.fixture(autouse=True)
def _repeat_unseeded_dice(request):
    """Dice with no seed differ from game to game, but are the same each time that a test is run."""
    chance = random.Random(request.node.nodeid)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(secrets, "randbelow", chance.randrange)
        patch.setattr(secrets, "randbits", chance.getrandbits)
        yield


@attrs.frozen
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [line.strip() for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs `rulesdsl` in this process, from the examples folder, with the lines of `typed` as a pipe.

    It shows the author's view, in which a test can name what it expects, unless it is given `--player`.
    """
    monkeypatch.setenv("RULESDSL_AUTHOR", "1")
    monkeypatch.chdir(EXAMPLES)
    monkeypatch.setenv("RULESDSL_DEBUG", "1")

    def run(*arguments, typed=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        status = invoke([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write_book(tmp_path):
    """Writes a rulebook with a header and the given text, and gives its path."""

    def write(text, name="small"):
        path = tmp_path / f"{name}.rules"
        path.write_text(f'rulebook {name} "Small"\n{text}', encoding="utf-8")
        return path

    return write
