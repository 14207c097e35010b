import hashlib
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import rulesdsl
from rulesdsl.project.files import DISK
from rulesdsl.project.find import roots_of
from rulesdsl.project.layers import stack_layers
from rulesdsl.project.manifest import Recorder


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def rewrite_unseen(path, text):
    """Same length, same time."""
    before = os.stat(path)
    write(path, text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture
def manifest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("top/main.rules", "rulebook top extends base")
    write("top/sub/more.rules", "const a = 1")
    write("v1.rules", "rulebook base")
    recorder = Recorder(DISK)
    assert stack_layers(recorder, roots_of(recorder, "top", ".")).diagnostics == ()
    return pickle.loads(pickle.dumps(recorder.manifest()))


CHANGES = {
    "an edit": lambda: rewrite_unseen("top/sub/more.rules", "const a = 2"),
    "an edit to the base": lambda: write("v1.rules", "rulebook base\nconst b = 1"),
    "a new file": lambda: write("top/sub/new.rules", ""),
    "a file gone": lambda: os.remove("top/sub/more.rules"),
    "a better candidate for the base": lambda: write("base/deep/main.rules", "rulebook base"),
    "another working folder": lambda: os.chdir("top"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_whatever_could_change_the_load_ends_a_manifest(manifest, change):
    assert manifest.is_current()
    CHANGES[change]()
    assert not manifest.is_current()


def test_what_the_load_ignores_leaves_it_current(manifest):
    write("top/README.md", "")
    write("top/.main.rules.swp", "")
    write("top/main.rules", "rulebook top extends base")
    assert manifest.is_current()


def test_each_file_read_has_its_digest(manifest):
    assert sorted(manifest.digests) == ["top/main.rules", "top/sub/more.rules", "v1.rules"]
    assert manifest.digests["v1.rules"] == hashlib.sha256(b"rulebook base").hexdigest()


def test_a_warm_start_imports_no_parser_checker_or_yaml():
    code = "import sys, rulesdsl.project.manifest, rulesdsl.project.scenarios; print(*sys.modules)"
    root = Path(rulesdsl.__file__).parent.parent
    run = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True, check=True)
    assert {"lark", "ruamel.yaml", "rulesdsl.book.check", "rulesdsl.syntax.tree"}.isdisjoint(run.stdout.split())
