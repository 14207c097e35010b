"""Faults that writing the bundled rulebooks brought to light."""


def test_an_example_reads_a_default_that_names_a_member_of_a_cited_enum(cli, write_book, tmp_path):
    (tmp_path / "one.yaml").write_text("units: [{id: alpha, kind: Squad}]", encoding="utf-8")
    book = write_book("""
enum Drive: foot, wheeled @1
unit Squad:
    drive: Drive = foot
example "Squads walk" using "one.yaml":
    expect alpha.drive == foot
""")
    assert cli("test", book, "--json").json["passed"] == 1


def test_a_lone_option_is_taken_unasked_if_only_the_length_of_a_secret_list_decides_it(cli, write_book):
    book = write_book("""
secret state hand: list of Int per Side = [4]
define has_cards() -> Bool: return count(hand[player]) > 0
example "The length is public":
    expect choose player "Which?" from [n for n in 1..2 if n == 1 and has_cards()] == 1
example "The cards are not":
    answers 4
    expect choose player "Which?" from hand[player] == 4
""")
    assert cli("test", book, "--json").json["passed"] == 2


def test_an_answer_with_a_point_is_a_hex_label_or_a_number_as_the_question_needs(cli, write_book, tmp_path):
    (tmp_path / "map.yaml").write_text("map: {columns: 12, rows: 10, labels: CC.RR}", encoding="utf-8")
    book = write_book("""
example "Labels and numbers" using "map.yaml":
    answers 12.10, 12.10, 1.50
    expect choose player "Where?" from [hex("12.01"), hex("12.10")] == hex("12.10")
    expect (ask player "How much?" as Number) == 121/10
    expect choose player "Which?" from [1/2, 3/2] == 3/2
""")
    assert cli("test", book, "--json").json["passed"] == 1
