"""A witness under both versions, as the server works it out, and then in a browser."""

import cattrs
import pytest
from playwright.sync_api import expect

from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.diff import DiffRequest, compare
from rulesdsl.workbench.served_books import served_books
from rulesdsl.workbench.side_by_side import PairRequest, walk_both
from tests.replies import as_sent

RULES = """rulebook g "Skirmish"
enum Result: miss, pin, hit
state losses: 0..9 = 0 "Losses"
state tries: 0..9 = 0
words tries: hidden
const nerve = 3
table fire_table(die: 1..6) -> Result "Fire table" @2:
    | die | result |
    | 1-3 | miss   |
    | 4-5 | pin    |
    | 6   | hit    |
define range_cost(hexes: 0..4) -> Int "Range cost" @3:
    let total = 0
    for ring in 1..hexes:
        if ring > 1 and 6 // (ring - 1) < 4: total += 2
        else: total += 1
    return total
flowchart rally() -> Bool "Rally" @4:
    if not ask player "Try to rally?": return false
    if roll d6 <= nerve: return true
    losses += 1
    return ask player "Hold the line?" and roll d6 == 6
flowchart order() -> Result "Order" @5:
    return choose player "Which result?" from [miss, pin]
"""
BRAVER = RULES.replace("nerve = 3", "nerve = 4")
FILES = {"old.rules": RULES, "new.rules": BRAVER.replace("| 4-5 | pin ", "| 4-5 | hit ")}


class Both:
    """Keeps the answers, as a page does."""

    def __init__(self, folder, new, flow="", expression="", old=RULES, **more):
        (folder / "old.rules").write_text(old)
        (folder / "new.rules").write_text(new)
        self.desk, self.more = BookCache(served_books([])), more
        self.walks = [
            {"book": book, "flow": flow, "expression": expression, "assumes": True, "answers": []}
            for book in ("old.rules", "new.rules")
        ]

    def ask(self, **how):
        request = cattrs.structure({"walks": self.walks, **self.more, **how}, PairRequest)
        self.seen = as_sent(walk_both(self.desk, request))
        for walk, seen in zip(self.walks, self.seen["walks"], strict=True):
            walk["answers"] = seen["answers"]
        return [tuple(each.values()) for each in self.seen["differences"]]

    def give(self, text, to=1):
        return self.ask(given={"to": to, "text": text})

    @property
    def answers(self):
        return [[each["text"] for each in walk["answers"]] for walk in self.walks]

    def lines(self, side, only_unlike=False):
        stretches = (each for each in self.seen["stretches"] if not (only_unlike and each["isAlike"]))
        return [line["text"] for each in stretches for line in each["lines"][side]]


def test_it_goes_to_the_one_roll_on_which_they_part(folder):
    both = Both(folder, BRAVER, "rally")
    assert both.ask(seeks=True) == [("Losses", "1", "0"), ("What comes next", "Player: Hold the line?", "It is over")]
    assert both.answers == [["yes", "[4]"]] * 2


def test_other_rolls_can_be_given_and_the_one_that_matters_is_named(folder):
    both = Both(folder, BRAVER, "rally")
    assert both.give("yes") == [] and both.seen["hint"] == "The versions part on a roll of 4."
    assert both.give("7") == [] and "no face 7" in both.seen["complaint"] and both.answers == [["yes"]] * 2
    assert both.give("5", to=0) == both.give("yes") == both.give(None) == []
    old, new = both.answers
    assert old[3] == new[3]  # one throw serves both


def test_once_they_have_parted_each_goes_on_by_itself(folder):
    both = Both(folder, BRAVER, "rally")
    both.ask(seeks=True)
    assert both.give("no", to=0) == [("Result", "no", "yes"), ("Losses", "1", "0")]
    assert both.answers == [["yes", "[4]", "no"], ["yes", "[4]"]]


def test_a_witnesss_decisions_are_made_first_unless_they_lead_nowhere(folder):
    both = Both(folder, RULES.replace("d6 == 6", "d6 >= 5"), "rally", script=["yes", "yes"])
    assert both.ask(seeks=True) == [("Result", "no", "yes")] and both.answers[0] == ["yes", "[4]", "yes", "[5]"]
    both = Both(folder, BRAVER, "rally", script=["no"])
    assert both.ask(seeks=True) and both.answers == [["yes", "[4]"]] * 2


def test_an_option_that_one_version_lacks_goes_only_to_the_other(folder):
    both = Both(folder, RULES.replace("[miss, pin]", "[miss, pin, hit]"), "order")
    assert both.ask(seeks=True) == [("On offer in one version only", "—", "hit")]
    both.give("hit")
    assert both.answers == [[], ["hit"]]


