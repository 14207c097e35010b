"""A file is read once, until its text changes."""

from rulesdsl.base.read_once import read_once
from rulesdsl.base.source import Source


def test_the_two_latest_texts_of_each_file_are_kept():
    read = []
    upper = read_once(lambda source: read.append(source.name + source.text) or source.text.upper())
    given = [upper(Source(*each)) for each in ["ax", "bx", "ax", "ay", "ax", "ay", "az", "ax", "bx"]]
    assert "".join(given) == "XXXYXYZXX"
    assert read == ["ax", "bx", "ay", "az", "ax"]
