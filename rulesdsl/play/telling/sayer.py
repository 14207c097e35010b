"""Works out a rulebook's `words`: finds the text of a clause that holds, and fills in its holes."""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from rulesdsl.book.schema import Signature
from rulesdsl.book.vocabulary import Saying, Verb
from rulesdsl.engine import errors
from rulesdsl.engine.program import Program
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, Absent
from rulesdsl.play.views.hidden_world import UNSEEN
from rulesdsl.wording.voice import UNKNOWN, Voice

World: TypeAlias = Callable[[], RunWorld]  # most texts have no holes, and need none

UNTELLABLE = (*errors.STOPS, *UNSEEN)  # what cannot be worked out without asking, failing or seeing a secret


@attrs.frozen
class Setting:
    """What some words can read."""

    names: Mapping[str, Value | Absent]
    world: World
    earlier: World | None = None  # for `before(…)`

    def knowing(self, **names: Value | Absent) -> "Setting":
        return attrs.evolve(self, names={**self.names, **names})


@attrs.frozen
class Sayer:
    program: Program
    voice: Voice

    def say(self, subjects: str | Iterable[str], verb: Verb, setting: Setting, key: str = "") -> str | None:
        """From the first subject that has something to say. None if none has; an empty text is a wish for silence."""
        for subject in [subjects] if isinstance(subjects, str) else subjects:
            for saying in self.program.schema.vocabulary.sayings(subject, verb, key):
                with contextlib.suppress(*UNTELLABLE):
                    if (holes := self._holes(saying, setting)) is not None:
                        return self.voice.saying(saying, holes)
        return None

    def first_fit(self, subjects: Iterable[str], verb: Verb, settings: Sequence[Setting]) -> Setting | None:
        """The first of which a clause holds. Each clause is tried on them all before the next is."""
        vocabulary = self.program.schema.vocabulary
        for saying in (each for subject in subjects for each in vocabulary.sayings(subject, verb)):
            for setting in settings:
                with contextlib.suppress(*UNTELLABLE):
                    if self._holes(saying, setting) is not None:
                        return setting
        return None

    def succeeds(self, routine: str, setting: Setting) -> bool | None:
        """By its `succeeds`, or else by a result of yes or no. None if neither can tell."""
        sayings, result = self.program.schema.vocabulary.sayings(routine, Verb.SUCCEEDS), setting.names.get("result")
        if not sayings:
            return result if isinstance(result, bool) else None
        try:
            return any(self._holes(saying, setting) is not None for saying in sayings)
        except UNTELLABLE:
            return None

    def result(self, signature: Signature, setting: Setting) -> str:
        """The name of the `result` in a setting: by its routine's `gives`, or else as any value of its type."""
        result = setting.names["result"]
        assert result is not ABSENT
        return self.say(signature.name, Verb.GIVES, setting) or self.voice.value(result, signature.result)

    def _holes(self, saying: Saying, setting: Setting) -> tuple[Value, ...] | None:
        if saying.code is None:
            return ()
        compiled, code = self.program.compiled.sayings, self.program.names
        given = [setting.names.get(name, ABSENT) for name in saying.reads]
        if not compiled or any(map(_is_unknown, given)):
            return None
        functions = compiled[saying.code]
        earlier = [code[name](_fresh(setting.earlier or setting.world), *given) for name in functions.earlier]
        holes: tuple[Value, ...] | None = code[functions.holes](_fresh(setting.world), *given, *earlier)
        return holes


def _fresh(world: World) -> RunWorld:
    """With a budget of its own, and no trace."""
    beneath = world()
    return RunWorld(beneath.base, beneath)


def _is_unknown(value: Any) -> bool:
    return any(map(_is_unknown, value)) if type(value) is tuple else value is ABSENT or value == UNKNOWN


def subjects_at(site: Site) -> list[str]:
    """The step of a place, and then its routine."""
    routine = site.declared
    return [f"{routine}.{site.step}", routine] if site.step else [routine]


def titles_at(site: Site, voice: Voice) -> list[str]:
    """Of the routine of a place, and then of its step if that has one."""
    step, routine = subjects_at(site)[0], site.declared
    has_own = site.step and (site.about.title or voice.fixed(step, Verb.NAME))
    return [voice.title(routine), *([voice.title(step, site.about)] if has_own else [])]


def arguments_of(signature: Signature | None, arguments: Iterable[Value]) -> dict[str, Value]:
    return {each.name: value for each, value in zip(signature.parameters, arguments, strict=False)} if signature else {}
