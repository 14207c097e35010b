"""The LSP server: request handlers, and debounced publishing of diagnostics. Other modules compute the answers."""

import asyncio
import contextlib
import difflib
import itertools
import logging
import os
import re
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.metadata import distributions
from typing import Any, Protocol, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.source import Source, Span
from rulesdsl.lsp import navigation
from rulesdsl.lsp.capabilities import Capabilities, capabilities_of
from rulesdsl.lsp.completion import complete
from rulesdsl.lsp.diagnostics import quick_fixes, shown
from rulesdsl.lsp.outline import OutlineItem, outline
from rulesdsl.lsp.positions import Positions
from rulesdsl.lsp.rename import RenameRefused, renamable, rename
from rulesdsl.lsp.signature_help import call_at
from rulesdsl.lsp.workspace import Workspace, is_scenario
from rulesdsl.syntax.formatter.verify import formatted

Handler = TypeVar("Handler", bound=Callable[..., Any])

PAUSE = 0.15  # seconds without a keystroke, after which the rules are checked
_WATCHED = "**/*.{rules,yaml,yml,csv,tsv,md}"
_MOST_SYMBOLS = 500
_HANDLERS: list[tuple[str, object, Callable[..., Any]]] = []


class _AtPosition(Protocol):
    text_document: types.TextDocumentIdentifier
    position: types.Position


class Server(LanguageServer):
    """Mutable. Everything runs on one thread, so an answer always goes with the text that was last sent."""

    def __init__(self) -> None:
        version = next((each.version for each in distributions(name="rulesdsl")), "")  # a checkout has none
        # Files are short, and whole texts leave no room for two opinions on where a line ends.
        super().__init__("rulesdsl", version, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.positions = Positions()
        self.rules = Workspace()
        self.supports = Capabilities()
        self.was_shut_down, self.status = False, 0
        self.versions: dict[str, int] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._scenarios_due = False
        self._in_scenarios: dict[str, list[Diagnostic]] = {}  # and in prose; by root, as of the last save
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._touched: set[str] = set()
        for method, options, handler in _HANDLERS:
            self.feature(method, options)(self._guarded(handler))

    def at(self, params: _AtPosition) -> tuple[Source, int]:
        source = self.rules.source(self.positions.path(params.text_document.uri))
        return source, self.positions.offset(source, params.position)

    def take(self, uri: str, text: str, number: int) -> None:
        path, text = self.positions.opened(uri, text)
        self.rules.edit(path, text)
        self.versions[path] = number
        self._touched.add(path)

    def check_soon(self, *, scenarios: bool, pause: float = 0) -> None:
        self._scenarios_due |= scenarios
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(pause, self._guarded(Server._check), None)

    def _check(self, _: None) -> None:
        if self.was_shut_down:
            return
        files, found = self.rules.files(), defaultdict[str, dict[Diagnostic, None]](dict)
        due, self._scenarios_due = self._scenarios_due, False
        earlier, self._in_scenarios = self._in_scenarios, {}
        for book in self.rules.open_books():
            kept = (
                each for each in earlier.get(book.root, ()) if each.span and each.span.source.name not in self._touched
            )
            self._in_scenarios[book.root] = (
                [*book.scenario_faults(files), *book.prose_faults(files)] if due else list(kept)
            )
            home = next((path for path in self.rules.buffers if path.startswith(book.root)), book.root)
            for fault in (*book.diagnostics(files), *self._in_scenarios[book.root]):
                found[os.path.realpath(fault.span.source.name) if fault.span else home][fault] = None
        for path in sorted({*found, *self._published, *self._touched}):
            faults = [shown(fault, self.positions) for fault in found[path]]
            if path in self._touched or faults != self._published.get(path, []):
                params = types.PublishDiagnosticsParams(self.positions.uri(path), faults, self.versions.get(path))
                self.text_document_publish_diagnostics(params)
            self._published[path] = faults
        self._published, self._touched = {path: each for path, each in self._published.items() if each}, set()

    def _guarded(self, handler: Callable[..., Any]) -> Callable[[Any], Any]:
        def guarded(params: Any = None) -> Any:
            try:
                return handler(self, params)
            except RenameRefused as refusal:
                raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed) from None
            except RulesError:  # a file cannot be read or parsed, and its diagnostics say so
                return None
            except Exception as error:
                message = f"rulesdsl itself failed ({type(error).__name__}: {error}); please report it, with the files"
                message += f"\n{traceback.format_exc()}" if os.environ.get("RULESDSL_DEBUG") else ""
                self.window_log_message(types.LogMessageParams(types.MessageType.Error, message))
                return None

        return guarded


