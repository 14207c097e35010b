"""Menus: which actions are legal, built up one choice at a time.

A *draft* is a Deed with the menu's arguments and, so far, no action or only some of the action's own arguments.
Each `require` belongs to the stage at which the arguments it needs are bound, and an option is offered if the
search for one legal completion succeeds. So no list of whole actions is ever made.
"""

import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import attrs

from rulesdsl.book.schema import Parameter, Signature
from rulesdsl.book.types import EnumType, Maybe, without_none
from rulesdsl.engine.events import Refused
from rulesdsl.engine.faults import Asking, DeadEnd, Refusing
from rulesdsl.engine.pauses import Decision, Refusal
from rulesdsl.engine.program import Spy
from rulesdsl.engine.runtime.objections import Arguments, Objection, Reason, Refusals, as_refusal
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Deed, Value, to_text
from rulesdsl.kernel.world import ABSENT, Unsupplied
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import Message, Quotation, message
from rulesdsl.wording.phrases import Phrase

Test: TypeAlias = Callable[[RunWorld, Arguments], Objection | None]
Source: TypeAlias = Callable[[RunWorld, Arguments], tuple[Value, ...]]

_PREPOSITIONS = ("to", "into", "onto", "toward", "at", "via", "against", "with")  # as the names of parameters
_WORK_PER_DRAFT = 2


class _Stage(NamedTuple):
    """What is done with a draft that has some of its arguments."""

    test: Test | None
    source: Source | None  # of the next argument; None if there is no more
    following: Any  # the next stage
    if_empty: Objection | None


@attrs.frozen(slots=False)
class Action:
    site: Site
    signature: Signature
    entry: int  # its first block
    sources: tuple[Source, ...]  # the options for each of its own parameters
    tests: tuple[Test | None, ...]  # the one to make once 0, 1, 2… of its own arguments are bound
    shelf: int  # where the memo holds the menu's actions that were last found legal

    @functools.cached_property
    def prompts(self) -> tuple[str, ...]:
        """For each parameter."""
        title = self.site.about.title or self.signature.name.rpartition(".")[2]
        return tuple(worded(which(title, each)) for each in self.signature.parameters)

    @functools.cached_property
    def stages(self) -> dict[int, _Stage]:
        """By the number of arguments that a draft has, the menu's among them."""
        count = len(self.signature.parameters)
        stages = {count: _Stage(self.tests[-1], None, None, None)}
        for test, source in zip(self.tests[-2::-1], reversed(self.sources), strict=True):
            count -= 1
            nothing = worded(message(Phrase.NOTHING_TO_CHOOSE, parameter=self.signature.parameters[count].name))
            stages[count] = _Stage(test, source, stages[count + 1], (Reason(self.site), None, nothing))
        return stages


class Actions(dict[str, Action]):
    """Those of one menu, by kind."""

    @functools.cached_property
    def openings(self) -> list[tuple[str, _Stage]]:
        """Each kind, with the stage at which it has none of its own arguments."""
        return [(kind, action.stages[min(action.stages)]) for kind, action in self.items()]

    @functools.cached_property
    def types(self) -> tuple[EnumType, Maybe]:
        """Of a choice among them, and of one that may be declined."""
        menu = next(iter(self.values())).signature.name.rpartition(".")[0] if self else ""
        kinds = EnumType(f"{menu}.kind", tuple(self))
        return kinds, Maybe(kinds)


def _obstacle(world: RunWorld, stage: _Stage, arguments: Arguments, patient: bool) -> Objection | None:
    """Why a draft cannot be completed: the first reason met, or None as soon as one completion is legal."""
    test, source, following, if_empty = stage
    try:
        if test and (objection := test(world, arguments)):
            return objection
        if source is None:
            return None
        options = source(world, arguments)
    except (Asking, Unsupplied):
        if patient:  # a player is not questioned about actions that they may never pick
            return None
        raise
    first, last_test = None, None if patient or following.source else following.test
    for option in options:
        world.fuel -= _WORK_PER_DRAFT
        if world.fuel < 0:
            world.exhausted()
        if last_test:
            objection = last_test(world, (*arguments, option))
        else:
            objection = _obstacle(world, following, (*arguments, option), patient)
        if objection is None:
            return None
        first = first or objection
    return first or if_empty