def test_renames_rewordings_and_bookkeeping_do_not_part_them(folder):
    new = RULES.replace("pin", "stall").replace("losses", "dead").replace("Hold the line", "Stand")
    renamed = {"pin": "stall", "losses": "dead"}
    both = Both(folder, new, "order", renamed=renamed)
    assert both.give("stall") == [] and both.answers == [["pin"], ["stall"]]
    assert Both(folder, new, "rally", renamed=renamed).ask(seeks=True) == []
    both = Both(folder, RULES.replace("    losses += 1\n", "    losses += 1\n    tries += 1\n"), "rally")
    assert both.give("yes") == both.give("6") == []
    assert both.give("no") == [("Tries", "0", "1")]  # at the end, it is all that differs


@pytest.mark.parametrize(
    ("was", "now", "row"),
    [
        ('say "{n} lost"', 'say "{n + 1} lost"', ("What the players are told", "1 lost", "2 lost")),
        ("{n} times", "{2 * n} times", ("What comes next", "Player: Fire 1 times?", "Player: Fire 2 times?")),
        ("    let n = 1", "    let n = 1\n    new Wreck()", ("Wreck 1: in play", "no", "yes")),
    ],
)
def test_what_is_told_asked_or_made_parts_them(folder, was, now, row):
    old = 'rulebook g\nunit Wreck\nflowchart f() -> Bool:\n    let n = 1\n    say "{n} lost"\n'
    old += '    return ask player "Fire {n} times?"\n'
    assert Both(folder, old.replace(was, now), "f", old=old).ask(seeks=True) == [row]


def test_a_write_may_move_across_a_roll(folder):
    start = "rulebook g\nstate losses: 0..9 = 0\nflowchart f() -> Int:\n"
    old, new = (
        start + "    losses = 1\n    return roll d6\n",
        start + "    let n = roll d6\n    losses = 1\n    return n\n",
    )
    assert Both(folder, new, "f", old=old).ask(seeks=True) == []


def test_a_define_shows_its_working_and_only_what_was_reached(folder):
    both = Both(folder, RULES.replace("< 4", "< 3"), expression="range_cost(3)", reader={"author": True})
    assert both.ask(seeks=True) == [("Result", "4", "3")]
    shared = ["total: 0", "ring: 1", "ring > 1: no", "total: 1", "ring: 2", "ring > 1: yes"]
    assert both.lines(0)[:6] == both.lines(1)[:6] == shared  # with ring 1, the division would have failed
    assert both.lines(0)[-2:] == ["6 // (ring - 1) < 4: yes", "total: 4"]
    assert both.lines(1)[-2:] == ["6 // (ring - 1) < 3: no", "total: 3"]
    both.more = {}
    both.ask()
    assert both.lines(0)[-1] == "The total: 4" and not any(set("/<>") & set(each) for each in both.lines(0))


def test_every_witness_of_a_diff_parts_when_it_is_walked(folder):
    new = FILES["new.rules"].replace("< 4", "< 3").replace("[miss, pin]", "[miss, hit]").replace("losses", "dead")
    desk = Both(folder, new).desk
    witnesses = as_sent(compare(desk, DiffRequest("new.rules", "old.rules")))["witnesses"]
    walked = {(it["flow"] or it["expression"]).partition("(")[0] for each in witnesses for it in each["walks"]}
    assert walked >= {"rally", "order", "range_cost", "fire_table"}
    for each in witnesses:
        assert walk_both(desk, cattrs.structure({**each, "seeks": True}, PairRequest)).differences, each["summary"]


@pytest.mark.parametrize("phone", [False, True])
def test_a_witness_is_walked_in_the_page_and_the_diff_is_not_worked_out_again(open_page, phone):
    page, diffs = open_page("diff?book=new.rules", phone, author=False), []
    page.on("request", lambda sent: sent.url.endswith("api/diff") and diffs.append(sent))
    page.get_by_label("Old").select_option("old.rules")
    page.get_by_role("button", name="Walk old and new side by side").click()
    standing = page.locator(".standing")
    expect(standing.locator("h2")).to_have_text("The versions part here.")
    expect(standing.locator("tr").nth(1).locator("th, td")).to_have_text(["Losses", "1", "0"])
    old, new = (page.locator(f".stops .{each}").bounding_box() for each in ("old", "new"))
    assert (old["x"] == new["x"], old["y"] == new["y"]) == (phone, not phone)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_role("button", name="Undo").click()
    expect(standing).to_contain_text("The versions part on a roll of 4.")
    page.locator(".stops .die", has_text="2").first.click()
    expect(standing).to_contain_text("Both versions end alike.")
    page.get_by_role("button", name="Restart").click()
    page.get_by_role("button", name="Go to where they part").click()
    expect(standing).to_contain_text("The versions part here.")

    page.get_by_role("button", name="The changes").click()
    expect(page.get_by_role("button", name="Walk old and new side by side")).to_be_focused()
    page.locator("article", has_text="Fire table").get_by_role("button", name="See the working").click()
    expect(page.locator(".logs .grid .read")).to_have_text(["pin", "hit"])
    page.go_back()
    expect(page.locator(".report h1")).to_have_text("Errata: Skirmish")
    assert len(diffs) == 1
