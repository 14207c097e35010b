"""The commands that look before they act: `move`, `odds` and `attack`, and the carrying out of what they plan."""

import itertools
import re
from collections.abc import Iterable, Sequence

from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.typography import narrow
from rulesdsl.cli import output, reader, story_output
from rulesdsl.cli.repl.play.names import hex_named, unit_named
from rulesdsl.cli.repl.play.screen import Screen
from rulesdsl.engine.pauses import Decision
from rulesdsl.play.previews.effects import Odds
from rulesdsl.play.previews.plans import Plan, Status, carry_out
from rulesdsl.play.previews.previews import Previews
from rulesdsl.play.previews.replies import Answer, Attacks, Reach, Route
from rulesdsl.play.questions.answers import units_of
from rulesdsl.play.views.side_view import asked_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.terminal_phrases import TerminalPhrase as T

_CLAUSE = re.compile(r"(?:^|\s)(via|with)\s")
_LEAVE_OPEN = "open"


def _previews(screen: Screen) -> Previews:
    if (previews := screen.previews) is None:
        raise RulesError(Diagnostic(reader.say(T.ONLY_AT_A_CHOICE)))
    return previews


def _own_unit(screen: Screen, typed: str) -> str:
    own = _previews(screen).own_units()
    if unit := unit_named(screen, typed, own):
        return unit
    fix = did_you_mean(typed, own) or reader.say(T.HOW_TO_MOVE)
    raise Code.UNKNOWN_NAME.error(reader.say(T.NOT_YOURS, typed=typed[:60]), fix=fix)


def _hex_on_map(screen: Screen, typed: str) -> str | None:
    if screen.game.world.board is None:
        raise RulesError(Diagnostic(reader.say(T.NO_MAP)))
    return hex_named(screen, typed)


def _waypoints(screen: Screen, typed: str) -> list[str]:
    words = [typed] if _hex_on_map(screen, typed) else typed.replace(",", " ").split()
    for word in words:
        if _hex_on_map(screen, word) is None:
            raise Code.UNKNOWN_NAME.error(reader.say(T.NOT_ON_MAP, typed=word[:60]), fix=reader.say(T.HOW_TO_MOVE))
    return [str(_hex_on_map(screen, word)) for word in words]


def _unit_and_hex(screen: Screen, typed: str) -> tuple[str, str | None]:
    """The unit may be left out while the question is about one."""
    previews, words = _previews(screen), typed.split()
    is_unit = unit_named(screen, typed, previews.own_units()) and not _hex_on_map(screen, typed)
    splits = ((words[:cut], _hex_on_map(screen, " ".join(words[cut:]))) for cut in range(0 if is_unit else len(words)))
    head, place = next((each for each in splits if each[1]), (words, None))
    name = " ".join(head[:-1] if head[-1:] == ["to"] else head)
    if place is None and not is_unit and words and any(map(str.isdigit, words[-1])):
        raise Code.UNKNOWN_NAME.error(reader.say(T.NOT_ON_MAP, typed=words[-1][:60]), fix=reader.say(T.HOW_TO_MOVE))
    if name:
        return _own_unit(screen, name), place
    if not (acting := previews.acting_units()):
        raise RulesError(Diagnostic(reader.say(T.NAME_THE_UNIT), fix=reader.say(T.HOW_TO_MOVE)))
    return acting[0], place


def move(screen: Screen, argument: str) -> None:
    previews = _previews(screen)
    if not argument and (rest := _resumable(screen)):
        _begin(screen, rest.plan)
        return
    head, *parts = _CLAUSE.split(argument)
    clauses = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    unit, place = _unit_and_hex(screen, head.strip())
    via = _waypoints(screen, clauses["via"]) if "via" in clauses else []
    party = [_own_unit(screen, each.strip()) for each in clauses["with"].split(",")] if "with" in clauses else []
    route = previews.route(unit, place, via, party) if place else None
    if route is None:
        reach = previews.reach(unit, via, party)
        if place and reach.destinations:
            story_output.line(previews.why_not(unit, place, via, party), fg="red")
        _show_reach(screen, reach)
        return
    _show_route(screen, route)
    yes, no = reader.say(Phrase.YES), reader.say(Phrase.NO)
    typed = _ask(screen, reader.say(T.MAKE_THE_MOVE, yes=yes, no=no, open=_LEAVE_OPEN), [yes, no, _LEAVE_OPEN])
    if typed == _LEAVE_OPEN:
        route = previews.route(unit, route.destination.hex, via, party, stops=False)
    if route and (typed == _LEAVE_OPEN or screen.means_yes(typed)):
        _begin(screen, route.plan)
    else:
        output.say(reader.say(T.NOTHING_DONE))


def _ask(screen: Screen, question: str, words: Sequence[str]) -> str:
    return narrow(screen.read(output.styled(f"{question} ", bold=True), lambda _: words)).casefold()


def _show_reach(screen: Screen, reach: Reach) -> None:
    voice = screen.narrator.voice
    if not reach.destinations:
        story_output.line(reach.why_not)
        return
    output.say(reader.say(T.CAN_REACH, unit=voice.unit(reach.unit)), bold=True)
    for (first, costs), alike in itertools.groupby(reach.destinations.values(), lambda it: (it.preparation, it.costs)):
        hexes = sorted(each.hex + ("!" if each.hazards else "") for each in alike)
        story_output.line(voice.topic(voice.statements([first, *costs]), " ".join(hexes)), depth=1)
    if any(each.hazards for each in reach.destinations.values()):
        story_output.line(reader.say(T.HAZARD_KEY), depth=1, dim=True)
    if not reach.is_complete:
        story_output.line(reader.say(T.SEARCH_CUT_SHORT), depth=1, dim=True)


