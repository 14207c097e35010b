"""Effects happen from left to right, or the call is refused."""

import pytest

MENU = 'menu Order()\naction Order.go(a: 1..6, b: 1..6): say "{a} {b}"\n'


@pytest.mark.parametrize("call", ["clamp(high=roll d6, low=0, x=roll d6)", "do Order().go(b=roll d6, a=1)"])
def test_an_effect_among_arguments_out_of_order_is_refused(cli, write_book, call):
    (error,) = {each["message"] for each in cli("eval", write_book(MENU), call, "--json").json["errors"]}
    assert error == "a call with its arguments out of order cannot roll dice"


@pytest.mark.parametrize("call", ["clamp(x=roll d6, low=0, high=roll d6)", "clamp(high=4, low=0, x=9) + 0 * roll 2d6"])
def test_other_named_arguments_are_taken(cli, write_book, call):
    assert cli("eval", write_book(MENU), call, "--rolls", "4,5", "--json").json["value"] == 4
