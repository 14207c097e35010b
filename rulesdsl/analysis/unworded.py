"""Finds what a player could still be shown as code: texts that hold some, and things that have only their names."""

import re
from collections.abc import Iterable, Iterator, Mapping

import attrs

from rulesdsl.base.source import Span
from rulesdsl.book import code, model
from rulesdsl.book.schema import REDEAL, SCORE, About, Form, outward
from rulesdsl.book.types import Plain
from rulesdsl.book.vocabulary import HOLE, Verb
from rulesdsl.book.words.subjects import key_of
from rulesdsl.kernel.setup import Setup

_CODE = re.compile(
    r"""`[^`]*` | \w*[^\W_]_\w+ | (?<![\w@.])[a-z]{2,}\.[a-z]{2,}\b | \b[a-z]\w*\((?!s\))[^)]*\) | \[[^\]]*\]
    | \b(?:none|true|false)\b | [=!<>]= | \s[=<>*/%]\s | \d\.\.\d""",
    re.VERBOSE,
)
_CODED_NAME = re.compile(r"[a-z]\d+|_.*|.*_")  # `c7`, `none_`
_CODED_ID = re.compile(r".*(?:_|[a-z]\d).*")


@attrs.frozen
class Unworded:
    subject: str
    why: str
    fix: str
    span: Span | None


def unworded(book: model.Book, scenarios: Mapping[str, Setup]) -> list[Unworded]:
    finder = _Finder(book)
    found = [*finder.slots(), *finder.members(), *finder.routines(), *finder.words()]
    found += (each for name, setup in scenarios.items() for each in finder.units(name, setup))
    return list(dict.fromkeys(found))


class _Finder:
    def __init__(self, book: model.Book) -> None:
        self._book, self._schema, self._vocabulary = book, book.schema, book.schema.vocabulary

    def _has(self, subjects: Iterable[str], *verbs: Verb, key: str = "") -> bool:
        return any(self._vocabulary.sayings(subject, verb, key) for subject in subjects for verb in verbs)

    def _named(self, subjects: list[str], about: About, *stand_ins: Verb) -> Iterator[Unworded]:
        """Something that is shown by its title, unless its words have one of the `stand_ins`."""
        if self._has(subjects, Verb.NAME, Verb.HIDDEN):
            return
        if about.title:
            yield from _in_text(subjects[0], "its title", about.title, about.span, f'words {subjects[0]}: "…"')
        elif not self._has(subjects, *stand_ins):
            yield Unworded(
                subjects[0],
                "it is shown by its name",
                f'give it a title, or a name: words {subjects[0]}: "…"',
                about.span,
            )

    def slots(self) -> Iterator[Unworded]:
        schema = self._schema
        for slot in schema.declared_slots:
            subjects = schema.subjects_of(slot, slot.kind)
            if not (slot.kind and self._has(schema.lineage(slot.kind), Verb.HIDDEN)):
                yield from self._named(subjects, slot.about)

    def members(self) -> Iterator[Unworded]:
        for name, enum in self._schema.enums.items():
            for member in enum.type.members:
                about = enum.rows[member]
                if _CODED_NAME.fullmatch(member) and not self._has([name], Verb.MEMBER, key=member):
                    yield Unworded(
                        f"{name}.{member}", "it is shown by its name", f'words {name}: {member} "…"', about.span
                    )
                if enum.attributes and about.title != enum.about.title:
                    yield from _in_text(f"{name}.{member}", "its note", about.title, about.span)

    def routines(self) -> Iterator[Unworded]:
        unseen = {SCORE, REDEAL, *self._schema.looks}
        for name, routine in self._book.routines.items():
            subject, signature = self._schema.declared_name(name), routine.signature
            if subject in unseen or self._has([subject], Verb.HIDDEN):
                continue
            if (
                name == subject
                and signature.form is not Form.MENU
                and not (isinstance(routine, model.Define) and routine.asks)
            ):
                yield from self._named([subject], signature.about, Verb.HOLDS, Verb.MEANS)
            yield from self._texts(subject, routine)
            if isinstance(routine, model.Flowchart | model.Menu):
                for step in model.steps_of(routine):
                    yield from self._named([f"{subject}.{step.name}"], step.about)
            if isinstance(routine, model.Modifiers):
                for line in routine.lines:
                    if not self._has([subject], Verb.LABEL, key=line.label):
                        yield from _in_text(
                            subject, "a label", line.label, line.about.span, f'words {subject}: label "…" as "…"'
                        )
            rolls = any(isinstance(node, code.Roll) for node in code.walk(routine))
            if rolls and signature.result is Plain.BOOL and not self._has([subject], Verb.GIVES):
                fix = f'words {subject}: gives "…" if result else "…"'
                yield Unworded(subject, "its roll gives a bare yes or no", fix, signature.about.span)

    def _texts(self, subject: str, routine: model.Routine) -> Iterator[Unworded]:
        if isinstance(routine, model.Define) and routine.asks and not self._has([subject], Verb.ASKS):
            yield from _in_text(subject, "its question", key_of(routine.asks), routine.asks.span)
        for node in code.walk(routine):
            match node:
                case code.Say(text) if self._has([subject], Verb.SAYS, key=key_of(text)):
                    pass
                case code.Say(text) | code.Ask(_, text) | code.Manual(text):
                    yield from _in_text(subject, "a text", key_of(text), text.span)
                case code.Choose(_, text) | code.ChooseSome(_, text) | code.ChooseAction(_, text):
                    yield from _in_text(subject, "a question", key_of(text), text.span)
                case code.Require(_, reason):
                    if not self._has(list(outward(subject)), Verb.REFUSAL, key=key_of(reason)):
                        fix = f'words {subject}: refusal "…" as "…"'
                        yield from _in_text(subject, "a reason", key_of(reason), reason.span, fix)

    def words(self) -> Iterator[Unworded]:
        for clause, sayings in self._vocabulary.clauses.items():
            for saying in sayings:
                text = HOLE.sub("", f"{saying.text} {saying.plural}")
                yield from _in_text(clause.subject or "rulebook", "a text of its words", text, saying.span)

    def units(self, scenario: str, setup: Setup) -> Iterator[Unworded]:
        for unit, kind in setup.units.items():
            is_named = unit in setup.names or (".name", unit) in setup.cells
            if _CODED_ID.fullmatch(unit) and not (
                is_named or self._has(self._schema.lineage(kind), Verb.CALLED, Verb.HIDDEN)
            ):
                why, fix = f"it is shown by its id in `{scenario}`", f"names: {{{unit}: …}}"
                yield Unworded(unit, why, fix, self._schema.scenarios[scenario].about.span)


def _in_text(subject: str, what: str, text: str, span: Span | None, fix: str = "reword it") -> Iterator[Unworded]:
    if found := _CODE.search(text):
        yield Unworded(subject, f"{what} holds “{found[0].strip()}”", fix, span)
