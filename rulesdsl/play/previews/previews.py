"""What a front end may ask before a player commits to anything."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.book.types import EnumType, ListOf, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.events import Answered, Called, Changed
from rulesdsl.engine.pauses import Decision, Selection
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT, HEX, SIDE, peek
from rulesdsl.play.bots.declarations import has_redeal
from rulesdsl.play.previews import options
from rulesdsl.play.previews.attacks import AttackSearch, Declared, Target, likely_subsets, nearest_first
from rulesdsl.play.previews.chances import Branch, forecast, retraced
from rulesdsl.play.previews.costs import Tariff, gap
from rulesdsl.play.previews.effects import EffectTeller, Odds
from rulesdsl.play.previews.imagination import Hazard, Imagination, Line, is_declining, is_menu
from rulesdsl.play.previews.moves import MoveSearch, Way
from rulesdsl.play.previews.plans import Plan, plan_of
from rulesdsl.play.previews.reasons import ReasonTeller
from rulesdsl.play.previews.replies import Answer, Attack, Attacks, Destination, OptionOdds, Reach, Reason, Route
from rulesdsl.play.questions.answers import lone_answer, units_of
from rulesdsl.play.standing_answers import counters_in, particulars
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.telling.questions import QuestionTeller
from rulesdsl.play.views.hidden_world import written
from rulesdsl.wording.preview_phrases import PreviewPhrase as P
from rulesdsl.wording.values import option_word
from rulesdsl.wording.voice import capitalised, figure

# In the engine's units, for one request
_MOVE_WORK = 6_000_000
_ATTACK_WORK = 2_000_000
_ODDS_WORK = 1_500_000
_COST_WORK = 300_000

_EVENTS_RECALLED = 200
_EVENTS_OF_A_PHASE = 20_000
_MOST_WITH_ODDS = 12  # options
_WARNINGS = {
    Hazard.OTHER_SIDE: P.MAY_REACT,
    Hazard.ROLL: P.NEEDS_A_ROLL,
    Hazard.UNSEEN: P.MAY_REVEAL,
    Hazard.QUESTION: P.WILL_BE_ASKED,
    Hazard.BY_HAND: P.BY_HAND,
}


class Previews:
    """For one moment of a game, and the side that is asked in it. Mutable: it keeps what it has worked out.

    It is made by `previews_for`. It may be given any text for a unit or a hex: what the side cannot see is not there.
    """

    def __init__(self, narrator: Narrator, pause: Decision | Selection) -> None:
        assert narrator.view is not None
        self._view, self._moment, self._pause = narrator.view, narrator.view.game.now, pause
        self._narrator, self._sayer, self._voice = narrator, narrator.sayer, narrator.voice
        self._imagination = Imagination(narrator.view, pause)
        self._tariff = Tariff(self._sayer, pause.side)
        self._world = self._imagination.present.world
        self._searches: dict[tuple[str, tuple[str, ...], tuple[str, ...]], tuple[MoveSearch, dict[str, Way], bool]] = {}
        self._outlooks: dict[str, options.Outlook] | None = None
        self._attacks: dict[str, tuple[Attacks, list[Declared]]] = {}

    def is_for(self, narrator: Narrator) -> bool:
        """Once the game has gone on, it may not be used."""
        return narrator is self._narrator and self._view.game.now is self._moment

    def own_units(self) -> list[str]:
        """The side's counters, on the map or off it."""
        return list(counters_in(tuple(units_of(self._world)), self._world, self._pause.side))

    def acting_units(self) -> list[str]:
        """Those that the waiting decision is about."""
        named = (unit for each in particulars(self._pause) for unit in counters_in(each, self._world, self._pause.side))
        return list(dict.fromkeys(named))

    def points(self) -> tuple[str, ...]:
        """What the side has left to pay with."""
        return self._tariff.purse(self._world)

    # Moves

    def reach(self, unit: str, via: Sequence[str] = (), companions: Sequence[str] = ()) -> Reach:
        """Where a unit can end a plain move that passes through `via`, with any `companions` that may join it."""
        search, ways, is_complete = self._search(unit, via, companions, None)
        ranked = sorted(ways.values(), key=lambda way: (bool(way.opening.preparation), way.rank))
        found = {way.path[-1]: self._destination(search, way) for way in ranked if search}
        return Reach(unit, found, is_complete, "" if found else self._why_no_move(unit, via, search))

    def route(
        self, unit: str, to: str, via: Sequence[str] = (), companions: Sequence[str] = (), stops: bool = True
    ) -> Route | None:
        """To one hex of its `reach`. Unless it `stops` there, the plan leaves the unit free to go on."""
        search, ways, _ = self._search(unit, via, companions, to)
        if search is None or to not in ways:
            return None
        search.imagination.allow(_MOVE_WORK)
        way, last = search.finished(ways[to], stops)
        given = set(last.since())
        shown = [it for it in way.line.since() if it in given and not search.is_a_step(it) and it.answer != unit]
        plan = plan_of(self._view, last, unit, way.path, stops)
        others = (each for each in self.own_units() if each != unit)
        party = tuple(each for each in others if peek(way.line.world, (HEX, each)) == to != self._world[HEX, each])
        warnings, forgoes = tuple(self._warnings(way)), self._forgone(way.opening.line, (unit, *party))
        return Route(self._destination(search, way), self._answers(shown), warnings, plan, party, forgoes)

    def _forgone(self, opening: Line, units: Sequence[str]) -> str:
        """The way to an order may end the choosing of units while others are still on offer."""
        voice, lines, own = self._voice, opening.since(), self.own_units()
        choosing = {it.asked.site.span for it in lines if it is lines[0] or it.answer in units}
        ended = (it.asked for it in lines if it.answer is None and it.asked.site.span in choosing)
        offered = (each for pause in ended if isinstance(pause, Decision) for each in pause.options)
        left = [voice.unit(str(each)) for each in dict.fromkeys(offered) if each in own and each not in units]
        return voice.sentence(voice.say(P.LEAVES_OUT, units=voice.listed(left))) if left else ""

    def why_not(self, unit: str, to: str, via: Sequence[str] = (), companions: Sequence[str] = ()) -> str:
        """For a hex that is not in its `reach`: with the rules' reason, if the unit can come next to it."""
        voice, (search, _, _) = self._voice, self._search(unit, via, companions, None)
        if search is None:
            return self._why_no_move(unit, via, search)
        why, line = search.refused.get(to, (None, None))
        reason = QuestionTeller(self._sayer).refusal(why, line.setting()) if why and line else ""
        if not reason and (held := self._target(to)) and held.units:
            reason = voice.say(P.ENEMY_HOLDS_IT)
        return voice.sentence(
            voice.topic(voice.say(P.CANNOT_END_THERE, unit=voice.unit(unit), hex=voice.hex(to)), reason)
        )

    def resumed(self, plan: Plan) -> Route | None:
        """The rest of a move that has halted, by the same hexes and at their present cost, if it can still be made."""
        if not plan.path or plan.side != self._pause.side or plan.unit not in self.acting_units():
            return None
        route = self.route(plan.unit, plan.path[-1], plan.path[:-1], stops=plan.stops)
        return route if route and route.destination.path == plan.path else None

    def _search(
        self, unit: str, via: Sequence[str], companions: Sequence[str], goal: str | None
    ) -> tuple[MoveSearch | None, Mapping[str, Way], bool]:
        key = unit, tuple(via), tuple(companions)
        if self._world.board is None or unit not in self.own_units():
            return None, {}, True
        if key in self._searches:
            return self._searches[key]
        for imagination in self._imaginations_for(unit):
            imagination.allow(_MOVE_WORK)
            search = MoveSearch(imagination, self._tariff, unit, companions, via)
            found = search, search.ways(goal), not imagination.is_spent
            if found[1]:
                break
        if goal is None:
            self._searches[key] = found
        return found

    def _imaginations_for(self, unit: str) -> Iterator[Imagination]:
        """The way back to the choice of units may go by a list that is withheld, such as of those that have passed."""
        yield self._imagination
        acting = self.acting_units() if self._view.game.start.has_secrets else ()
        if acting and unit not in acting and not self._was_left_out(unit):
            yield Imagination(self._view, self._pause, forgets=True)

    def _was_left_out(self, unit: str) -> bool:
        """Of the options from which the acting unit was picked, with nothing changed since."""
        acting = self.acting_units()
        for event in reversed(self._view.tail(_EVENTS_RECALLED)):
            if type(event) is Changed and not event.quiet:
                break
            if type(event) is Answered and isinstance(event.pause, Decision) and event.answer in acting:
                return unit not in event.pause.options
        return False

    def _destination(self, search: MoveSearch, way: Way) -> Destination:
        voice, tariff = self._voice, self._tariff
        paid = tariff.payments(way.line.since(), search.unit)
        by_the_hex = {each.cell for each in tariff.payments(way.line.since(way.last), search.unit)}
        tallies = {name: pair for name, pair in way.tallies.items() if pair[0] != pair[1]}
        costs = [tariff.plainly(voice.term(search.routine(way), name), *pair) for name, pair in tallies.items()]
        spent = [each.amount for each in paid if each.cell in by_the_hex][-1:]
        spent += [gap(was, now) for was, now in tallies.values()]
        return Destination(
            way.path[-1],
            way.path,
            figure(spent[0]) if spent else "",
            (*tariff.told(paid), *costs),
            way.opening.preparation and voice.title(way.opening.preparation),
            tuple(dict.fromkeys(place for place, _ in way.hazards)),
        )

    def _warnings(self, way: Way) -> Iterator[str]:
        voice = self._voice
        for hazard, phrase in _WARNINGS.items():
            if hexes := [voice.hex(place) for place, each in way.hazards if each is hazard]:
                yield voice.sentence(voice.say(phrase, hexes=voice.listed(dict.fromkeys(hexes))))

    def _why_no_move(self, unit: str, via: Sequence[str], search: MoveSearch | None) -> str:
        voice, teller, reason = self._voice, ReasonTeller(self._sayer), ""
        if unit not in self.own_units():
            return voice.sentence(voice.say(P.NOT_YOUR_UNIT))
        if via:
            return voice.sentence(voice.say(P.NO_WAY_THROUGH, unit=voice.unit(unit), hexes=voice.listed(via)))
        if search and not search.is_asked_about:
            lately, is_of_units = self._view.tail(_EVENTS_OF_A_PHASE), search.is_of_units(self._pause)
            reason = teller.against_choosing(unit, self._imagination.present, lately, is_of_units)
        elif search and (obstacles := [it for it in search.obstacles if it.action in self._view.game.start.movers]):
            reason = teller.against_moving(unit, obstacles)
        return voice.sentence(voice.topic(voice.say(P.CANNOT_MOVE, unit=voice.unit(unit)), reason))

    # Attacks

    def attacks(self, target: str) -> Attacks:
        """On an enemy unit, or on any in a hex. Their odds take longer, and come from `odds`."""
        if target not in self._attacks:
            self._attacks[target] = self._find_attacks(target)
        return self._attacks[target][0]

    def odds(self, target: str, number: int) -> Odds:
        """Of the one at that place among the `attacks` on a target. Raises IndexError if there is none."""
        self.attacks(target)
        declared = self._attacks[target][1][number]
        return self._odds(declared.branch, declared.opening.line)[0]

    def _odds(self, branch: Branch, since: Line) -> tuple[Odds, bool]:
        """And whether any dice are rolled. Only if a secret would decide them is it guessed at."""
        teller, may_guess = EffectTeller(self._sayer, self._pause.side), has_redeal(self._sayer.program.schema)
        self._imagination.allow(_ODDS_WORK)
        found = forecast(self._imagination, branch, gives_up=may_guess)
        if not (found.has_skipped and may_guess):
            return teller.odds(found, since), found.has_rolled
        guessing = Imagination(self._view, self._pause, guesses=True)
        guessing.allow(_ODDS_WORK)
        if (start := guessing.retrace(since)) and (again := retraced(guessing, start, branch, since)):
            found = attrs.evolve(forecast(guessing, again), is_redealt=True)
            return teller.odds(found, start), found.has_rolled
        self._imagination.allow(_ODDS_WORK)
        found = forecast(self._imagination, branch)
        return teller.odds(found, since), found.has_rolled

    def _target(self, named: str) -> Target | None:
        world, own = self._world, set(self.own_units())
        places = {unit: written(peek(world, (HEX, unit))) for unit in units_of(world) if unit not in own}
        hostile = {unit: it for unit, it in places.items() if isinstance(it, str) and peek(world, (SIDE, unit))}
        if world.board is None or hostile.get(named, named) not in world.board:
            return None
        meant = [named] if named in hostile else [unit for unit, place in hostile.items() if place == named]
        return Target(hostile.get(named, named), tuple(meant))

    def _find_attacks(self, named: str) -> tuple[Attacks, list[Declared]]:
        voice, target, present = self._voice, self._target(named), self._imagination.present
        if target is None:
            return Attacks("", (), (Reason(voice.sentence(voice.say(P.NO_ENEMY))),), True), []
        placed = [each for each in self.own_units() if self._world[HEX, each] is not None]
        units = list(dict.fromkeys([*self.acting_units(), *nearest_first(present, placed, target.hex)]))
        self._imagination.allow(_ATTACK_WORK)
        search = AttackSearch(self._imagination, self._tariff, target)
        declared = search.attacks(units)
        mentioned = (it for each in particulars(self._pause) for it in (each if isinstance(each, tuple) else (each,)))
        is_named = any(each in (target.hex, *target.units) for each in mentioned)
        is_in_question = is_named and not (isinstance(self._pause, Decision) and self._pause.draft)
        if is_in_question:  # to decline this fire for the sake of a later attack is not what is meant
            declared = [each for each in declared if not is_declining(each.branch.line.since()[0].answer)]
        distinct: dict[Hashable, tuple[Attack, Declared]] = {}  # whichever of those that join in is said to lead
        for each in declared:
            attack = self._attack(each, target)
            choices = tuple(
                it.answer for it in each.branch.line.since(each.opening.line) if isinstance(it.asked, Decision)
            )
            key = frozenset(attack.units), each.branch.extent.action, choices, attack.answers, attack.costs
            distinct.setdefault(key, (attack, each))
        attacks, declared = tuple(it for it, _ in distinct.values()), [it for _, it in distinct.values()]
        made = {
            (unit, it.branch.extent.action)
            for it, attack in zip(declared, attacks, strict=True)
            for unit in attack.units
        }
        obstacles = [each for each in search.obstacles if (each.unit, each.action) not in made]
        reasons = ReasonTeller(self._sayer).against_attacking(obstacles, target)
        if not (attacks or reasons):
            name = voice.unit(named) if named in target.units else voice.hex(named)
            reasons = (Reason(voice.sentence(voice.say(P.NO_ATTACK_NOW, target=name))),)
        return Attacks(target.hex, attacks, reasons, not self._imagination.is_spent, is_in_question), declared

    def _attack(self, declared: Declared, target: Target) -> Attack:
        voice, naming, line = self._voice, declared.naming, declared.branch.line
        later, action = line.since(declared.opening.line), declared.branch.extent.action
        named = (*particulars(naming), *(each.answer for each in later))
        units = tuple(dict.fromkeys(unit for each in named for unit in counters_in(each, self._world, naming.side)))
        how = voice.title(action or self._fought_by(later) or naming.site.declared)
        picked = [it for it in declared.opening.line.since() if _picks_a_member(it)]
        if picked and not (action or units):  # such as a card
            how = self._label(picked[-1])
        details = [self._label(each) for each in later[1:] if isinstance(each.asked, Decision)]
        aimed = declared.named if isinstance(declared.named, tuple) else (declared.named,)
        if len(target.units) > 1 and (hit := [voice.unit(each) for each in target.units if each in aimed]):
            details.insert(0, voice.say(P.AT_TARGET, target=voice.listed(hit)))
        title = voice.topic(voice.listed(map(voice.unit, units)), voice.aside(how, voice.series(details)))
        cites = self._sayer.program.schema.signatures[action].about.cites if action else naming.site.about.cites
        costs = self._tariff.told(self._tariff.payments(line.since()))
        plan = plan_of(self._view, line, units[0] if units else "")
        shown = [
            each for each in declared.opening.line.since() if each.answer not in units and not self._picks(each, action)
        ]
        return Attack(
            units, title, self._answers(shown), costs, cites, plan, self._forgone(declared.opening.line, units)
        )

    def _fought_by(self, lines: Sequence[Line]) -> str:
        """The first flowchart that they run which has a line in the log."""
        vocabulary = self._sayer.program.schema.vocabulary
        calls = (each.site.declared for line in lines for each in line.events if type(each) is Called)
        return next((it for it in calls if any(each.text for each in vocabulary.sayings(it, Verb.BEGINS))), "")

    def _picks(self, line: Line, action: str) -> bool:
        return is_menu(line.asked) and action.endswith(f".{line.answer}")

    # The options of the waiting decision

    def costs(self) -> dict[str, str]:
        """By each option's word. One that costs nothing is left out, and so is any that the work does not run to."""
        voice, found = self._voice, {}
        for word, outlook in self._outlooks_by_word().items():
            if text := voice.statements(self._tariff.told(outlook.least_paid)):
                found[word] = voice.say(P.AT_LEAST, cost=text) if outlook.may_cost_more else text
        return found

    def finished(self) -> list[str]:
        """The words of the units that are still on offer, but have nothing left to do that is not drastic."""
        return [word for word, outlook in self._outlooks_by_word().items() if outlook.is_finished]

    def _outlooks_by_word(self) -> Mapping[str, options.Outlook]:
        if self._outlooks is None:
            pause, found = self._pause, {}
            self._imagination.allow(_COST_WORK)
            for option in pause.options if self._may_be_alone() else ():
                answer = option if isinstance(pause, Decision) else (option,)
                if not (self._imagination.is_spent or is_declining(answer)):
                    found[option_word(option)] = options.outlook(self._imagination, self._tariff, answer)
            self._outlooks = found
        return self._outlooks

    def _may_be_alone(self) -> bool:
        return isinstance(self._pause, Decision) or self._pause.low <= 1 <= self._pause.high

    def option_odds(self, word: str = "") -> list[OptionOdds]:
        """For each option that leads straight to the dice, or for the one with that word."""
        pause, found, settled = self._pause, list[OptionOdds](), list[OptionOdds]()
        answers: Sequence[Value] = pause.options
        if isinstance(pause, Selection):
            singles = [(each,) for each in pause.options] if self._may_be_alone() else []
            answers = list(dict.fromkeys([*singles, *likely_subsets(pause)]))
        for answer in (each for each in answers if word in ("", option_word(each))):
            self._imagination.allow(_COST_WORK)
            for branch in options.declarations(self._imagination, answer):
                if branch.extent.is_settled:
                    certain, _ = self._odds(branch, self._imagination.present)
                    settled.append(OptionOdds(option_word(answer), self._label(branch.line.since()[0]), certain))
                if len(found) == _MOST_WITH_ODDS or branch.is_over or is_menu(branch.line.stop):
                    continue
                odds, has_rolled = self._odds(branch, self._imagination.present)
                if has_rolled:
                    first, *rest = branch.line.since()
                    details = self._voice.series(self._detail(each) for each in rest if not is_declining(each.answer))
                    found.append(OptionOdds(option_word(answer), self._voice.topic(self._label(first), details), odds))
        return found + settled if found or word else []

    # Answers in words

    def _answers(self, lines: Sequence[Line]) -> tuple[Answer, ...]:
        found = []
        for line in lines:
            pause, before = line.asked, line.before
            assert before is not None and isinstance(pause, Decision | Selection)
            if lone_answer(pause) is ABSENT:
                found.append(Answer(QuestionTeller(self._sayer).prompt(pause, before.setting()), self._label(line)))
        return tuple(dict.fromkeys(found))

    def _detail(self, line: Line) -> str:
        """Some units, with no question, would not say what they are picked for."""
        asked = self._answers([line]) if isinstance(line.asked, Selection) else ()
        return self._voice.aside(self._label(line), asked[0].question) if asked else self._label(line)

    def _label(self, line: Line) -> str:
        pause, before = line.asked, line.before
        assert before is not None and isinstance(pause, Decision | Selection)
        if line.answer is None:
            return QuestionTeller(self._sayer).decline(pause, before.setting())
        type_ = ListOf(pause.type) if isinstance(pause, Selection) else pause.type
        return capitalised(self._voice.value(line.answer, type_))


def _picks_a_member(line: Line) -> bool:
    pause = line.asked
    return isinstance(pause, Decision) and isinstance(without_none(pause.type), EnumType) and line.answer is not None


def previews_for(narrator: Narrator, kept: Previews | None = None) -> Previews | None:
    """None unless the narrator's viewer is being asked to choose. One that was `kept` is used if it still holds."""
    view = narrator.view
    pause = view.request() if view else None
    if not isinstance(pause, Decision | Selection):
        return None
    return kept if kept and kept.is_for(narrator) else Previews(narrator, pause)
