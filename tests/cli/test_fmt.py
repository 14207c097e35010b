import codecs
import io
import os

import pytest

UNTIDY = 'rulebook a "Café"\nconst  x=1\n'
TIDY = 'rulebook a "Café"\nconst x = 1\n'


@pytest.fixture
def untidy(tmp_path):
    path = tmp_path / "a.rules"
    path.write_text(UNTIDY, encoding="utf-8")
    return path


def test_a_folder_is_formatted_all_the_way_down_and_other_files_are_left(cli, tmp_path, untidy):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "b.rules").write_text("const y=2")
    (tmp_path / "notes.txt").write_text("const y=2")
    outcome = cli("fmt", tmp_path, untidy)
    assert (outcome.status, outcome.lines[-1]) == (0, "2 files formatted, 0 already in order")
    assert untidy.read_text(encoding="utf-8") == TIDY
    assert (tmp_path / "deep" / "b.rules").read_text() == "const y = 2\n"
    assert (tmp_path / "notes.txt").read_text() == "const y=2"
    assert sorted(os.listdir(tmp_path)) == ["a.rules", "deep", "notes.txt"]
    assert cli("fmt", "--check", tmp_path).status == 0


def test_check_and_diff_write_nothing_and_exit_with_1(cli, untidy):
    checked, shown = cli("fmt", "--check", untidy, "--json"), cli("fmt", "--diff", untidy)
    assert (checked.status, shown.status) == (1, 1)
    assert checked.json == {"changed": [str(untidy)], "unchanged": [], "errors": [], "warnings": []}
    assert shown.out.split("\n")[2:] == ["@@ -1,2 +1,2 @@", ' rulebook a "Café"', "-const  x=1", "+const x = 1", ""]
    assert untidy.read_text(encoding="utf-8") == UNTIDY


def test_a_file_that_does_not_parse_is_untouched_and_the_others_are_formatted(cli, tmp_path, untidy):
    (tmp_path / "0.rules").write_text("const  y = (")
    outcome = cli("fmt", tmp_path, "--json")
    assert (outcome.status, [each["line"] for each in outcome.json["errors"]]) == (2, [1])
    assert (tmp_path / "0.rules").read_text() == "const  y = ("
    assert untidy.read_text(encoding="utf-8") == TIDY


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_encoding_mark_and_line_ends_are_kept(cli, untidy, mark, codec, newline):
    untidy.write_bytes(mark + UNTIDY.replace("\n", newline).encode(codec))
    assert cli("fmt", untidy).status == 0
    assert untidy.read_bytes() == mark + TIDY.replace("\n", newline).encode(codec)


def test_a_link_stays_a_link_and_permissions_are_kept(cli, tmp_path, untidy):
    untidy.chmod(0o640)
    (link := tmp_path / "link.rules").symlink_to(untidy)
    cli("fmt", link)
    assert link.is_symlink() and untidy.read_text(encoding="utf-8") == TIDY
    assert untidy.stat().st_mode & 0o777 == 0o640


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(cli, tmp_path, untidy, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    outcome = cli("fmt", untidy)
    assert outcome.status == 2 and "no space left" in outcome.err
    assert untidy.read_text(encoding="utf-8") == UNTIDY and os.listdir(tmp_path) == ["a.rules"]


def test_a_dash_formats_standard_input(capsysbinary, monkeypatch):
    from rulesdsl.cli.main import invoke

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"const  x=1\r\n")))
    assert invoke(["fmt", "-"]) == 0
    assert capsysbinary.readouterr().out == b"const x = 1\r\n"


def test_a_path_that_leads_nowhere_is_bad_input(cli, tmp_path):
    outcome = cli("fmt", tmp_path / "lost.rules", tmp_path, "--json")
    assert (outcome.status, len(outcome.json["errors"])) == (2, 2)
