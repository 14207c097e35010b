"""Only the reserved words are reserved: every other keyword works as a name, wherever a name can stand."""

import pytest

from rulesdsl.syntax.keywords import RESERVED
from rulesdsl.syntax.lalr_tables import tables
from tests.syntax.reading import clean, parsed, spelt

PROMISED = """and ask break cancel choose continue do elif else expect false for given goto if in is let manual match
may maybe new none not or remove require return roll say secret true while"""

EVERYWHERE = """
rulebook W "Title" version "1" extends W, W
sides W, W
const W: W = W
die W: W, W..W
enum W: W, W
enum W:
    W, W
    W
terrain W:
    | a |
unit W is W:
    W: W
    W: W..W = W "Title"
    secret W: maybe W
    W: list of W
record W: W: W
marker W on W
marker W on W: W = W until W.W
state W: W per W = W until W
state W: W until W
state W: W = W "Title" @1
scenario W: "a.yaml"
invariant W else "{W} {W.W}"
define W(W: W, W: W = W) -> W asks "{W}":
    return W
modifiers W(W: W) -> W by W:
    W "label" if W
    W - 1 "label"
    W(W) "label"
table W(W: W) -> W:
    | a |
chart W(W: W) -> W
menu W(W: W):
    require W else "reason"
action W.W(W: W from W, W: W from W = W):
    step W if W: W = W
on before W.W, W as W if W: W()
sequence W():
    W = W
    phase W:
        W.W = W
        phase W: W(W)
flowchart W(W: W) -> W:
    let W = W
    let W: W = W
    W = W
    W += W
    W -= W
    W.W -= 1
    W[W] = W
    W[W + 1].W[0] = W
    W[W.W(1)] += [W]
    W()
    W(1)
    W(W, W=W)
    W(W).W(W)
    W(W => W, (W) => W, (W, W) => W)
    if W: W = W
    elif W in W:
        W = W if W else W
    else: W.W = W
    W.W = -W + W * W
    for W in W: W += W
    for W in W..W:
        remove W
    W = [W for W in W if W for W in W]
    W = W(W for W in W)
    W = [
        W,
        W or W,
        roll
        W of W,
        draw from
        W
    ]
    while W is W and W is not W.W or not W not in W: W[0] = W
    match W:
        W: W = W
        W, W: goto W
        W.W, W..W:
            W = W
        else: return W
    secret W: say W "{W}"
    W = roll W + roll W of W + draw from W
    W = ask W "?" or ask W "?" as W or ask W "?" as W..W or manual "!" as W
    W = choose W "?" from W
    W = may choose W "?" any of W
    W = choose W "?" W..W of W
    W = choose W "?" W(W) of W
    W = new W(W=W)
    do W
    step W "Title":
        W = W
    step W:
        W.W = W
example using W:
    given W(W) = W
    rolls W, W
    answers W, [W]
    rolls W
    expect W
override define W() -> W: return W
override step W.W: W = W
insert step W.W after W: W = W
drop step W.W
amend enum W: W
amend unit W:
    W: W
amend modifiers W:
    W.W "label"
    W * 2 "label"
    W(1) "label"
    override W "label"
amend action W.W: drop "reason"
amend flowchart W: let W = W
"""


def test_reserved_words_are_those_promised():
    assert sorted(RESERVED) == sorted(PROMISED.split())


@pytest.mark.parametrize("word", sorted(set(tables().keywords) - RESERVED))
def test_keyword_that_is_not_reserved_is_a_name_like_any_other(word):
    assert spelt(clean(EVERYWHERE.replace("W", word))) == spelt(clean(EVERYWHERE.replace("W", "xyz"))).replace(
        "xyz", word
    )


@pytest.mark.parametrize("word", sorted(RESERVED))
def test_reserved_word_is_a_name_only_in_backticks(word):
    text = "define f(W: Int) -> Int: return 1"
    assert clean(text.replace("W", f"`{word}`")).declarations[0].parameters[0].name.text == word
    (error,) = parsed(text.replace("W", word))[1]
    assert "reserved" in error.message and error.span.text == word
