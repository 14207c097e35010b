"""Runs the formatter on a file's bytes, and keeps its encoding, byte order mark and line ends."""

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic
from rulesdsl.base.source import Source
from rulesdsl.formats.text_files import decode
from rulesdsl.syntax.formatter.verify import formatted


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
        data = decoded.encode(text)
        if decode(data, path).text != text:
            message = f"`{path}` is left as it is, since once formatted it would be taken for another encoding"
            raise Code.BAD_FILE.error(message, fix="save the file again, choosing UTF-8 as its encoding")
    return Reformatted(decoded.text, text, data, decoded.warnings)
