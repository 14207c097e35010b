"""A player at the table, who fills in each sheet that the workbench shows and then gives it all at once."""

import random

import attrs

from rulesdsl.engine.dice import Dice
from rulesdsl.play.questions.question import QuestionKind
from rulesdsl.workbench import fact_sheet, step
from rulesdsl.workbench.walker import Answer


def lines_of(sheet):
    return [*(line for card in sheet.cards for line in card.lines), *sheet.checklist]


def filled_in(cache, draft, known, chance):
    """The sheet once it has stopped changing. What `known` lacks keeps its usual answer, or gets any on offer."""
    for _ in range(12):
        lines = lines_of(fact_sheet.sheet(cache, draft))
        new = {}
        for line in lines:
            word, field = line.asked.subject, line.field
            if word in known and word not in draft.drafts:
                new[word] = known[word]
            elif not line.value:
                numbers = [each.word for each in field.options if not each.word.startswith("-")]
                new[word] = "[]" if field.many else chance.choice(numbers or ["2"])
        if not new:
            return lines
        draft = attrs.evolve(draft, drafts={**draft.drafts, **new})
    raise AssertionError(f"the sheet keeps asking for {new}")


def walked(cache, book, flow, values, known=None, seed=0):
    """Each screen that was not a roll or a decision, as the words on it, and the walk at its end.

    The first is the one on which the counters are picked. A step that is done by hand counts as a screen too.
    """
    chance, dice = random.Random(seed), Dice.seeded(seed)
    request, screens = fact_sheet.Draft(book=book, flow=flow, values=values), []
    while (seen := step.walk(cache, request)).question or not screens:
        assert not seen.faults and not seen.parted and len(seen.answers) + len(screens) < 300, (
            seen.faults,
            seen.parted,
        )
        question = seen.question
        request = attrs.evolve(request, answers=tuple(seen.answers))
        if not screens or question.asked.kind is QuestionKind.FACT:
            lines = filled_in(cache, request, known or {}, chance)
            screens.append([line.asked.subject for line in lines])
            given = [Answer(line.asked, line.value, True, seen.used) for line in lines]
        else:
            screens += [[question.prompt]] if question.kind in ("manual", "value") else []
            given = [Answer(question.asked, _any_answer(question, chance, dice))]
        request = attrs.evolve(request, answers=(*seen.answers, *given))
    assert not seen.faults, seen.faults
    return screens, seen


def _any_answer(question, chance, dice):
    match question.kind:
        case "roll":
            return " ".join(map(str, dice.throw(tuple(question.faces), question.count)))
        case "selection":
            return f"[{','.join(each.word for each in question.options[: max(question.low, 1)])}]"
        case "manual":
            return ""
        case "value":
            return chance.choice([each.word for each in question.field.options] or ["2"])
    return chance.choice(question.options).word
