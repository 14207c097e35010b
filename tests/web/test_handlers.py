"""The handlers need nothing that a browser lacks."""

import json
import subprocess
import sys

# Installed packages may be loaded only from their Python source.
BARE = """
import importlib.machinery as machinery, json, sys

class Refuser:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] in {"starlette", "uvicorn", "asyncio", "multiprocessing", "concurrent", "click"}:
            raise ImportError(name)
        assert name != "rulesdsl.base.pool"

def source_only(path):
    if "site-packages" not in path:
        raise ImportError
    return machinery.FileFinder(path, (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES))

sys.meta_path.insert(0, Refuser())
sys.path_hooks.insert(0, source_only)
sys.path_importer_cache.clear()

from rulesdsl.workbench.handlers import Workbench
from rulesdsl.workbench.served_books import served_books

workbench = Workbench(served_books([]), ".")
replies = {route: json.loads(workbench.handle(route, json.dumps(request))) for route, request in json.load(sys.stdin)}
assert set(replies) == set(workbench.handlers)
print(json.dumps(replies))
"""
SHOT = {"book": "duel.rules", "flow": "shoot", "values": {"firer": "red"}}
GAME = {"book": "ford.rules", "game": "ford-1.jsonl"}
REQUESTS = {
    "start": {},
    "words": {"book": "duel.rules", "preferred": ["ja"]},
    "books": {},
    "book": {"book": "duel.rules"},
    "edited": {"book": "duel.rules", "version": "another"},
    **dict.fromkeys(["diagram", "form", "walk", "sheet", "chances", "choices", "odds"], SHOT),
    "search": {"book": "duel.rules", "words": "shoot"},
    "passage": {"book": "duel.rules", "cite": "1"},
    "diff": {"new": "fire_errata.rules"},
    "both": {"walks": [{"book": "duel.rules", "expression": "roll d6"}] * 2, "seeks": True},
    "begin": {"book": "ford.rules", "scenario": "intro"},
    "editable": {"book": "ford.rules", "scenario": "intro"},
    "save": {"book": "ford.rules", "scenario": "intro"},
    "games": {},
    "move": {"game": "ford-1.jsonl"},
    "origin": GAME,
    "replay": GAME,
    **dict.fromkeys(["summary", "follow", "invite"], GAME),
    "address": {},
}


def test_every_route_is_answered_with_no_transport_pool_or_native_code(folder):
    (folder / "duel.rulebook.md").write_text("## @1 Shooting\nRoll *one* die.\n")
    sent = json.dumps(list(REQUESTS.items()))
    done = subprocess.run([sys.executable, "-c", BARE], input=sent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    replies = json.loads(done.stdout)
    assert {route: reply["failed"] for route, reply in replies.items() if "failed" in reply} == {}
    assert replies["walk"]["question"]["prompt"] == "Strength for Red?"
    assert (replies["book"]["isGame"], replies["edited"], replies["move"]["handTo"]) == (True, {"edited": True}, "red")
