"""The command line's wording of the fixes that need a flag or another command."""

import attrs

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.fixes import Advice, Remedy, Wording

_WORDING: Wording = {
    Remedy.GIVE_MAP: "give a scenario that has one, with `--scenario`",
    Remedy.ASK_OR_GIVE_MAP: 'give `{routine}`, or a define that calls it, an `asks "…"` question; or use `--scenario`',
    Remedy.START_FROM_SCENARIO: (
        "if it is a unit of a scenario, start from that, as with `--scenario {scenario}`; otherwise declare it."
    ),
    Remedy.RAISE_LIMIT: "{hint}; if the rule really needs more, use `--limit {limit}={more}`",
    Remedy.ALLOW_LONGER_GAME: (
        "look for a loop here that never ends; if the game is only long, use `--limit pauses={more}`"
    ),
    Remedy.ESTIMATE: "use `rulesdsl simulate` for an estimate",
    Remedy.ESTIMATE_OR_RAISE_LIMIT: (
        "use `rulesdsl simulate` for an estimate, or allow more with `--limit {limit}={more}`"
    ),
    Remedy.ANSWER: "answer it with `--choose {step}=ANSWER`",
    Remedy.ANSWER_OR_RANDOM: "answer it with `--choose {step}=ANSWER`, or use `--choices random`",
    Remedy.ANSWER_RANDOM_OR_BEST: "say how: `--choose {step}=ANSWER`, `--choices random` or `--best SIDE`",
    Remedy.OR_GIVE_BOT: "{otherwise}; or give that side a bot, with `--bot {side}`",
    Remedy.GIVE_AIM: 'give one with `--of`, such as `--of "result == red"`',
    Remedy.EVALUATE: "use `rulesdsl eval` with `{name}(…)`",
}
AT_A_PROMPT: Wording = {**_WORDING, Remedy.GIVE_AIM: "type one after it, such as `odds best result == red`"}


def with_flags(diagnostic: Diagnostic, wording: Wording = _WORDING) -> Diagnostic:
    if isinstance(diagnostic.advice, Advice):
        return attrs.evolve(diagnostic, fix=diagnostic.advice.worded(wording))
    return diagnostic
