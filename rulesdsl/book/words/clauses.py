"""Checks every layer's `words`, and keeps for each clause the texts of the last layer that gave it.

Words never break a layer. Where one has changed something that its base's words speak of, so that they no longer
check, those words are dropped without a message: they are reported when that base is checked by itself.
"""

import collections
import contextlib
from collections.abc import Iterator, Mapping

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Span
from rulesdsl.book import code, model
from rulesdsl.book.editor.incremental import Reuse
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.expressions.dispatch import Checker
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.layers.sources import rulebook_of
from rulesdsl.book.layers.stack import Written
from rulesdsl.book.symbol_table import SymbolTable
from rulesdsl.book.tree_queries import some_of
from rulesdsl.book.typing.writes import Writes
from rulesdsl.book.vocabulary import NEGATED, Clause, Saying, Verb, Vocabulary
from rulesdsl.book.words.sayings import SayingChecker, plain_saying
from rulesdsl.book.words.subjects import Names, Subject, Subjects, key_as_filed
from rulesdsl.syntax import tree

_ANYTHING = ""  # any text may speak of an enum or a kind; a routine can be replaced only by one that fits its callers
_UNSPOKEN = (Verb.NAME, Verb.MEMBER)  # clauses that are written with no verb
_FLAGS = (Verb.HIDDEN, Verb.SHOWN, Verb.BOXED, Verb.ATTACK, Verb.DRASTIC)
_OPPOSITES = {Verb.HIDDEN: Verb.SHOWN, Verb.SHOWN: Verb.HIDDEN}
_FIXED = (Verb.NAME, Verb.MEMBER, Verb.TERM, Verb.GROUP, Verb.SEARCH, Verb.EMPTY, Verb.UNNAMED)  # with no holes
_PROVISOS = (Verb.SUCCEEDS, Verb.USUAL)  # a condition, with no text
_LOOKING_BACK = (Verb.ENDS, Verb.SUMMARY, Verb.GIVES, Verb.SUCCEEDS)
_KEY_NOUNS = {
    Verb.MEMBER: "member",
    Verb.TERM: "parameter or local",
    Verb.ASKS: "parameter",
    Verb.LABEL: "line",
    Verb.REFUSAL: "`require` with the reason",
    Verb.SAYS: "`say` of",
}
_FORMS = {
    Verb.NAME: '"…"',
    Verb.MEMBER: 'member "…"',
    Verb.TERM: 'term parameter "…"',
    Verb.LABEL: 'label "its label" as "…"',
    Verb.REFUSAL: 'refusal "its reason" as "…"',
    Verb.SAYS: 'says "its text" as "…"',
    Verb.HOLDS: 'holds "…" else "…"',
    Verb.REJECTS: 'rejects "…" if condition',
    Verb.USUAL: "usual if condition",
    Verb.SUCCEEDS: "succeeds if condition",
    **{flag: flag.value for flag in _FLAGS},
}

_Checked = tuple[Clause, Saying, model.SayingCode | None]


def check_words(
    symtab: SymbolTable, writes: Writes, routines: Mapping[str, model.Routine], reuse: Reuse
) -> tuple[Vocabulary, tuple[model.SayingCode, ...]]:
    checker = _WordsChecker(symtab, writes, Subjects(symtab, routines, reuse.memo or Memo()), reuse)
    for written in symtab.stack.words:
        checker.check(written.node, written.layer)
    bodies: list[model.SayingCode] = []
    clauses: dict[Clause, tuple[Saying, ...]] = {}
    for clause, saying, body in (each for found in checker.in_force.values() for each in found):
        filed = attrs.evolve(saying, code=len(bodies) if body else None, layer=rulebook_of(saying.layer))
        clauses[clause] = (*clauses.get(clause, ()), filed)
        bodies += [body] if body else []
    return Vocabulary(clauses, dict(_sublists(routines))), tuple(bodies)


