import random

import pytest

from rulesdsl.analysis.diff.passages import gist
from rulesdsl.formats.prose.markdown import Tag, parse
from rulesdsl.render.errata.redline import abridged, is_marked, redlined, without


def shown(parts):
    marks = {Tag.DELETED: "[-{}-]", Tag.INSERTED: "{{+{}+}}", Tag.STRONG: "*{}*", Tag.PARAGRAPH: "{}¶", Tag.CELL: "{}|"}
    return "".join(it if isinstance(it, str) else marks.get(it.tag, "{}").format(shown(it.parts)) for it in parts)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "It does not reach into a lake.",
            "It does not reach into a lake or a marsh.",
            "It does not reach into a lake{+ or a marsh+}.¶",
        ),
        ("At 3:1, add +1 or 1/2.", "At 3:2, add -1 or 1/2.", "At [-3:1-]{+3:2+}, add [-+1-]{+-1+} or 1/2.¶"),
        ("The result is **NE** there.", "The result is **DR** there.", "The result is [-*NE*-]{+*DR*+} there.¶"),
        ("Units stop\nat once.", "Units *stop* at\nonce.", "Units stop at once.¶"),
        ("Roll one die.", "Nobody may ever retreat here!", "[-Roll one die.-]{+Nobody may ever retreat here!+}¶"),
        (
            "Note: guns fire first, tanks never move at night, and scouts always hide.",
            "Note: no unit may fire unless the tanks have orders at dawn or the scouts report back.",
            "Note: [-guns fire first, tanks never move at night, and scouts always hide-]"
            "{+no unit may fire unless the tanks have orders at dawn or the scouts report back+}.¶",
        ),
        ("支配地域は湖には及ばない。", "支配地域は湖と河川には及ばない。", "支配地域は湖{+と河川+}には及ばない。¶"),
        (
            "ユニットは移動力を2消費する。",
            "スタックは移動力を3消費する。",
            "[-ユニット-]{+スタック+}は移動力を[-2-]{+3+}消費する。¶",
        ),
        ("控制区不进入湖泊。", "控制区不进入河流。", "控制区不进入[-湖泊-]{+河流+}。¶"),
        (
            "Guns fire first.\n\nTanks move last.",
            "A new one.\n\nGuns fire second.",
            "{+A new one.+}¶Guns fire [-first-]{+second+}.¶[-Tanks move last.-]¶",
        ),
        (
            "|a|b|\n|-|-|\n|AE|one unit|\n|NE|none|",
            "|a|b|\n|-|-|\n|AE|two unit|\n|NE|none|",
            "abAE|[-one-]{+two+} unit|NE|none|",
        ),
    ],
)
def test_changes_are_marked_by_word(old, new, expected):
    assert shown(redlined(parse(old), parse(new))) == expected


def test_both_versions_can_be_read_back_from_any_redline():
    dice = random.Random(1)
    words = ["a", "unit", "**may**", "not", "move,", "3:1", "@4.2", "移動する。", "(twice)"]

    def block():
        lines = [" ".join(dice.choices(words, k=dice.randint(1, 7))) for _ in range(dice.randint(1, 3))]
        return "\n".join(dice.choice(["{}", "- {}", "> {}"]).format(each) for each in lines)

    for _ in range(150):
        old = [block() for _ in range(dice.randint(1, 4))]
        new = [
            each.replace(*dice.sample(words, 2)) if dice.random() < 0.7 else block()
            for each in old[dice.randint(0, 1) :]
        ]
        texts = [parse("\n\n".join(each)) for each in (old, new)]
        both = redlined(*texts)
        for mark, text in zip((Tag.INSERTED, Tag.DELETED), texts, strict=True):
            back = without(mark, both, unmarked=True)
            assert [repr(gist(it)).replace(" ", "") for it in back] == [repr(gist(it)).replace(" ", "") for it in text]
        assert not is_marked(*redlined(texts[0], texts[0]))


def test_what_is_far_from_a_change_is_left_out():
    old = "\n\n".join(f"Paragraph {n} stays." for n in range(7))
    both = redlined(parse(old), parse(old.replace("3 stays", "3 goes")))
    assert shown(abridged(both, 0)) == "…¶Paragraph 3 [-stays-]{+goes+}.¶…¶"
