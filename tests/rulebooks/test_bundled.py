"""Every bundled rulebook checks cleanly and passes its own examples."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

RULEBOOKS = Path(__file__).parents[2] / "rulebooks"
BOOKS = sorted({path.parent.name for path in RULEBOOKS.glob("*/*.rules")})


def rulesdsl(*words):
    done = subprocess.run([sys.executable, "-m", "rulesdsl", *words, "--json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("book", BOOKS)
def test_it_checks_with_no_errors_or_warnings(book):
    assert rulesdsl("check", book) == {"errors": [], "warnings": []}


@pytest.mark.parametrize("book", BOOKS)
def test_it_passes_its_examples(book):
    report = rulesdsl("test", book)
    assert report["passed"] > 0
    assert report["failed"] == 0


def test_the_index_lists_every_rulebook():
    index = (RULEBOOKS / "README.md").read_text(encoding="utf-8")
    assert [book for book in BOOKS if f"`{book}`" not in index] == []


def test_a_fire_result_needs_only_troop_quality_and_command():
    # 7 fails the S? check; 2 passes the check that turns S into C.
    words = "target.tq=5", "hit=S?", "in_command=no", "--rolls", "7,2", "--answers", "yes"
    target = rulesdsl("run", "gts", "suffer", *words)["units"]["target"]
    assert (target["cohesion"], target["suppressed"], target["steps"]) == (1, False, 2)


def test_a_troop_quality_check_needs_only_troop_quality_and_command():
    assert rulesdsl("run", "gts", "tq_check", "unit.tq=5", "in_command=no", "--rolls", "3")["result"] is True
