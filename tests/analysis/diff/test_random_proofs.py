"""The prover against the machine, on a quick share of the random edits; benchmarks/soundness.py runs many more."""

from tests import proofs


def hold(trials):
    trials = list(trials)
    assert [each.edit for each in trials if each.is_wrong] == []
    assert any(each.proved for each in trials) and any(each.differs for each in trials)


def test_defines_that_are_proved_the_same_give_the_same_values_errors_and_refusals():
    hold(proofs.define_trials(range(60)))


def test_programs_that_are_proved_the_same_have_the_same_paths(tmp_path):
    hold(proofs.program_trials(0, 8, tmp_path))


def test_games_that_are_proved_the_same_look_the_same_to_each_side(tmp_path):
    hold(proofs.game_trials(5, 6, tmp_path))
