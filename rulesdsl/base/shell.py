"""Writes `rulesdsl` commands for people to paste, quoted for the shells of this system.

On Windows one line must serve both cmd and PowerShell. They agree about double quotes, except that cmd still expands
`%` and `!` inside them, PowerShell expands `$` and the backtick, and each has its own way to write a quote. No quoting
of such a word suits both, so it is kept from the shell: the command starts with `--escaped`, each troublesome byte is
written as `~` and two hex digits, and `rulesdsl` turns them back.
"""

import glob
import re
import shlex
import sys
from collections.abc import Sequence

WINDOWS = sys.platform == "win32"
ESCAPED = "--escaped"

_PROGRAM = "rulesdsl"
_EMPTY = "~"  # Windows PowerShell drops an empty argument
# PowerShell cuts a bare word that starts with a dash at its first `.` or `:`, and reads `--` itself.
_BARE = re.compile(r"--?\w[\w-]*|[\w./][\w./:=+-]*", re.ASCII)
# PowerShell takes curly quotes for straight ones. A last backslash would escape the closing quote.
_UNQUOTABLE = re.compile(r'["“”„%$`]|!(?!=)|\\\Z')
_FILE_NAME = re.compile(r"[^=]*\.(rules|ya?ml|jsonl|[ct]sv|xlsx|tm[xj])|([^=]*[\\/])?\*", re.IGNORECASE)


def command_line(*arguments: str) -> str:
    """`rulesdsl` with these arguments, each of which reaches it as it is, whatever it holds."""
    if any(map(_needs_escapes, arguments)):
        arguments = (ESCAPED, *map(_escaped, arguments))
    return " ".join([_PROGRAM, *map(_quoted, arguments)])


def unescaped(arguments: Sequence[str]) -> list[str]:
    """A program's arguments as they were meant, which is as they are unless the first is `--escaped`."""
    if not arguments or arguments[0] != ESCAPED:
        return list(arguments)
    words = ("" if word == _EMPTY else word for word in arguments[1:])
    return [re.sub(r"(?:~[0-9A-Fa-f]{2})+", _characters, word) for word in words]


def with_wildcards_expanded(arguments: Sequence[str]) -> list[str]:
    """The shells of Windows leave that to us. They do not tell us what was quoted, so only file names are touched."""
    expanded = []
    for word in arguments:
        is_pattern = WINDOWS and ("*" in word or "?" in word) and _FILE_NAME.fullmatch(word)
        expanded += (sorted(glob.glob(word.replace("[", "[[]"))) if is_pattern else []) or [word]
    return expanded


def _needs_escapes(word: str) -> bool:
    """What cannot be printed cannot be pasted, on any system."""
    return not word.isprintable() or (WINDOWS and (not word or bool(_UNQUOTABLE.search(word))))


def _escaped(word: str) -> str:
    unsafe = {found.start() for found in _UNQUOTABLE.finditer(word)} if WINDOWS else set()
    letters = (
        _in_hex(char) if place in unsafe or char == "~" or not char.isprintable() else char
        for place, char in enumerate(word)
    )
    return "".join(letters) or _EMPTY


def _in_hex(char: str) -> str:
    return "".join(f"~{byte:02X}" for byte in char.encode(errors="surrogatepass"))


def _characters(escapes: re.Match[str]) -> str:
    try:
        return bytes.fromhex(escapes[0].replace("~", "")).decode(errors="surrogatepass")
    except UnicodeDecodeError:  # typed by hand: it stands for itself
        return escapes[0]


def _quoted(word: str) -> str:
    if not WINDOWS:
        return shlex.quote(word)
    return word if _BARE.fullmatch(word) else f'"{word}"'
