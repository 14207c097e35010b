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
