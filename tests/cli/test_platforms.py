"""Windows, tried on any system: `ntpath` stands in for its paths, and stand-ins for its streams."""

import errno
import io
import ntpath
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from rulesdsl.base import shell
from rulesdsl.cli import streams
from rulesdsl.play.saves import packed_rules
from rulesdsl.project import engine_version as versions
from rulesdsl.project import files, revisions
from tests.conftest import EXAMPLES

ENVIRONMENT = {"PYTHONPATH": str(EXAMPLES.parent)}


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "WINDOWS", True)


@pytest.fixture
def windows_paths(monkeypatch):
    for module in (files, revisions, packed_rules):
        monkeypatch.setattr(module, "os", SimpleNamespace(**vars(os) | {"path": ntpath, "sep": "\\"}))


@pytest.mark.parametrize(
    ("spec", "split"),
    [
        (r"D:\house.rules", None),
        (r"gts+D:\house.rules", None),
        (r"gts+d:house.rules+C:/x.rules", None),
        (r"gts+\\?\D:\house.rules", None),
        (r"HEAD:rules\b", ("HEAD", r"rules\b")),
        ("heads/d:b", ("heads/d", "b")),
        ("v1.0+fix:a+b", ("v1.0+fix", "a+b")),
        ("HEAD@{2024-05-01 10:00:00}:b", ("HEAD@{2024-05-01 10:00:00}", "b")),
        ("HEAD^{/fix: range}:b", ("HEAD^{/fix: range}", "b")),
    ],
)
def test_a_drive_is_no_revision(windows_paths, spec, split):
    assert revisions.split_revision(spec) == split


def test_a_path_to_another_drive_is_whole(windows_paths):
    assert files.path_from(r"C:\games\house", r"c:\games\core\a.rules") == "../core/a.rules"
    assert files.path_from(r"C:\games", r"D:\core\a.rules") == "D:/core/a.rules"
    assert files.path_from(r"C:\games", r"\\nas\share\a.rules") == "//nas/share/a.rules"


def test_a_save_holds_files_from_two_drives(windows_paths):
    name = packed_rules.portable_names([r"C:\me\games\core", r"D:\house", r"c:\me\games\maps"])
    paths = r"C:\me\games\core\a.rules", r"D:\house\a.rules", r"c:\me\games\maps\m.yaml"
    assert list(map(name, paths)) == ["saved/core/a.rules", "saved1/a.rules", "saved/maps/m.yaml"]


def git(folder, *words):
    settings = "-c", "user.name=A", "-c", "user.email=a@localhost", "-c", "protocol.file.allow=always"
    subprocess.run(["git", "-C", folder, *settings, *words], check=True, capture_output=True)


