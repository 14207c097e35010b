"""Exact odds of dice pools and hands beside icepool, where we are slow: `python -m benchmarks.pools`."""

from icepool import Deck, d6
from icepool.evaluator import LargestStraightEvaluator  # a new one each time, since it keeps its results

from benchmarks.odds import Case, ours, theirs
from benchmarks.ratios import best_times, within

RULES = """rulebook timed
flowchart hits(n: Int) -> Int:
    return count(face for face in roll n of d6 if face >= 5)
flowchart hits_one_by_one(n: Int) -> Int:
    let hits = 0
    for i in 1..n:
        if roll d6 >= 5: hits += 1
    return hits
flowchart straight() -> Bool:
    let deck = [rank for rank in 1..13 for suit in 1..4]
    let hand: list of Int = []
    for i in 1..5: hand += [draw from deck]
    hand = sorted(hand)
    return all(hand[i] == hand[0] + i for i in 1..4)
"""

CASES = [
    ("hits", ("n=20",), lambda: 20 @ (d6 >= 5)),
    ("hits_one_by_one", ("n=20",), lambda: 20 @ (d6 >= 5)),
    ("straight", (), lambda: LargestStraightEvaluator().evaluate(Deck(range(1, 14), times=4).deal(5)) >= 5),
]


def main() -> None:
    for flow, words, idiom in CASES:
        works = ours(Case(flow, RULES, flow, words, (idiom,), within(1), 1)), theirs(idiom)
        assert works[0]() == works[1](), f"{flow}: the answers differ"
        own, other = best_times(*works, rounds=2)
        print(f"{flow}: {own * 1000:,.1f} ms, icepool {other * 1000:,.2f} ms, {own / other:,.1f} times")


if __name__ == "__main__":
    main()
