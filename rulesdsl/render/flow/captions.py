"""What the builder of a diagram asks of whoever words it, and the author's answers: the code, with less punctuation."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import attrs

from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.book import code
from rulesdsl.book.model import Book, Flowchart, Menu, Step
from rulesdsl.render.flow import authors_labels
from rulesdsl.render.flow.effects import effects_in
from rulesdsl.render.flow.expression_text import name_words
from rulesdsl.render.flow.model import DiagramText, TextTone
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.voice import fill

Texts: TypeAlias = Sequence[DiagramText]


class Question(NamedTuple):
    """A diamond, with the labels of its ways out where the condition holds and where it fails."""

    texts: Texts
    holds: str = "yes"
    fails: str = "no"


class Captions(Protocol):
    """`held` is the checker's `let` of an owner or a subject that has effects, if the statement has one."""

    @property
    def routine(self) -> Flowchart | Menu:
        """As much of it as is drawn."""

    @property
    def title(self) -> str: ...
    @property
    def splits(self) -> bool:
        """Whether a condition with effects, or with both `and` and `or`, is several diamonds, and a Bool two ends."""

    def say(self, phrase: Phrase | RulePhrase, **holes: object) -> str: ...
    def opening(self) -> Texts: ...
    def step_title(self, step: Step) -> str: ...
    def heading(self, step: Step, hook: str, of_step: bool) -> Texts: ...
    def resets(self, anchor: str) -> tuple[str, ...]: ...
    def boxed(self, step: Step) -> Texts:
        """Nothing, unless the step is to be one box."""

    def working(self, part: object) -> Texts:
        """What a reader needs at hand for a statement or a condition."""

    def statement(self, node: code.Node, held: code.Let | None) -> Texts: ...
    def repeated_call(self, loop: code.For, call: code.Call) -> Texts: ...
    def loop(self, loop: code.For) -> Texts: ...
    def secretly(self, side: code.Expr) -> str: ...
    def result(self, value: code.Expr) -> str: ...
    def question(self, condition: code.Expr) -> Question: ...
    def match(self, node: code.If, subject: code.Expr) -> tuple[Texts, Sequence[str]]:
        """Its diamond, a label for each branch, and one for the rest."""

    def reason(self, node: code.Require) -> str: ...


_IN_LOWER_CASE = (RulePhrase.GO_TO, RulePhrase.NOTHING_MORE, RulePhrase.NOTHING_TO_DO, RulePhrase.REPEAT)


@attrs.frozen
class AuthorsCaptions:
    book: Book
    name: str
    routine: Flowchart | Menu
    splits = False

    @property
    def title(self) -> str:
        return authors_labels.title_of(self.book.schema.declared_name(self.name), self.routine.signature.about)

    def say(self, phrase: Phrase | RulePhrase, **holes: object) -> str:
        if phrase is RulePhrase.SECRET_ENDS:
            return "(the secret part ends)"
        return fill(phrase.value.lower() if phrase in _IN_LOWER_CASE else phrase.value, holes)

    def opening(self) -> Texts:
        texts, signature = [DiagramText(self.title, TextTone.TITLE)], self.routine.signature
        if signature.parameters:
            texts.append(DiagramText(", ".join(name_words(each.name) for each in signature.parameters)))
        return [*texts, *self._reset_note(signature.name)]

    def step_title(self, step: Step) -> str:
        return authors_labels.title_of(step.name, step.about)

    def heading(self, step: Step, hook: str, of_step: bool) -> Texts:
        about = step.about
        notes = [cited(about.cites), f"from {about.layer}" if about.layer != self.routine.signature.about.layer else ""]
        return [
            *([DiagramText("beforehand" if hook == "before" else "afterwards", TextTone.NOTE)] if hook else []),
            DiagramText(self.step_title(step), TextTone.TITLE),
            *(DiagramText(each, TextTone.NOTE) for each in notes if each),
            *self._reset_note(f"{self.name}.{step.name}"),
        ]

    def resets(self, anchor: str) -> tuple[str, ...]:
        return tuple(name_words(slot.name) for slot in self.book.schema.expiring_at(anchor))

    def _reset_note(self, anchor: str) -> Iterator[DiagramText]:
        if resets := self.resets(anchor):
            yield DiagramText(f"its end resets: {', '.join(resets)}", TextTone.NOTE)

    def boxed(self, step: Step) -> Texts:
        return ()

    def working(self, part: object) -> Texts:
        return ()

    def statement(self, node: code.Node, held: code.Let | None) -> Texts:
        if effects := effects_in((held, node)):
            return authors_labels.eventful(self.book, node, effects, held)
        return [authors_labels.plain(self.book, node, held)]

    def repeated_call(self, loop: code.For, call: code.Call) -> Texts:
        return authors_labels.repeated_call(self.book, loop, call)

    def loop(self, loop: code.For) -> Texts:
        prompts = authors_labels.prompts(self.book, effects_in(loop.source))
        return [*prompts, DiagramText(authors_labels.each_of(self.book, loop))]

    def secretly(self, side: code.Expr) -> str:
        return f"in secret, for {authors_labels.words_for(self.book, side)}:"

    def result(self, value: code.Expr) -> str:
        return f"Result: {authors_labels.words_for(self.book, value)}"

    def question(self, condition: code.Expr) -> Question:
        return Question(authors_labels.question(self.book, condition))

    def match(self, node: code.If, subject: code.Expr) -> tuple[Texts, Sequence[str]]:
        return authors_labels.question(self.book, subject), authors_labels.arm_labels(node)

    def reason(self, node: code.Require) -> str:
        return authors_labels.message(self.book, node.reason)
