from pathlib import Path

from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.search import Query, search
from rulesdsl.workbench.served_books import served_books


def test_a_server_started_inside_a_rulebooks_folder_offers_all_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ford.rules").write_text("rulebook ford\n\nconst depth = 1\n")
    assert next(iter(served_books([]).books)) == "ford.rules"
    (tmp_path / "charts.rules").write_text('flowchart wade():\n    say "{depth}"\n')
    served = served_books([])
    assert "ford.rules" not in served.books
    assert "wade" in BookCache(served).open(next(iter(served.books))).project.book.routines


def test_the_parts_of_the_working_folders_rulebook_may_lie_in_a_folder_beneath(tmp_path, monkeypatch):
    (tmp_path / "ford" / "combat").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "ford")
    Path("ford.rules").write_text("rulebook ford\n\nconst depth = 1\n")
    Path("combat/wading.rules").write_text('flowchart wade():\n    say "{depth}"\n')
    served = served_books([])
    assert "wade" in BookCache(served).open(next(iter(served.books))).project.book.routines


def test_a_second_search_of_the_home_page_loads_no_rulebook_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keys = [f"book{number}.rules" for number in range(20)]
    for key in keys:
        Path(key).write_text(f'rulebook {Path(key).stem}\n\nflowchart wade() "Wading":\n    say "wet"\n')
    cache, loaded = BookCache(served_books([])), []
    for key in keys:
        assert [hit.name for hit in search(cache, Query(key, "wading")).hits] == ["wade"]
        loaded.append(cache.open(key))
    assert [cache.open(key) for key in keys] == loaded
