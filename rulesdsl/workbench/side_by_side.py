"""The handler that walks one situation under two versions at once. Each is a walk of its own, which the page keeps."""

import difflib
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.diff.lockstep import Lockstep, Pair, Spelling, word_of
from rulesdsl.engine.events import Answered
from rulesdsl.engine.pauses import AtStep, Ended, Roll
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import ABSENT
from rulesdsl.play.telling.endings import Ending
from rulesdsl.render.errata.parting import Difference, RunTeller, differences
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice
from rulesdsl.workbench import logs, step
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.reader import PLAYER, Reader
from rulesdsl.workbench.walker import Answer, Asked, Walk
from rulesdsl.workbench.working import Call, call_of, expression_of, working

_MAKING = ("change", "move")  # the tones in which an expression's own units come into being


@attrs.frozen(kw_only=True)
class PairedWalk:
    walks: tuple[Walk, Walk]  # under the old version, and under the new
    renamed: Mapping[str, str] = attrs.field(factory=dict)  # old to new
    script: tuple[str, ...] = ()  # a witness's decisions, as the new version spells them


@attrs.frozen
class Given:
    to: int  # the place of the walk whose question it answers
    text: str | None = None  # None has us roll or draw


@attrs.frozen(kw_only=True)
class PairRequest(PairedWalk):
    seeks: bool = False  # go on to where they part
    given: Given | None = None
    reader: Reader = PLAYER


@attrs.frozen
class Stretch:
    """Lines of the two logs that stand side by side."""

    lines: Sequence[Sequence[logs.LogEntry]]
    is_alike: bool


@attrs.frozen(kw_only=True)
class PairSeen:
    walks: Sequence[step.WalkSeen]  # without their logs
    stretches: Sequence[Stretch]
    differences: Sequence[Difference]  # none while they have not parted
    hint: str  # the rolls that would part them
    complaint: str  # why the answer that was given does not fit


def walk_both(cache: BookCache, request: PairRequest) -> PairSeen:
    lockstep = Lockstep(Spelling(request.renamed))
    old, new = walkers = [step.ShownWalk(cache, attrs.evolve(each, reader=request.reader)) for each in request.walks]
    runs: Pair = old.session, new.session
    complaint = _give(lockstep, walkers, request.given) if request.given else ""
    if request.seeks:
        _seek(lockstep, walkers, () if new.used else request.script)
    calls = [call_of(each) if each.walk.expression else None for each in walkers]
    tellers = [_teller(*each) for each in zip(walkers, calls, strict=True)]
    seen = [_shown(*each) for each in zip(walkers, tellers, calls, strict=True)]
    parting = lockstep.parting(runs)
    return PairSeen(
        walks=[attrs.evolve(each, log=()) for each in seen],
        stretches=list(_stretches(seen[0].log, seen[1].log)),
        differences=list(differences(parting, *tellers)),
        hint="" if parting else _hint(lockstep, runs, tellers[1].voice),
        complaint=complaint,
    )


def _give(lockstep: Lockstep, walkers: Sequence[step.ShownWalk], given: Given) -> str:
    """The other walk takes it too, if that can; but once they have parted, only for the same question."""
    first, second = walkers[::-1] if given.to else walkers
    pause, other = first.waiting, second.waiting
    if pause is None or isinstance(pause, AtStep):
        return ""
    parting, since = lockstep.parting((walkers[0].session, walkers[1].session)), len(first.session.moments)
    if complaint := first.give(Answer(Asked.of(pause), given.text)):
        return complaint
    steps = {lockstep.spelling.name(Asked.of(each).subject) for each in (pause, other) if each}
    if other and (len(steps) == 1 or not (parting.in_stop or parting.cells)):
        answers = (it.answer for it in first.session.events(since) if isinstance(it, Answered))
        if (own := lockstep.counterpart(next(answers, None), pause, other)) is not ABSENT:
            _give_value(second, own)
    return ""


def _give_value(walker: step.ShownWalk, answer: Value) -> bool:
    pause = walker.waiting
    return pause is not None and not walker.give(Answer(Asked.of(pause), word_of(answer)))


def _seek(lockstep: Lockstep, walkers: Sequence[step.ShownWalk], script: Sequence[str]) -> None:
    for answers in lockstep.way_apart((walkers[0].session, walkers[1].session), script):
        if not all(_give_value(*each) for each in zip(walkers, answers, strict=True)):
            return


def _teller(walker: step.ShownWalk, call: Call | None) -> RunTeller:
    narrator = walker.narrator
    voice = narrator.voice if narrator else Voice(walker.program.schema, catalogue=walker.interpreter.catalogue)
    signature, arguments = (call.signature, call.arguments) if call else (walker.signature, walker.found.arguments)
    result = signature.result if signature else expression_of(walker).type
    return RunTeller(walker.session, narrator, voice, signature, dict(arguments), result)


def _shown(walker: step.ShownWalk, teller: RunTeller, call: Call | None) -> step.WalkSeen:
    """A rule that only gives a value has its working for a log."""
    seen = step.shown(walker, with_charts=False)
    if call is None or not isinstance(walker.session.now.stop, Ended):
        return seen
    voice, own = teller.voice, [each for each in seen.log if each.tone not in _MAKING]
    result = voice.sentence(voice.topic(voice.say(Phrase.RESULT), teller.result()))
    ending = seen.ending and Ending((result,), (), call.signature.about.cites)
    end = seen.end and attrs.evolve(seen.end, changes=())
    return attrs.evolve(seen, log=[*working(walker, call), *own], ending=ending, end=end)


def _stretches(old: Sequence[logs.LogEntry], new: Sequence[logs.LogEntry]) -> Iterator[Stretch]:
    before, after = ([(each.text, *(it.text for it in each.working or ())) for each in log] for log in (old, new))
    for tag, a, b, c, d in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        yield Stretch((old[a:b], new[c:d]), tag == "equal")


def _hint(lockstep: Lockstep, runs: Pair, voice: Voice) -> str:
    pause = runs[1].waiting
    if not isinstance(pause, Roll) or (pause.pool and pause.count > 1):
        return ""
    totals = [sum(each) for each in lockstep.parting_falls(runs) if isinstance(each, tuple)]  # type: ignore[arg-type]
    return voice.say(E.PARTS_ON, faces=voice.faces(totals)) if totals else ""
