"""The games in tests/saves stand for every save that players keep. tests/cli/test_play.py replays each to its end.

Between them they have every kind of line but `endless`. To add one, play it with `--save tests/saves/NAME.jsonl`.
"""

import json
from pathlib import Path

import pytest

from rulesdsl.formats import saves
from rulesdsl.play.game_start import start_game
from rulesdsl.play.saves.packed_rules import unpack
from rulesdsl.play.saves.replay import Replay

KEPT = Path(__file__).parent.parent / "saves"


def test_the_kept_games_hold_every_kind_of_line_that_a_finished_game_can():
    lines = [line for path in KEPT.glob("*.jsonl") for line in path.read_bytes().splitlines()[1:]]
    assert {json.loads(line)["kind"] for line in lines} == saves._KINDS.keys() - {"endless"}


@pytest.mark.parametrize("name", ["duel", "ford", "outpost"])
def test_a_kept_game_goes_on_to_its_result_from_each_of_its_checkpoints(name):
    save = saves.parse_save(name, (KEPT / f"{name}.jsonl").read_bytes())
    staged = start_game(unpack(save.header.sources), save.header.terms)
    places = [place for place, entry in enumerate(save.entries) if isinstance(entry, saves.Checkpoint)]
    assert len(places) > 5
    for place in places:
        replay = Replay(staged, save.entries, own=True)
        replay.at = place
        assert replay.recover() is save.entries[place]
        list(replay.steps())
        assert (replay.at, replay.game.now.stop.result) == (len(save.entries), save.entries[-1].result)