def _show_route(screen: Screen, route: Route) -> None:
    voice, end = screen.narrator.voice, route.destination
    story_output.line(voice.topic(voice.unit(route.plan.unit), " → ".join(map(voice.hex, end.path))), bold=True)
    _show_terms(screen, route.answers, end.costs)
    for warning in filter(None, (route.forgoes, *route.warnings)):
        story_output.line(warning, depth=1, fg="yellow")


def _show_terms(screen: Screen, answers: Iterable[Answer], costs: Sequence[str]) -> None:
    for each in answers:
        is_asked = each.question.endswith(("?", "？"))
        text = reader.say(Phrase.ANSWERED, question=each.question, answer=each.answer)
        story_output.line(
            text if is_asked else screen.narrator.voice.topic(each.question, each.answer), depth=1, dim=True
        )
    if costs:
        story_output.line(reader.say(T.IT_COSTS, costs=reader.hints(costs)), depth=1)


# Carrying out


def _begin(screen: Screen, plan: Plan) -> None:
    screen.halted.pop(plan.side, None)
    screen.plans[plan.side] = plan
    go_on(screen)


def go_on(screen: Screen) -> bool:
    """With the plan of the side that is asked, if it has one and has the screen. False if there is none."""
    side = asked_of(screen.game)
    if side not in screen.plans or screen.previews is None:
        return False
    progress = carry_out(screen.plans.pop(side), screen.view, screen.play_on)
    if progress.rest:
        (screen.plans if progress.status is Status.WAITING else screen.halted)[side] = progress.rest
    return True


def _resumable(screen: Screen) -> Route | None:
    plan, previews = screen.halted.get(screen.side), screen.previews
    return previews.resumed(plan) if plan and previews else None


def offer_the_rest(screen: Screen) -> None:
    """Of a move that has halted. It is forgotten once the player has turned to something else."""
    if route := _resumable(screen):
        voice, end = screen.narrator.voice, route.destination
        place = voice.aside(voice.hex(end.hex), voice.statements(end.costs))
        story_output.line(reader.say(T.MOVE_HALTED, unit=voice.unit(route.plan.unit), hex=place), fg="yellow")
    elif isinstance(pause := screen.view.request(), Decision) and pause.draft:
        screen.halted.pop(screen.side, None)


# Odds and attacks


def odds(screen: Screen, argument: str) -> None:
    previews = _previews(screen)
    target = _target(screen, argument) if argument else None
    if target and ((attacks := previews.attacks(target)).attacks or not attacks.is_in_question):
        _show_attacks(screen, target, attacks)
        return
    word = _option_named(screen, argument) if argument and not target else ""
    found = previews.option_odds(word)
    for each in found:
        story_output.line(each.title, bold=True)
        _show_odds(each.odds)
    if not found:
        story_output.line(reader.say(T.NO_DICE_AHEAD))


def _option_named(screen: Screen, typed: str) -> str:
    question = screen.narrator.question()
    for option in getattr(question and question.wants, "options", ()):
        if typed.casefold() in (option.word.casefold(), option.label.casefold()):
            return str(option.word)
    raise Code.UNKNOWN_NAME.error(
        reader.say(T.NO_SUCH_TARGET, typed=typed[:60]), fix=did_you_mean(typed, enemies(screen))
    )


def enemies(screen: Screen) -> list[str]:
    own = screen.previews.own_units() if screen.previews else ()
    return [each for each in units_of(screen.view.world()) if each not in own]


def _target(screen: Screen, typed: str) -> str | None:
    if screen.game.world.board is None:
        return None
    return hex_named(screen, typed) or unit_named(screen, typed, enemies(screen))


def _show_attacks(screen: Screen, target: str, found: Attacks) -> None:
    for number, each in enumerate(found.attacks):
        story_output.line(f"{number + 1}) {each.title}", each.cites[:1], bold=True)
        _show_terms(screen, each.answers, each.costs)
        if each.forgoes:
            story_output.line(each.forgoes, depth=1, fg="yellow")
        _show_odds(_previews(screen).odds(target, number))
    for reason in () if found.attacks else (each for each in found.why_not if not each.is_minor):
        story_output.line(reason.text, reason.cites[:1])
    if not found.is_complete:
        story_output.line(reader.say(T.SEARCH_CUT_SHORT), dim=True)


def _show_odds(found: Odds) -> None:
    for each in found.effects:
        story_output.line(f"{each.percent:>5}  {each.text}", depth=1)
    if found.notes:
        story_output.line(" ".join(found.notes), depth=1, dim=True)


def attack(screen: Screen, argument: str) -> None:
    previews, target = _previews(screen), _target(screen, argument)
    if target is None:
        fix = did_you_mean(argument, enemies(screen)) or reader.say(T.HOW_TO_ATTACK)
        raise Code.UNKNOWN_NAME.error(reader.say(T.NO_SUCH_TARGET, typed=argument[:60]), fix=fix)
    found = previews.attacks(target)
    _show_attacks(screen, target, found)
    if found.attacks:
        plans = {str(number): each.plan for number, each in enumerate(found.attacks, 1)}
        if plan := plans.get(_ask(screen, reader.say(T.WHICH_ATTACK), list(plans))):
            _begin(screen, plan)
        else:
            output.say(reader.say(T.NOTHING_DONE))