class _WordsChecker:
    """Mutable."""

    def __init__(self, symtab: SymbolTable, writes: Writes, subjects: Subjects, reuse: Reuse) -> None:
        self._symtab, self._writes, self._subjects, self._reuse = symtab, writes, subjects, reuse
        self._changers: dict[str, set[str]] = collections.defaultdict(set)  # by the first name of what they change
        for symbol, part, edit in symtab.stack.log:
            is_data_replaced = (
                not part and isinstance(symbol.node, tree.Data) and not isinstance(symbol.node, tree.Const)
            )
            first_name = symbol.node.menu.text if isinstance(symbol.node, tree.Action) else symbol.name
            self._changers[_ANYTHING if is_data_replaced else first_name].add(edit.layer)
        self.in_force: dict[Clause, list[_Checked]] = {}

    @property
    def _faults(self) -> Faults:
        return self._symtab.faults

    def check(self, node: tree.Words, layer: str) -> None:
        for path in node.subjects:
            changers = self._changers[path.names[0].text] | self._changers[_ANYTHING]
            may_be_outdated = not all(self._symtab.sees(layer, other) for other in changers)
            with self._trial(may_be_outdated):
                subject = self._subjects.find(path, layer)
            for phrasing in node.phrasings if subject else ():
                with self._trial(may_be_outdated) as faults:
                    assert subject is not None
                    checked = self._phrasing(subject, phrasing, layer)
                if checked and not (may_be_outdated and faults.failed):
                    self._file(checked, phrasing.span, layer)

    @contextlib.contextmanager
    def _trial(self, silent: bool) -> Iterator[Faults]:
        stack, faults = self._symtab.stack, self._faults
        stack.faults = Faults(suggesting=False) if silent else faults
        yield stack.faults
        stack.faults = faults

    def _file(self, checked: list[_Checked], span: Span, layer: str) -> None:
        """A clause that one layer gives again is one more text to try. Another layer's starts afresh."""
        clause = checked[0][0]
        earlier = [each for each in self.in_force.get(clause, ()) if each[1].layer == layer]
        final = (saying for _, saying, body in earlier if body is None or clause.verb is Verb.HOLDS)
        if clause.verb is not Verb.DEFINED and (last := next(final, None)):  # whose texts are all said
            what = f"`{clause.key}`" if clause.key else "the name" if clause.verb is Verb.NAME else f"`{clause.verb}`"
            self._faults.repeated(f"{what} of `{clause.subject or 'rulebook'}`", span, last.span, "remove one of them.")
        self.in_force[clause] = earlier + checked
        if clause.verb in _OPPOSITES:
            self.in_force.pop(clause._replace(verb=_OPPOSITES[clause.verb]), None)

    def _phrasing(self, subject: Subject, node: tree.Phrasing, layer: str) -> list[_Checked]:
        clause = self._clause(subject, node)
        if clause is None or not self._is_well_formed(clause.verb, node):
            return []
        if node.saying is None:
            return [(clause, Saying(span=node.span, layer=layer), None)]
        if not node.saying.otherwise and (plain := plain_saying(node.saying, layer)):
            return [(clause, plain, None)]
        names = subject.verbs[clause.verb]
        given = clause, tuple(names.items())
        return self._reuse.clause(
            Written(node, layer), subject.name, given, lambda: [*self._texts(clause, names, node, layer)]
        )

    def _texts(self, clause: Clause, names: Names, node: tree.Phrasing, layer: str) -> Iterator[_Checked]:
        saying, unless = node.saying, tuple[tree.Expr, ...]()
        while saying:
            if not unless and (plain := plain_saying(saying, layer)):
                yield clause, plain, None
            else:
                scope = Checker(self._symtab, self._writes, layer)
                checker = SayingChecker(scope, names, clause.verb in _LOOKING_BACK)
                yield clause, *checker.check(saying, unless)
            unless += (saying.condition,) if saying.condition else ()
            clause, saying = clause._replace(key=NEGATED) if clause.verb is Verb.HOLDS else clause, saying.otherwise

    def _clause(self, subject: Subject, node: tree.Phrasing) -> Clause | None:
        verb: Verb | None
        key: tree.Name | tree.Plain | None
        if node.verb is None:
            verb, key = Verb.NAME, None
        elif Verb.MEMBER in subject.verbs and node.key is None:
            verb, key = Verb.MEMBER, node.verb
        else:
            verb, key = self._verb(subject, node.verb), node.key
        if verb is None or verb not in subject.verbs:
            if node.verb is None:
                self._malformed(f"{subject.noun} takes no name", node.span, "give it a title instead.")
            return None
        if (key is None) == (verb in subject.keys):
            self._malformed(f"this is not how `{verb}` is written", node.span, _form_fix(verb, verb in subject.keys))
            return None
        filed = key_as_filed(verb, key.text) if key else ""
        if key and (known := subject.keys[verb]) is not None and filed not in known:
            spelt = f"`{key.text}`" if isinstance(key, tree.Name) else f'"{key.text}"'
            fix = self._faults.suggestion(filed, known) or f"it has {some_of(known) if known else 'none'}."
            message = f"`{subject.name}` has no {_KEY_NOUNS[verb]} {spelt}"
            self._faults.error(Code.UNKNOWN_NAME, message, key.span, "not found", fix=fix)
            return None
        if verb is Verb.MEMBER and key:
            self._refer_to_member(subject.name, key)
        return Clause(subject.name, verb, filed)

    def _refer_to_member(self, enum: str, key: tree.Name | tree.Plain) -> None:
        entry = self._symtab.sides if enum == "Side" else self._symtab.enums.get(enum)
        if entry and (declared := entry.members[key.text].span):
            self._symtab.references[key.span] = declared

    def _verb(self, subject: Subject, name: tree.Name) -> Verb | None:
        if name.text in subject.verbs and name.text not in _UNSPOKEN:
            return Verb(name.text)
        verbs = [verb.value for verb in subject.verbs if verb not in _UNSPOKEN]
        fix = f"it takes {some_of(verbs, 'or')}." if verbs else "give only its name, in quotes."
        near = "" if name.text in list(Verb) else self._faults.suggestion(name.text, verbs)
        message = f"`{subject.name or 'rulebook'}` is {subject.noun}, and takes no `{name.text}`"
        self._faults.error(Code.UNKNOWN_NAME, message, name.span, "no such clause", fix=near or fix)
        return None

    def _is_well_formed(self, verb: Verb, node: tree.Phrasing) -> bool:
        saying = node.saying
        if verb in _FLAGS or saying is None:
            fits = verb in _FLAGS and saying is None
        elif verb in _PROVISOS or saying.text is None:
            fits = verb in _PROVISOS and saying.text is None
        elif verb in _FIXED:
            is_plain = all(isinstance(part, tree.Plain) for part in saying.text.parts)
            fits = is_plain and not (saying.plural or saying.condition or saying.otherwise)
        elif verb is Verb.HOLDS:
            denial = saying.otherwise
            fits = not (saying.condition or (denial and (denial.condition or denial.otherwise)))
        else:
            fits = True
        if not fits:
            what = "a name" if verb in _UNSPOKEN else f"`{verb}`"
            fix = _form_fix(verb, node.key is not None)
            self._malformed(f"this is not how {what} is written", node.span, fix)
        return fits

    def _malformed(self, message: str, span: Span, fix: str) -> None:
        self._faults.error(Code.DECLARATION, message, span, "this clause", fix=fix)


def _form_fix(verb: Verb, is_keyed: bool) -> str:
    form = _FORMS.get(verb) or (f'{verb} parameter "…"' if is_keyed and verb is Verb.ASKS else f'{verb} "…"')
    return f"write `{form}`, with no holes or conditions." if verb in _FIXED else f"write `{form}`."


def _sublists(routines: Mapping[str, model.Routine]) -> Iterator[tuple[tuple[str, str], str]]:
    lists = {name: each for name, each in routines.items() if isinstance(each, model.Modifiers)}
    sums = {name: each for name, each in lists.items() if each.combine is model.Combine.SUM}
    for name, modifiers in sums.items():
        for line in modifiers.lines:
            amount = line.amount.value if isinstance(line.amount, code.Fit) else line.amount
            if isinstance(amount, code.Call) and amount.name in sums:
                yield (name, line.label), amount.name
