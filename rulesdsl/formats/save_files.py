"""Creates, locks and appends to save files. None is overwritten, or appended to before it has been read whole."""

import contextlib
import io
import itertools
import os
import sys
from collections.abc import Iterable, Iterator

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.shell import command_line
from rulesdsl.formats import companions, saves
from rulesdsl.formats.text_files import no_such_file, unreadable, unwritable

MOST_BYTES = 500_000_000


class Unsaved(RulesError):
    """A move could not be written, so the game must not go on."""


def is_save(path: str) -> bool:
    if not os.path.isfile(path):
        return path.endswith(saves.SUFFIX)
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return path.endswith(saves.SUFFIX) or saves.looks_like_save(file.read(100))
    return False


def read_save(path: str) -> saves.Save:
    """Raises RulesError."""
    with _opened(path, "r") as file:
        return _parsed(path, file)


def read_header(path: str) -> saves.Header:
    """Without the moves. Raises RulesError."""
    with io.BufferedReader(_opened(path, "r")) as file:
        return saves.parse_save(path, file.readline(MOST_BYTES)).header


def unused_name(folder: str, stem: str) -> str:
    names = (os.path.join(folder, f"{stem}-{number}{saves.SUFFIX}") for number in itertools.count(1))
    free = (name for name in names if not os.path.lexists(name) and not os.path.lexists(companions.path_of(name)))
    return os.path.normpath(next(free))


class SaveFile:
    """A save that is open for more entries. Each reaches the operating system before `add` returns."""

    def __init__(self, path: str, file: io.FileIO, torn_at: int | None = None) -> None:
        self.path = path
        self._file = file
        self._torn_at = torn_at

    def add(self, entries: Iterable[saves.Entry | saves.Undone]) -> None:
        self.write(saves.entry_lines(entries))

    def write(self, data: bytes) -> None:
        with _writing(self.path):
            if data and self._torn_at is not None:
                self._file.truncate(self._torn_at)
                self._file.seek(self._torn_at - 1)
                if self._file.read(1) != b"\n":
                    data = b"\n" + data
                self._torn_at = None
            while data:
                data = data[self._file.write(data) :]

    def settle(self) -> None:
        """Make what has been added survive a power cut too."""
        with _writing(self.path):
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()


def create(path: str, header: saves.Header) -> SaveFile:
    """Raises RulesError."""
    if os.path.lexists(path):
        resume = command_line("play", str(path))
        fix = f"go on with it by `{resume}`, or choose another name" if is_save(path) else "choose another"
        raise RulesError(Diagnostic(f"`{path}` exists already, and is never overwritten", fix=fix))
    if os.path.lexists(left := companions.path_of(path)):  # its seats would lead to the new game
        raise Code.USAGE.error(f"`{left}` is left from an earlier game", fix="delete it, or choose another name")
    with _writing(path):
        file = io.FileIO(path, "x")
    _lock(path, file)
    save_file = SaveFile(path, file)
    save_file.write(saves.header_line(header))
    return save_file


def reopen(path: str) -> tuple[saves.Save, SaveFile]:
    """The file stays as it is until something is added. Raises RulesError."""
    with contextlib.ExitStack() as unless_read:
        file = unless_read.enter_context(_opened(path, "r+"))
        _lock(path, file)
        save = _parsed(path, file)
        unless_read.pop_all()
    return save, SaveFile(path, file, save.size)


def _opened(path: str, mode: str) -> io.FileIO:
    if not os.path.isfile(path):
        missing = not os.path.exists(path)
        message = f"`{path}` is not a file, so it is no save"
        raise RulesError(no_such_file(path) if missing else Diagnostic(message, code=Code.SYSTEM))
    try:
        return io.FileIO(path, mode)
    except OSError as error:
        raise RulesError(unreadable(path, error) if mode == "r" else unwritable(path, error)) from None


def _parsed(path: str, file: io.FileIO) -> saves.Save:
    if os.fstat(file.fileno()).st_size > MOST_BYTES:
        raise Code.LIMIT.error(f"`{path}` is larger than the limit for a save, {MOST_BYTES:,} bytes")
    return saves.parse_save(path, file.readall())


def _lock(path: str, file: io.FileIO) -> None:
    """Takes an exclusive lock, since two games that wrote to one save would ruin it."""
    if sys.platform != "win32" and sys.platform != "emscripten":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Code.SYSTEM.error(f"`{path}` is being played elsewhere", fix="quit that game first") from None
        except OSError:  # some network drives have no locks
            pass


@contextlib.contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unsaved(unwritable(path, error)) from None