def serve() -> int:
    """The exit status, which by the protocol is 1 for `exit` without `shutdown`."""
    logging.getLogger("pygls").addHandler(logging.NullHandler())  # or it prints a traceback for each refusal
    server = Server()
    with open(sys.stdout.fileno(), "wb", closefd=False) as out:  # pygls closes what it is given
        server.start_io(stdout=out)
    return server.status


def _on(method: str, options: object = None) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _HANDLERS.append((method, options, handler))
        return handler

    return register


@_on(types.INITIALIZE)
def _initialize(server: Server, params: types.InitializeParams) -> None:
    server.supports = capabilities_of(params.capabilities)


@_on(types.SHUTDOWN)
def _shutdown(server: Server, _: None) -> None:
    server.was_shut_down = True


@_on(types.EXIT)
def _exit(server: Server, _: None) -> None:
    server.status = 0 if server.was_shut_down else 1


# Document synchronisation


@_on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _folders_changed(server: Server, _: object) -> None:
    uris = list(server.workspace.folders) or [server.workspace.root_uri or ""]
    server.rules.folders = [server.positions.path(uri) for uri in uris if uri.startswith("file:")]
    server.positions.home = next(iter(server.rules.folders), server.positions.home)


@_on(types.INITIALIZED)
def _initialized(server: Server, params: types.InitializedParams) -> None:
    encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
    server.positions.encoding = types.PositionEncodingKind(encoding).value
    _folders_changed(server, params)
    supported = server.client_capabilities.workspace
    if supported and supported.did_change_watched_files and supported.did_change_watched_files.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))


