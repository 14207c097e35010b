"""Menus: which actions are legal, built up one choice at a time.

A *draft* is a Deed with the menu's arguments and, so far, no action or only some of the action's own arguments.
Each `require` belongs to the stage at which the arguments it needs are bound, and an option is offered if the
search for one legal completion succeeds. So no list of whole actions is ever made.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from rulesdsl.book.schema import Parameter, Signature
from rulesdsl.book.types import EnumType, Maybe, Type, without_none
from rulesdsl.engine.events import Refused
from rulesdsl.engine.faults import Asking, DeadEnd, Refusing
from rulesdsl.engine.pauses import Decision, Refusal
from rulesdsl.engine.program import Spy
from rulesdsl.engine.sites import Site
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Deed, Value, to_text
from rulesdsl.kernel.world import Unsupplied
from rulesdsl.wording.english import worded
from rulesdsl.wording.messages import Message, Quotation, message
from rulesdsl.wording.phrases import Phrase

Test = Callable[[RunWorld, Deed], Refusal | None]

_PREPOSITIONS = ("to", "into", "onto", "toward", "at", "via", "against", "with")  # as the names of parameters


@attrs.frozen(slots=False)
class Action:
    site: Site
    signature: Signature
    entry: int  # its first block
    sources: tuple[Callable[[RunWorld, Deed], tuple[Value, ...]], ...]  # the options for each of its own parameters
    stages: tuple[tuple[Test, ...], ...]  # the tests to make once 0, 1, 2… of its own arguments are bound

    @functools.cached_property
    def prompts(self) -> tuple[str, ...]:
        """For each parameter."""
        title = self.site.about.title or self.signature.name.rpartition(".")[2]
        return tuple(worded(which(title, each)) for each in self.signature.parameters)

    def bound(self, draft: Deed) -> int:
        return len(draft.arguments) - len(self.signature.parameters) + len(self.sources)


Actions = Mapping[str, Action]


def _test(world: RunWorld, action: Action, draft: Deed) -> Refusal | None:
    world.spend(2)
    for test in action.stages[action.bound(draft)]:
        if refusal := test(world, draft):
            return refusal
    return None


def _with(draft: Deed, argument: Value) -> Deed:
    return Deed(draft.menu, draft.kind, (*draft.arguments, argument))


def _obstacle(world: RunWorld, action: Action, draft: Deed, patient: bool) -> Refusal | None:
    """Why a draft cannot be completed: the first reason met, or None as soon as one completion is legal."""
    bound = action.bound(draft)
    try:
        refusal = _test(world, action, draft)
        if refusal or bound == len(action.sources):
            return refusal
        options = action.sources[bound](world, draft)
    except (Asking, Unsupplied):
        if patient:  # a player is not questioned about actions that they may never pick
            return None
        raise
    for option in options:
        obstacle = _obstacle(world, action, _with(draft, option), patient)
        if obstacle is None:
            return None
        refusal = refusal or obstacle
    return refusal or Refusal(action.site, _nothing_to_choose(action.signature.parameters[len(draft.arguments)].name))


@functools.cache
def _nothing_to_choose(parameter: str) -> str:
    return worded(message(Phrase.NOTHING_TO_CHOOSE, parameter=parameter))


def refusal_of(world: RunWorld, actions: Actions, deed: Deed) -> Refusal | None:
    """Why a whole action may not be done now or, for a draft with no action, why none may."""
    mark = world.mark()
    refusal = _check(world, actions[deed.kind], deed) if deed.kind else _check_menu(world, actions, deed)
    world.forget_since(mark)
    return refusal


def _check(world: RunWorld, action: Action, deed: Deed) -> Refusal | None:
    first = len(deed.arguments) - len(action.sources)
    draft = deed._replace(arguments=deed.arguments[:first])
    for source, argument in zip(action.sources, deed.arguments[first:], strict=True):
        if refusal := _test(world, action, draft):
            return refusal
        if argument not in source(world, draft):
            parameter = action.signature.parameters[len(draft.arguments)]
            value = Quotation((None,), (argument,), (parameter.type,))  # a rule can read this reason
            return Refusal(action.site, worded(message(Phrase.CANNOT_BE_CHOSEN, value=value, parameter=parameter.name)))
        draft = _with(draft, argument)
    return _test(world, action, draft)


def _check_menu(world: RunWorld, actions: Actions, draft: Deed) -> Refusal | None:
    first = None
    for kind, action in actions.items():
        obstacle = _obstacle(world, action, draft._replace(kind=kind), False)
        if obstacle is None:
            return None
        first = first or obstacle
    site = Site(None, draft.menu, None, world.base.schema.signatures[draft.menu].about)
    return first or Refusal(site, worded(message(Phrase.NO_ACTION)))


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
    mark = world.mark()
    type_: Type
    if draft.kind:
        action = actions[draft.kind]
        # It has been picked, so now its questions are put. Later lines may rely on these having passed.
        if refusal := _test(world, action, draft):
            world.record(Refused(refusal.site, refusal))
            return None
        parameter = action.signature.parameters[len(draft.arguments)]
        prompt, type_ = action.prompts[len(draft.arguments)], parameter.type
        drafts = {option: _with(draft, option) for option in action.sources[action.bound(draft)](world, draft)}
    else:
        type_ = EnumType(f"{draft.menu}.kind", tuple(actions))
        drafts = {kind: draft._replace(kind=kind) for kind in actions}
    verdicts = [(option, _obstacle(world, actions[each.kind], each, True)) for option, each in drafts.items()]
    world.forget_since(mark)
    options = tuple(option for option, obstacle in verdicts if obstacle is None)
    refused = tuple((option, obstacle) for option, obstacle in verdicts if obstacle)
    if draft.kind:
        return Decision(site, side, prompt, options, type_, secret, refused, draft) if options else None
    if optional:
        return Decision(site, side, prompt, (*options, None), Maybe(type_), secret, refused, draft)
    if not options:
        reasons = "; ".join(f"{to_text(option)}: {refusal.reason}" for option, refusal in refused)
        raise DeadEnd(
            f'no action is legal for "{prompt}" ({reasons})', "test `refusal(…)` first, or write `may choose`"
        )
    return Decision(site, side, prompt, options, type_, secret, refused, draft)


def which(action: str, parameter: Parameter, spelt: Callable[[str], str] = str) -> Message:
    if parameter.name in _PREPOSITIONS:
        noun = str(without_none(parameter.type)).lower()
        return message(Phrase.PREPOSITION_WHICH, action=action, preposition=parameter.name, noun=noun)
    return message(Phrase.WHICH_ARGUMENT, action=action, parameter=spelt(parameter.name))


def extended(draft: Deed, answer: Any) -> Deed | None:
    if draft.kind:
        return _with(draft, answer)
    return None if answer is None else draft._replace(kind=answer)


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
    return deed._replace(arguments=fill(world, *deed.arguments[:count]) + deed.arguments[count:])


def frame_for(actions: Actions, deed: Deed, parent: Any) -> tuple[Any, ...]:
    return (actions[deed.kind].entry, parent, *deed.arguments)


def is_action(deed: Deed | None, kind: str | None) -> bool:
    return deed is not None and kind in (None, deed.kind)
