import pytest

from tests.lsp.editor import Editor


@pytest.fixture(scope="session")
def running_editor(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("my rules é").resolve())
    yield editor
    editor.quit()


@pytest.fixture
def editor(running_editor):
    """With a fresh copy of layered/ as its workspace. The server must not fail, even quietly."""
    running_editor.reset()
    running_editor.client.log_messages.clear()
    yield running_editor
    assert [each.message for each in running_editor.client.log_messages] == []