@_on(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.take(params.text_document.uri, params.text_document.text, params.text_document.version)
    server.check_soon(scenarios=True)


@_on(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    for change in params.content_changes[-1:]:
        server.take(document.uri, change.text, document.version)
    server.check_soon(scenarios=is_scenario(document.uri), pause=PAUSE)


@_on(types.TEXT_DOCUMENT_DID_SAVE)
@_on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _saved(server: Server, _: object) -> None:
    server.rules.look_again()
    server.check_soon(scenarios=True)


@_on(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    path = server.positions.path(params.text_document.uri)
    server.rules.close(path)
    server.versions.pop(path, None)
    server.check_soon(scenarios=True)


# Language features


@_on(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", "@"]))
def _completion(server: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    typed, offers = complete(server.rules, *server.at(params))
    replaced = server.positions.range(typed)
    return [
        types.CompletionItem(
            offer.text,
            kind=offer.kind if offer.kind in server.supports.completion_kinds else None,
            detail=offer.detail or None,
            documentation=offer.caption or None,
            sort_text=f"{offer.rank}{offer.text}",
            filter_text=offer.text if typed.text.startswith("`") else offer.text.lstrip("`"),
            text_edit=types.TextEdit(replaced, offer.text),
        )
        for offer in offers
    ]


@_on(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(trigger_characters=["(", ","]))
def _signature(server: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    source, offset = server.at(params)
    if (call := call_at(server.rules.snapshot_of(source.name), source, offset)) is None:
        return None
    label, parameters = f"{call.name}(", []
    for place, (_, text) in enumerate(call.parameters):
        if place:
            label += ", "
        offsets = server.positions.units(label), server.positions.units(label + text)
        parameters.append(types.ParameterInformation(offsets if server.supports.label_offsets else text))
        label += text
    signature = types.SignatureInformation(f"{label}){call.result}", call.caption or None, parameters)
    return types.SignatureHelp([signature], 0, len(parameters) if call.active is None else call.active)


@_on(types.TEXT_DOCUMENT_HOVER)
def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    found = navigation.hover(server.rules, *server.at(params))
    return types.Hover(server.supports.readable(found[1]), server.positions.range(found[0])) if found else None


@_on(types.TEXT_DOCUMENT_DEFINITION)
def _definition(server: Server, params: types.DefinitionParams) -> list[types.Location]:
    return list(map(server.positions.location, navigation.definitions(server.rules, *server.at(params))))


@_on(types.TEXT_DOCUMENT_REFERENCES)
def _references(server: Server, params: types.ReferenceParams) -> list[types.Location]:
    spans = navigation.references(server.rules, *server.at(params), declarations=params.context.include_declaration)
    return list(map(server.positions.location, spans))


@_on(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(server: Server, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder:
    span = renamable(server.rules, *server.at(params))
    return types.PrepareRenamePlaceholder(server.positions.range(span), span.text)


@_on(types.TEXT_DOCUMENT_RENAME)
def _rename(server: Server, params: types.RenameParams) -> types.WorkspaceEdit:
    edits = rename(server.rules, *server.at(params), params.new_name)
    changes = defaultdict(list)
    for span in sorted(edits, key=lambda each: each.start):
        changes[server.positions.uri(span.source.name)].append(
            types.TextEdit(server.positions.range(span), edits[span])
        )
    return types.WorkspaceEdit(dict(changes))


@_on(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(
    server: Server, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    kind = server.supports.outline_kind

    def symbol(each: OutlineItem) -> types.DocumentSymbol:
        whole, selected = server.positions.range(each.whole), server.positions.range(each.selected)
        inner = list(map(symbol, each.inner))
        return types.DocumentSymbol(each.name, kind(each.kind), whole, selected, detail=each.detail, children=inner)

    items = outline(server.rules.parsed(server.positions.path(params.text_document.uri)))
    if server.supports.nested_symbols:
        return list(map(symbol, items))
    return [
        types.SymbolInformation(
            server.positions.location(each.whole), each.name, kind(each.kind), container_name=owner or None
        )
        for item in items
        for each, owner in item.flattened()
    ]


@_on(types.WORKSPACE_SYMBOL)
def _symbols(server: Server, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    """A name matches if it has the query's letters in order, and a title or citation if it holds the query."""
    query, kind = params.query.casefold(), server.supports.search_kind

    def matches(item: OutlineItem) -> bool:
        letters = iter(item.name.casefold())
        return all(letter in letters for letter in query) or query in item.detail.partition(" ")[2].casefold()

    found = [(item, owner) for item, owner in _all_items(server.rules) if matches(item)]
    found.sort(key=lambda each: (each[0].name.casefold() != query, query not in each[0].name.casefold()))
    return [
        types.SymbolInformation(
            server.positions.location(each.selected), each.name, kind(each.kind), container_name=owner
        )
        for each, owner in found[:_MOST_SYMBOLS]
    ]


def _all_items(workspace: Workspace) -> Iterator[tuple[OutlineItem, str]]:
    for path in workspace.known_files():
        with contextlib.suppress(RulesError):
            for item in outline(workspace.parsed(path)):
                yield from item.flattened()


@_on(types.TEXT_DOCUMENT_FORMATTING)
def _format(server: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    """Only the lines that change are replaced, so that the cursor, marks and folds stay where they are."""
    path = server.positions.path(params.text_document.uri)
    source = server.rules.source(path)
    newline = "\r\n" if "\r\n" in server.rules.buffers.get(path, "") else "\n"
    old, new = (re.findall(r".*\n|.+", text) for text in (source.text, formatted(source)))
    starts = [0, *itertools.accumulate(map(len, old))]
    return [
        types.TextEdit(
            server.positions.range(Span(source, starts[first], starts[last])),
            "".join(new[start:end]).replace("\n", newline),
        )
        for tag, first, last, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


@_on(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix]))
def _fixes(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if not server.supports.edits_as_actions:
        return []
    source = server.rules.source(server.positions.path(params.text_document.uri))
    asked = Span(source, *(server.positions.offset(source, each) for each in (params.range.start, params.range.end)))
    return quick_fixes(server.rules.book_of(source.name).diagnostics(server.rules.files()), asked, server.positions)
