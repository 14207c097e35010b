import os

import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.formats.text_files import MOST_BYTES, decode, read_source


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_every_system_gives_the_same_text(tmp_path, mark, end):
    (tmp_path / "a").write_bytes(mark + "é".encode() + end + b"b" + end)
    assert read_source(tmp_path / "a").text == "é\nb\n"


def test_a_byte_from_another_encoding_is_pointed_at(tmp_path):
    (tmp_path / "a").write_bytes("é\r\nArmé".encode()[:-2] + b"\xe9e")
    with pytest.raises(RulesError, match="0xE9") as caught:
        read_source(tmp_path / "a")
    span = caught.value.diagnostics[0].span
    assert (span.line, span.column) == (2, 4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "there is no file"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: path.write_bytes(b"PK\3\4\x14\0\0\0\x08\0\xff"), "not a text file"),
        (lambda path: path.write_bytes(b"#" * (MOST_BYTES + 1)), "larger than the limit"),
        (lambda path: path.symlink_to(path), "cannot be read"),
        (lambda path: os.mkfifo(path), "not an ordinary file"),
    ],
)
def test_what_is_not_a_text_file_gives_its_cause(tmp_path, make, cause):
    make(tmp_path / "a")
    with pytest.raises(RulesError, match=cause):
        read_source(tmp_path / "a")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "cp932"])
def test_a_text_can_be_written_back_as_it_came(encoding):
    data = f"title: {'射撃表' if encoding == 'cp932' else 'Jäger'}\r\n".encode(encoding)
    decoded = decode(data, "a")
    assert decoded.text.replace("\n", decoded.newline).encode(decoded.encoding) == data
    assert bool(decoded.warnings) == encoding.startswith("cp")


@pytest.mark.parametrize("text", ["", "plain", "\x1b[0m", "# note\n" * 50_000 + "Jäger"], ids=len)
def test_utf8_needs_no_warning_however_little_shows_that_it_is(text):
    decoded = decode(text.encode(), "a")
    assert (decoded.text, decoded.encoding, decoded.warnings) == (text, "utf-8", ())


def test_curly_quotes_from_windows_are_not_taken_for_japanese():
    assert decode("title: “x”\n".encode("cp1252"), "a").text == "title: “x”\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-be"])
def test_new_text_is_encoded_as_the_file_was(codec, newline):
    decoded = decode(f"\ufefftitle: Dawn{newline}".encode(codec), "a")
    assert decoded.encode("title: Jäger\n") == f"\ufefftitle: Jäger{newline}".encode(codec)


def test_a_letter_that_a_legacy_encoding_lacks_makes_the_file_utf8():
    decoded = decode("title: Jäger\r\n".encode("cp1252"), "a")
    assert decoded.encode("title: Łódź\n") == "title: Łódź\r\n".encode()
