import shutil

import pytest

from rulesdsl.project.project import Project
from tests.conftest import EXAMPLES


class Desk:
    """A folder with the sample rulebook, in which files are saved and imported."""

    def __init__(self, cli, folder):
        self.cli, self.folder = cli, folder

    def save(self, name, content, encoding="utf-8"):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return name

    def text(self, name):
        return (self.folder / name).read_bytes().decode()

    def run(self, kind, *arguments, book="valley.rules"):
        return self.cli("import", kind, book, *arguments)

    def setup(self, kind, *arguments, book="valley.rules"):
        outcome = self.run(kind, *arguments, "-o", "s.yaml", "--force", book=book)
        assert outcome.status == 0, outcome.err
        self.warnings = outcome.err
        return Project(book).scenario("s.yaml")

    def refusal(self, kind, *arguments, book="valley.rules"):
        before = {each: each.read_bytes() for each in self.folder.iterdir()}
        outcome = self.run(kind, *arguments, book=book)
        assert (outcome.status, outcome.out) == (2, "")
        assert {each: each.read_bytes() for each in self.folder.iterdir()} == before
        return outcome.err


@pytest.fixture
def desk(cli, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES / "import", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Desk(cli, tmp_path)