def _objection(world: RunWorld, actions: Actions, deed: Deed) -> tuple[str, Objection] | None:
    """With the kind of the action that it is to."""
    if deed.kind:
        return world.hushed(_check, world, actions[deed.kind], deed)
    return world.hushed(_check_menu, world, actions, deed)


def refusal_of(world: RunWorld, actions: Actions, deed: Deed) -> Refusal | None:
    """Why a whole action may not be done now or, for a draft with no action, why none may."""
    found = _objection(world, actions, deed)
    return found and as_refusal(deed.menu, *found, world)


def is_legal(world: RunWorld, actions: Actions, deed: Deed) -> bool:
    return _objection(world, actions, deed) is None


def _check(world: RunWorld, action: Action, deed: Deed) -> tuple[str, Objection] | None:
    legal = world.memo[action.shelf]
    if legal.get(deed.kind) is deed:
        return None
    count = len(deed.arguments) - len(action.sources)
    stage = action.stages[count]
    while stage:
        (test, source, stage, _), arguments = stage, deed.arguments[:count]
        world.spend(_WORK_PER_DRAFT)
        if test and (objection := test(world, arguments)):
            return deed.kind, objection
        if source and deed.arguments[count] not in source(world, arguments):
            parameter = action.signature.parameters[count]
            value = Quotation((None,), (deed.arguments[count],), (parameter.type,))  # a rule can read this reason
            words = worded(message(Phrase.CANNOT_BE_CHOSEN, value=value, parameter=parameter.name))
            return deed.kind, (Reason(action.site), None, words)
        count += 1
    legal[deed.kind] = deed
    return None


def _check_menu(world: RunWorld, actions: Actions, draft: Deed) -> tuple[str, Objection] | None:
    first, arguments = None, draft.arguments
    world.spend(_WORK_PER_DRAFT * len(actions))
    for kind, stage in actions.openings:
        objection = _obstacle(world, stage, arguments, False)
        if objection is None:
            return None
        first = first or (kind, objection)
    if first:
        return first
    site = Site(None, draft.menu, None, world.base.schema.signatures[draft.menu].about)
    return "", (Reason(site), None, worded(message(Phrase.NO_ACTION)))


def spied_on(world: RunWorld, spy: Spy, deed: Deed) -> Deed:
    spy(world, f"{deed.menu}.{deed.kind}", deed.arguments)
    return deed


def reason(world: RunWorld, actions: Actions, deed: Deed) -> str | None:
    refusal = refusal_of(world, actions, deed)
    return refusal.reason if refusal else None


def insist(world: RunWorld, actions: Actions, deed: Deed) -> None:
    if refusal := refusal_of(world, actions, deed):
        raise Refusing(refusal)


def offer(
    world: RunWorld, site: Site, side: str, prompt: str, actions: Actions, draft: Deed, optional: bool, secret: bool
) -> Decision | None:
    """The next decision in building an action; None if what the players have told us since rules the draft out."""
    _, kind, arguments = draft
    count, options, refused = len(arguments), list[Value](), list[tuple[Value, Objection]]()
    listening, world.listening = world.listening, False
    try:
        if not kind:
            world.spend(_WORK_PER_DRAFT * len(actions))
            for option, stage in actions.openings:
                if objection := _obstacle(world, stage, arguments, True):
                    refused.append((option, objection))
                else:
                    options.append(option)
            return _kinds(site, side, prompt, actions, draft, options, Refusals(draft, refused), optional, secret)
        # It has been picked, so now its questions are put. Later lines may rely on these having passed.
        action = actions[kind]
        test, source, following, _ = action.stages[count]
        if test and test(world, arguments):
            world.listening = listening
            _tell_refusal(world, draft, test(world, arguments))
            return None
        assert source
        for each in dict.fromkeys(source(world, arguments)):
            world.spend(_WORK_PER_DRAFT)
            if objection := _obstacle(world, following, (*arguments, each), True):
                refused.append((each, objection))
            else:
                options.append(each)
    finally:
        world.listening = listening
    if not options:
        return None
    prompt, type_ = action.prompts[count], action.signature.parameters[count].type
    return Decision(
        site, side, prompt, tuple(options), type_, secret, Refusals(draft, refused) if refused else (), draft
    )