def committed(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for words in (["init"], ["add", "."], ["commit", "-m", "Rules"]):
        git(folder, *words)


def test_a_path_in_a_revision_may_have_backslashes(tmp_path, monkeypatch, windows_paths):
    committed(tmp_path, {"b.rules": "top", "sub/b.rules": "inner"})
    monkeypatch.chdir(tmp_path / "sub")
    found = map(revisions.Revision("HEAD").path_of, (r".\b.rules", r"..\b.rules", r"sub\b.rules"))
    assert list(found) == ["HEAD:/sub/b.rules", "HEAD:/b.rules", "HEAD:/sub/b.rules"]


def test_a_revision_may_be_a_time(cli, tmp_path, monkeypatch):
    committed(tmp_path, {"b.rules": "rulebook b\nconst n = 7\n"})
    monkeypatch.chdir(tmp_path)
    assert cli("eval", "HEAD@{2090-01-01 10:00:00}:b.rules", "n").lines == ["7"]


def test_a_base_in_a_submodule_is_read_as_the_revision_pins_it(cli, tmp_path, monkeypatch):
    library, game = tmp_path / "library", tmp_path / "game"
    committed(library, {"core/core.rules": "rulebook core\nconst n = 1\n"})
    committed(game, {"mine/house.rules": 'rulebook house extends "../lib/core"\n', "alone.rules": "rulebook alone\n"})
    git(game, "submodule", "add", library, "lib")
    git(game, "commit", "-m", "Add the library")
    committed(game / "lib", {"core/core.rules": "rulebook core\nconst n = 2\n"})
    monkeypatch.chdir(game / "mine")
    assert [cli("eval", book, "n").lines for book in ("HEAD:mine", "HEAD:lib/core", ".")] == [["1"], ["1"], ["2"]]
    git(game, "submodule", "deinit", "--force", "lib")
    assert "git submodule update" in cli("eval", "HEAD:mine", "n").err
    assert cli("check", "HEAD:alone.rules").status == 0


def test_wildcards_are_expanded_in_file_names_only(cli, windows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.rules", "b.rules", "[1]c.rules", "2 by 3", "hit=S1"):
        (tmp_path / name).write_text("rulebook a\n")
    assert cli("fmt", "--check", "--json", "?.rules", "[1]*.rules").json["unchanged"] == [
        "a.rules",
        "b.rules",
        "[1]c.rules",
    ]
    assert shell.with_wildcards_expanded(words := ["2*3", "hit=S?", "x*.rules"]) == words


def test_redirected_streams_are_utf_8_and_the_console_is_given_colour(monkeypatch):
    typed, printed, fixed = io.BytesIO("\ufeffé\n".encode()), io.BytesIO(), []
    for name, raw in (("stdin", typed), ("stdout", printed), ("stderr", io.BytesIO())):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(raw, "cp1252"))
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setitem(sys.modules, "colorama", SimpleNamespace(just_fix_windows_console=lambda: fixed.append(True)))
    streams.prepare()
    print("█≈" + sys.stdin.readline().strip(), end="", flush=True)
    assert (printed.getvalue().decode(), fixed) == ("█≈é", [True])


@pytest.mark.parametrize("expression", ["1", "[n for n in 1..20000]"])
def test_a_closed_pipe_is_status_141_and_no_message(expression):
    reader, writer = os.pipe()
    os.close(reader)
    command = sys.executable, "-m", "rulesdsl", "eval", EXAMPLES / "duel.rules", expression
    with open(writer, "wb") as out:
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, env=os.environ | ENVIRONMENT)
    assert (done.returncode, done.stderr) == (141, b"")


def test_windows_calls_a_closed_pipe_an_invalid_argument(cli, windows, tmp_path, monkeypatch):
    def refuse(_text):
        raise OSError(errno.EINVAL, "Invalid argument")

    with open(tmp_path / "out", "w") as out, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(write=refuse, fileno=out.fileno, isatty=out.isatty))
        assert cli("eval", "duel.rules", "1").status == 141
    with pytest.raises(OSError, match="bad name"), streams.watching_the_reader():
        raise OSError(errno.EINVAL, "Invalid argument", "bad name")


def test_a_crlf_checkout_is_the_same_version_and_an_edited_one_is_not(tmp_path, monkeypatch):
    ours, version, stamp = (
        versions.engine_version(),
        versions.engine_version.__wrapped__,
        versions.engine_stamp.__wrapped__,
    )
    shutil.copytree(EXAMPLES.parent / "rulesdsl", tmp_path / "rulesdsl", ignore=shutil.ignore_patterns("__pycache__"))
    grammar = tmp_path / "rules.lark"
    shutil.copy(versions.GRAMMAR, grammar)
    for path in (grammar, *tmp_path.rglob("*.py")):
        path.write_bytes(b"\r\n".join(path.read_bytes().replace(b"\r\n", b"\n").split(b"\n")))
    monkeypatch.setattr(versions, "__file__", str(tmp_path / "rulesdsl" / "project" / "engine_version.py"))
    monkeypatch.setattr(versions, "GRAMMAR", grammar)
    before = stamp()
    assert (version(), stamp()) == (ours, before)
    (tmp_path / "rulesdsl" / "api.py").write_text("")
    assert version() != ours and stamp() != before
