"""Runs the formatter on a file's bytes, and keeps its encoding, byte order mark and line ends."""

import codecs

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.base.source import Source
from rulesdsl.formats.text_files import Decoded, decode
from rulesdsl.syntax.formatter.verify import formatted

# Python's codecs for these write the mark and the bytes in the machine's order, whichever the file had.
_BIG_ENDIAN = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}


@attrs.frozen
class Reformatted:
    before: str
    after: str
    data: bytes  # `after`, with the file's encoding, byte order mark and line ends
    warnings: tuple[Diagnostic, ...]

    @property
    def changed(self) -> bool:
        return self.before != self.after


def reformat(data: bytes, path: str) -> Reformatted:
    """Raises RulesError."""
    decoded = decode(data, path)
    text = formatted(Source(path, decoded.text))
    if text != decoded.text:
        data = _encoded(text, decoded, data)
        if decode(data, path).text != text:
            message = f"`{path}` is left as it is, since once formatted it would be taken for another encoding"
            raise Code.BAD_FILE.error(message, fix="save the file again, choosing UTF-8 as its encoding")
    return Reformatted(decoded.text, text, data, decoded.warnings)


def _encoded(text: str, decoded: Decoded, original: bytes) -> bytes:
    raw = original.decode(decoded.encoding)
    text = text.replace("\n", "\r" if "\r" in raw and "\n" not in raw else decoded.newline)
    mark = _BIG_ENDIAN.get(decoded.encoding)
    if mark and original.startswith(mark):
        return mark + text.encode(f"{decoded.encoding}-be")
    return text.encode(decoded.encoding)
