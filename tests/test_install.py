"""The built wheel works away from the checkout, and the README and CI say the same."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from rulesdsl.analysis.examples import run_examples
from tests.books import project_of

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_wheel_runs_a_bundled_rulebook_from_anywhere(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    words = ["run", "gts", "tq_check", "unit.tq=5", "in_command=no", "--rolls", "5", "--json"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "RULESDSL_CACHE": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, "-m", "rulesdsl", *words], cwd=tmp_path, env=environment, capture_output=True
    )
    found = json.loads(done.stdout)
    page = {path.name for path in (ROOT / "rulesdsl" / "web" / "page").iterdir()}
    assert {path.name for path in (tmp_path / "site" / "rulesdsl" / "web" / "page").iterdir()} == page
    assert found["result"] is False  # out of command it needs a 4
    assert Path(tmp_path, found["trace"][0]["file"]).is_relative_to(tmp_path / "site" / "rulesdsl" / "data")


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*$", README, re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_readmes_rule_passes_its_example():
    (text,) = re.findall(r"```rules\n(.*?)```", README, re.DOTALL)
    assert run_examples(project_of(text)).cited == ["tq.2"]


def test_every_link_between_pages_leads_to_a_file():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("rulebooks/**/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))]
    assert len(links) > 20
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_engine_names_no_game():
    code = [*(ROOT / "rulesdsl").rglob("*.py"), *(ROOT / "rulesdsl").rglob("*.js")]
    games = re.compile(r"\b(gts|tcs|ffgd|allied|german|soviet|grossdeutschland)\b", re.IGNORECASE)
    assert [path.name for path in code if games.search(path.read_text("utf-8"))] == []
    assert list((ROOT / "rulebooks").rglob("*.py")) == []
