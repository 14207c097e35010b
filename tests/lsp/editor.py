"""A real client, talking to a real `rulesdsl lsp`. In the texts that tests give, `‸` is the cursor."""

import asyncio
import os
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

ROOT = Path(__file__).parent.parent.parent
LAYERED = Path(__file__).parent / "layered"
CURSOR = "‸"


def lines_of(text):
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z", text)


class Editor:
    def __init__(self, folder, encoding="utf-16"):
        self.folder = folder
        self.codec, self.size = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}[encoding]
        self.texts, self.version, self.registered = {}, 0, []
        self.loop = asyncio.new_event_loop()
        environment = {**os.environ, "RULESDSL_DEBUG": "1", "PYTHONPATH": str(ROOT)}
        config = ClientServerConfig([sys.executable, "-m", "rulesdsl", "lsp", "--stdio"], server_env=environment)
        self.client = self.run(config.start)
        abilities = client_capabilities("visual-studio-code")
        abilities.general.position_encodings = [encoding]
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(
            lambda params: self.registered.extend(params.registrations)
        )
        folders = [types.WorkspaceFolder(folder.as_uri(), "rules")]
        self.run(self.client.initialize_session, types.InitializeParams(abilities, workspace_folders=folders))
        self.settle()

    def run(self, function, *arguments):
        async def call():
            return await asyncio.wait_for(function(*arguments), 60)

        return self.loop.run_until_complete(call())

    def quit(self):
        self.run(self.client.shutdown_session)
        self.run(self.client.stop)
        self.loop.close()

    def reset(self):
        for name in list(self.texts):
            self.close(name)
        self.settle()  # with nothing open it reads no file, and has sent all that it found
        for uri in list(self.client.diagnostics):  # or the next test could take the last one's for its own
            self.until(uri, lambda found: not found)
        for each in self.folder.iterdir():
            shutil.rmtree(each) if each.is_dir() else each.unlink()
        shutil.copytree(LAYERED, self.folder, dirs_exist_ok=True)

    def settle(self):
        """By its answer to a request, the server has taken all that was sent before."""
        self.ask(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("?"))

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def name(self, uri):
        return os.path.relpath(unquote(uri.removeprefix("file://")), self.folder) if uri.startswith("file:") else uri

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.folder / name).read_text(encoding="utf-8")

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def type(self, name, text):
        """Open the buffer, or change it."""
        self.version += 1
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
            change = types.DidChangeTextDocumentParams(document, [types.TextDocumentContentChangeWholeDocument(text)])
            self.notify(types.TEXT_DOCUMENT_DID_CHANGE, change)
        else:
            item = types.TextDocumentItem(self.uri(name), "rules", self.version, text)
            self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def replace(self, name, old, new):
        assert old in self.text(name)
        self.type(name, self.text(name).replace(old, new, 1))

    def close(self, name):
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(self.document(name)))
        del self.texts[name]

    def write(self, name, text):
        """All at once: the server may be checking, and would report the faults of a file that is half written."""
        draft = self.folder.with_name("draft")
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.folder / name)

    def save(self, name):
        self.write(name, self.texts[name])
        self.notify(types.TEXT_DOCUMENT_DID_SAVE, types.DidSaveTextDocumentParams(self.document(name)))

    def notify(self, method, params):
        async def send():
            self.client.protocol.notify(method, params)

        self.run(send)

    def ask(self, method, params):
        return self.run(self.client.protocol.send_request_async, method, params)

    def at(self, name, marked, old=None):
        """Put the cursor in some words of the file, or in new words that replace `old`."""
        text = self.text(name)
        old = marked.replace(CURSOR, "") if old is None else old
        assert old in text
        before, _, after = text.replace(old, marked, 1).partition(CURSOR)
        self.type(name, before + after)
        lines = re.split(r"\r\n|\r|\n", before)
        position = types.Position(len(lines) - 1, len(lines[-1].encode(self.codec)) // self.size)
        return {"text_document": self.document(name), "position": position}

    def until(self, name, wanted):
        """The diagnostics of a file, once they are as wanted."""

        async def wait():
            while not wanted(found := self.client.diagnostics.get(self.uri(name), ())):
                await asyncio.sleep(0.01)
            return list(found)

        return self.run(wait)

    def offset(self, text, position):
        lines = lines_of(text)
        line = lines[position.line].encode(self.codec)[: position.character * self.size].decode(self.codec)
        return len("".join(lines[: position.line]) + line)

    def marked(self, uri, range_):
        """The file's name, and the line with the range in «»."""
        text = self.text(self.name(uri))
        start, end = self.offset(text, range_.start), self.offset(text, range_.end)
        line = lines_of(f"{text[:start]}«{text[start:end]}»{text[end:]}")[range_.start.line]
        return f"{self.name(uri)}: {line.strip()}"

    def apply(self, uri, edits):
        text = self.text(self.name(uri))
        spans = [(self.offset(text, e.range.start), self.offset(text, e.range.end), e.new_text) for e in edits]
        for start, end, new in sorted(spans, reverse=True):
            text = text[:start] + new + text[end:]
        return text
