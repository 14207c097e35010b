"""Tells what a change does to play, in the game's words."""

from collections.abc import Sequence

from rulesdsl.analysis.diff.behaviour.findings import Reach, Witness
from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.groups.model import Group
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.play.telling.unit_names import sayer_for
from rulesdsl.render.witnesses.difference import DifferenceTeller
from rulesdsl.render.witnesses.situation import SituationTeller
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.witness_phrases import WitnessPhrase


def in_play(comparison: Comparison, group: Group, catalogue: Catalogue = UNTRANSLATED) -> list[str]:
    """A short paragraph for each of the group's witnesses that are worth telling."""
    return [
        told(comparison, each, catalogue) for each in worth_telling(group.findings.witnesses if group.findings else ())
    ]


def told(comparison: Comparison, witness: Witness, catalogue: Catalogue = UNTRANSLATED) -> str:
    """Empty if it is not of a rule that can be run."""
    if (effect := witness.effect) is None:
        return ""
    program = comparison.new.program(Mode(traced=True))
    world = RunWorld(program.base_world(effect.circumstances.position))
    sayer = sayer_for(program, lambda: world, catalogue, effect.routine)
    voice, situation = sayer.voice, SituationTeller(effect, sayer, world)
    difference = DifferenceTeller(effect, sayer, world).sentences(situation.rule(), bool(witness.flowchart))
    unseen = voice.say(WitnessPhrase.UNSEEN) if witness.reach is Reach.UNSEEN else ""
    return " ".join(voice.sentence(each) for each in (situation.example(), *difference, unseen) if each)


def worth_telling(witnesses: Sequence[Witness]) -> list[Witness]:
    """The best of a rule that players know, and the best of a flowchart if that adds odds. They come ranked."""
    tellable = [(each, each.effect) for each in witnesses if each.effect]
    sound = [(each, effect) for each, effect in tellable if each.rank[:2] == tellable[0][0].rank[:2]]
    values = [each for each, effect in sound if effect.is_known_to_players and not each.flowchart][:1]
    flows = [each for each, it in sound if each.flowchart and not (values and all(o.is_certain for o in it.odds))][:1]
    return values + flows or [each for each, _ in sound[:1]]
