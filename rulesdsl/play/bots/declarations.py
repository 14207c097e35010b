"""The two optional declarations through which a bot knows a game: `score` and `redeal`. Previews use the second too."""

import contextlib

from rulesdsl.book.schema import REDEAL, SCORE, Form, Schema, Signature
from rulesdsl.book.types import is_numeric
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Draw, Ended, Roll
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.questions.answers import chance_answer


def _for_side(schema: Schema, name: str, *forms: Form) -> Signature | None:
    found = schema.signatures.get(name)
    if found is None or found.form not in forms or not found.parameters or found.parameters[0].type != schema.sides:
        return None
    return found if all(each.optional for each in found.parameters[1:]) else None


def has_score(schema: Schema) -> bool:
    score = _for_side(schema, SCORE, Form.DEFINE, Form.MODIFIERS)
    return score is not None and is_numeric(score.result)


def has_redeal(schema: Schema) -> bool:
    return _for_side(schema, REDEAL, Form.FLOWCHART) is not None


def redeal(program: Program, world: RunWorld, side: str, dice: Dice) -> bool:
    """Writes into `world` a guess at what the side cannot see. False if it could not be run to its end."""
    entry = program.entry(REDEAL, {program.schema.signatures[REDEAL].parameters[0].name: side})
    machine = Machine(program, world, entry)
    with contextlib.suppress(RunError):
        stop = drive(machine, lambda pause: chance_answer(pause, dice) if isinstance(pause, Roll | Draw) else ABSENT)
        return isinstance(stop, Ended)
    return False
