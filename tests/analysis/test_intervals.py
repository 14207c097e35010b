"""Expected values are published ones, or come from listing every sample with its exact chance."""

import math
from fractions import Fraction

import pytest

from rulesdsl.analysis.simulation.intervals import at_least, student, tango, wilson
from rulesdsl.analysis.simulation.tallies import Tally


def binomial(count, runs, p):
    return math.comb(runs, count) * p**count * (1 - p) ** (runs - count)


@pytest.mark.parametrize(
    ("count", "runs", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_wilsons_interval_is_scipys(count, runs, low, high):
    assert wilson(count, runs) == pytest.approx((low, high), abs=5e-5)


@pytest.mark.parametrize(
    ("degrees", "t"), [(1, 12.7062), (2, 4.3027), (3, 3.1824), (10, 2.2281), (99, 1.9842), (100, 1.9840), (10**9, 1.96)]
)
def test_students_factor_is_that_of_the_tables(degrees, t):
    assert student(degrees) == pytest.approx(t, abs=5e-5)


@pytest.mark.parametrize(("gained", "lost", "pairs"), [(1, 7, 21), (86, 150, 1600), (0, 0, 10), (5, 0, 40), (3, 3, 6)])
def test_tangos_interval_ends_where_the_score_test_does(gained, lost, pairs):
    """The likeliest chance of a loss is searched for here, where the product has a formula."""

    def score(change):
        def likelihood(losing):
            chances = (losing + change, losing, 1 - 2 * losing - change)
            counts = (gained, lost, pairs - gained - lost)
            return sum(count * math.log(max(p, 1e-300)) for count, p in zip(counts, chances, strict=True))

        low, high = max(0, -change), (1 - change) / 2
        for _ in range(100):
            left, right = low + (high - low) / 3, high - (high - low) / 3
            low, high = (left, high) if likelihood(left) < likelihood(right) else (low, right)
        return (gained - lost - pairs * change) / math.sqrt(pairs * (2 * low + change - change**2))

    assert [score(end) for end in tango(gained, lost, pairs)] == pytest.approx([1.96, -1.96], abs=1e-4)


def test_tangos_interval_is_that_of_a_textbook_example():
    """The data of Bentur and others (2009), for which the R package contingencytables gives these ends."""
    assert tango(1, 7, 21) == pytest.approx((-0.5172, -0.0260), abs=5e-5)


def test_when_every_pair_gains_the_interval_stops_at_certainty():
    assert tango(8, 0, 8)[1] == 1 and tango(0, 8, 8)[0] == -1


@pytest.mark.parametrize("p", [244 / 495, 1 / 36, 0.9])
def test_intervals_hold_the_true_chance_about_95_times_in_100(p):
    ends = [wilson(count, 200) for count in range(201)]
    assert 0.935 < sum(binomial(count, 200, p) for count, (low, high) in enumerate(ends) if low <= p <= high) < 0.975


@pytest.mark.parametrize(("gaining", "losing"), [(0.1, 0.1), (0.3, 0.1), (0.05, 0), (0.45, 0.5)])
def test_paired_intervals_hold_the_true_change_about_95_times_in_100(gaining, losing):
    pairs, held = 40, 0
    for gained in range(pairs + 1):
        for lost in range(pairs + 1 - gained):
            low, high = tango(gained, lost, pairs)
            chance = binomial(gained, pairs, gaining) * binomial(lost, pairs - gained, losing / (1 - gaining))
            held += chance * (low <= gaining - losing <= high)
    assert 0.935 < held < (0.97 if losing else 1)  # at the edge it errs towards caution


@pytest.mark.parametrize(("runs", "p"), [(1, Fraction(1, 2)), (12, Fraction(1, 3)), (300, Fraction(1, 2))])
def test_the_binomial_tail_is_the_sum_of_its_terms(runs, p):
    tail = 0
    for count in range(runs, -1, -1):
        tail += binomial(count, runs, p)
        assert at_least(count, runs, float(p)) == pytest.approx(float(tail), rel=1e-9)


@pytest.mark.parametrize("most", [100, 2])
def test_a_mean_and_its_margin_count_the_values_that_found_no_room(most):
    """The deviations from 5 square to 32, so the margin is 2.3646 × √(32 / 7 / 8)."""
    tally = Tally(most)
    for value in (2, 4, 4, 4, 5, 5, 7, 9):
        tally.add(value)
    mean, margin = tally.mean()
    assert (mean, float(margin)) == (5, pytest.approx(1.7875, abs=1e-4))
    assert (tally.runs, tally.others) == (8, 4 if most == 2 else 0)


def test_a_sum_of_ever_new_fractions_stays_small():
    tally = Tally(3)
    for k in range(1, 2001):
        tally.add(Fraction(1, k))
    mean, _ = tally.mean()
    assert mean.denominator < 10**35
    assert abs(mean - sum(Fraction(1, k) for k in range(1, 2001)) / 2000) < Fraction(1, 10**29)


def test_there_is_no_mean_if_a_late_value_is_no_number():
    tally = Tally(1)
    for value in (1, None, 2):
        tally.add(value)
    assert tally.mean() is None
