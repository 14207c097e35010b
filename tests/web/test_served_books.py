from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.served_books import served_books


def test_a_server_started_inside_a_rulebooks_folder_offers_all_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ford.rules").write_text("rulebook ford\n\nconst depth = 1\n")
    assert next(iter(served_books([]).books)) == "ford.rules"
    (tmp_path / "charts.rules").write_text('flowchart wade():\n    say "{depth}"\n')
    served = served_books([])
    assert "ford.rules" not in served.books
    assert "wade" in BookCache(served).open(next(iter(served.books))).project.book.routines
