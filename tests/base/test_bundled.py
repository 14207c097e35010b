from rulesdsl.base.bundled import GRAMMAR, RULEBOOKS


def test_grammar_and_rulebooks_are_where_the_package_looks():
    assert GRAMMAR.is_file() and (RULEBOOKS / "README.md").is_file()
