from rulesdsl.base.bundled import RULEBOOKS


def test_the_bundled_rulebooks_are_formatted(cli):
    outcome = cli("fmt", "--check", RULEBOOKS, "--json")
    assert (outcome.status, outcome.json["changed"]) == (0, [])
    assert len(outcome.json["unchanged"]) == len(list(RULEBOOKS.rglob("*.rules")))
