"""The client's LSP capabilities, and fallbacks for those that it lacks."""

import re
from collections.abc import Collection
from typing import Any

import attrs
from lsprotocol import types

_FIRST_KINDS = range(1, 19)  # of symbols and of completions: those in the protocol's first version
_OLDER_KINDS = {
    types.SymbolKind.Struct: types.SymbolKind.Class,
    types.SymbolKind.EnumMember: types.SymbolKind.Constant,
    types.SymbolKind.Event: types.SymbolKind.Method,
}


@attrs.frozen(kw_only=True)
class Capabilities:
    nested_symbols: bool = False
    markdown: bool = False
    label_offsets: bool = False
    edits_as_actions: bool = False
    completion_kinds: Collection[int] = _FIRST_KINDS
    outline_kinds: Collection[int] = _FIRST_KINDS
    search_kinds: Collection[int] = _FIRST_KINDS

    def outline_kind(self, kind: types.SymbolKind) -> types.SymbolKind:
        return kind if kind in self.outline_kinds else _OLDER_KINDS.get(kind, kind)

    def search_kind(self, kind: types.SymbolKind) -> types.SymbolKind:
        return kind if kind in self.search_kinds else _OLDER_KINDS.get(kind, kind)

    def readable(self, content: types.MarkupContent) -> types.MarkupContent:
        """`content` is a fenced block and then escaped prose, as `navigation.markdown` makes it."""
        if self.markdown:
            return content
        opening, _, rest = content.value.partition("\n")
        code, _, prose = rest.partition("\n" + opening.removesuffix("rules"))
        return types.MarkupContent(types.MarkupKind.PlainText, code + re.sub(r"\\(.)", r"\1", prose))


def capabilities_of(client: types.ClientCapabilities) -> Capabilities:
    def said(path: str) -> Any:
        found: Any = client
        for name in path.split("."):
            found = found and getattr(found, name)
        return found

    return Capabilities(
        nested_symbols=bool(said("text_document.document_symbol.hierarchical_document_symbol_support")),
        markdown=types.MarkupKind.Markdown in (said("text_document.hover.content_format") or ()),
        label_offsets=bool(
            said("text_document.signature_help.signature_information.parameter_information.label_offset_support")
        ),
        edits_as_actions=bool(said("text_document.code_action.code_action_literal_support")),
        completion_kinds=said("text_document.completion.completion_item_kind.value_set") or _FIRST_KINDS,
        outline_kinds=said("text_document.document_symbol.symbol_kind.value_set") or _FIRST_KINDS,
        search_kinds=said("workspace.symbol.symbol_kind.value_set") or _FIRST_KINDS,
    )