def built(
    world: RunWorld, actions: Actions, draft: Deed, optional: bool, secret: bool, pick: Callable[..., Any]
) -> Deed | None:
    """A whole action, from what `pick` takes of each set of options. Any question on the way is raised."""
    menu, _, arguments = draft
    count, options = len(arguments), list[Value]()
    world.fuel -= _WORK_PER_DRAFT * len(actions)
    for kind, stage in actions.openings:
        if not (_obstacle(world, stage, arguments, False) if stage[1] else stage[0] and stage[0](world, arguments)):
            options.append(kind)
    if (kind := pick((*options, None) if optional else options, secret)) is None:
        return None
    action = actions[kind]
    _, source, stage, _ = action.stages[count]
    while source:
        candidates, options = dict.fromkeys(source(world, arguments)), []
        world.spend(_WORK_PER_DRAFT * len(candidates))
        test, source, following, _ = stage
        for each in candidates:
            draft_ = (*arguments, each)
            if not (_obstacle(world, stage, draft_, False) if source else test and test(world, draft_)):
                options.append(each)
        arguments, stage = (*arguments, pick(options, secret)), following
    deed: Deed = tuple.__new__(Deed, (menu, kind, arguments))
    world.memo[action.shelf][kind] = deed
    return deed


def _kinds(
    site: Site,
    side: str,
    prompt: str,
    actions: Actions,
    draft: Deed,
    options: list[Value],
    refused: Refusals,
    optional: bool,
    secret: bool,
) -> Decision:
    if optional:
        options.append(None)
    elif not options:
        reasons = "; ".join(f"{to_text(option)}: {refusal.reason}" for option, refusal in refused)
        raise DeadEnd(
            f'no action is legal for "{prompt}" ({reasons})', "test `refusal(…)` first, or write `may choose`"
        )
    return Decision(site, side, prompt, tuple(options), actions.types[optional], secret, refused or (), draft)


def _tell_refusal(world: RunWorld, draft: Deed, objection: Objection | None) -> None:
    assert objection
    refusal = as_refusal(draft.menu, draft.kind, objection, world)
    world.record(Refused(refusal.site, refusal))


def which(action: str, parameter: Parameter, spelt: Callable[[str], str] = str) -> Message:
    if parameter.name in _PREPOSITIONS:
        noun = str(without_none(parameter.type)).lower()
        return message(Phrase.PREPOSITION_WHICH, action=action, preposition=parameter.name, noun=noun)
    return message(Phrase.WHICH_ARGUMENT, action=action, parameter=spelt(parameter.name))


def extended(draft: Deed, answer: Any) -> Deed | None:
    menu, kind, arguments = draft
    if kind:
        return tuple.__new__(Deed, (menu, kind, (*arguments, answer)))
    return None if answer is None else tuple.__new__(Deed, (menu, answer, arguments))


def is_whole(actions: Actions, draft: Deed) -> bool:
    return len(draft.arguments) == len(actions[draft.kind].signature.parameters)


def turned_down(world: RunWorld, actions: Actions, deed: Deed) -> bool:
    """Put the questions that were held back while the action was only on offer."""
    refusal = refusal_of(world, actions, deed)
    if refusal:
        world.record(Refused(refusal.site, refusal))
    return refusal is not None


def with_defaults(world: RunWorld, fill: Callable[..., tuple[Value, ...]], count: int, deed: Deed) -> Deed:
    """An action that is run by its name may lack some of the `count` arguments of its menu."""
    if not any(map(operator.is_, deed.arguments, itertools.repeat(ABSENT))):
        return deed
    return deed._replace(arguments=fill(world, *deed.arguments[:count]) + deed.arguments[count:])


def frame_for(actions: Actions, deed: Deed, parent: Any) -> tuple[Any, ...]:
    return (actions[deed.kind].entry, parent, *deed.arguments)
