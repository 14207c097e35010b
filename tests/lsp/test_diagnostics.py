import asyncio

from lsprotocol import types

from rulesdsl.lsp import server
from rulesdsl.lsp.workspace import Workspace
from tests.lsp.editor import Editor


def cleared(found):
    return not found


def places(editor, name):
    return [editor.marked(editor.uri(name), each.range) for each in editor.until(name, bool)]


def test_a_fault_comes_with_its_fix_and_goes_when_it_is_mended(editor):
    editor.at("core/fire.rules", "‸flowchart")
    editor.replace("core/fire.rules", "if firer.pinned", "if firer.pined")
    (fault,) = editor.until("core/fire.rules", bool)
    assert places(editor, "core/fire.rules") == ["core/fire.rules: if firer.«pined»: goto apply"]
    assert fault.message.endswith("fix: did you mean `pinned`?") and fault.severity == types.DiagnosticSeverity.Error
    context = types.CodeActionContext([fault])
    (fix,) = editor.ask(
        "textDocument/codeAction", types.CodeActionParams(editor.document("core/fire.rules"), fault.range, context)
    )
    ((uri, edits),) = fix.edit.changes.items()
    editor.type("core/fire.rules", editor.apply(uri, edits))
    assert editor.until("core/fire.rules", cleared) == [] and "if firer.pinned" in editor.text("core/fire.rules")


def test_an_unsaved_base_is_felt_in_its_other_files_and_its_layers_until_it_is_closed(editor):
    editor.at("house.rules", "‸rulebook")
    editor.replace("core/core.rules", "marker pinned", "marker stuck")
    assert places(editor, "house.rules") == ["house.rules: insert step fire.duck before apply if target.«pinned»:"]
    assert len(editor.until("core/fire.rules", bool)) == 4
    editor.close("core/core.rules")
    assert editor.until("house.rules", cleared) == editor.until("core/fire.rules", cleared) == []


def test_a_second_place_is_given_even_in_another_layer(editor):
    editor.replace("house.rules", "override define", "define")
    related = [each for fault in editor.until("house.rules", bool) for each in fault.related_information]
    assert [editor.marked(each.location.uri, each.location.range)[:36] for each in related] == [
        "core/fire.rules: define «strength»(u"
    ]


def test_the_rest_of_a_file_is_still_checked_beside_a_syntax_error(editor):
    editor.type("untitled:Untitled-1", "rulebook a extends core\nconst a = (1 +\nflowchart f():\n    turn = true\n")
    assert places(editor, "untitled:Untitled-1") == [
        "untitled:Untitled-1: const a = «(»1 +",
        "untitled:Untitled-1: turn = «true»",
    ]


def test_columns_count_utf_16_units_whatever_the_line_ends(editor):
    editor.type("砲 兵#1.rules", "\ufeffrulebook a extends nil\r\n")
    assert places(editor, "砲 兵#1.rules") == ["砲 兵#1.rules: \ufeffrulebook a extends «nil»"]
    editor.type("砲 兵#1.rules", 'rulebook a # \u2028\x0c\r\nflowchart f():\r\n    say "🎲𠮷 射撃 {砲}"\r\n')
    (fault,) = editor.until("砲 兵#1.rules", lambda found: found and "砲" in found[0].message)
    assert (fault.range.start, fault.range.end) == (types.Position(2, 18), types.Position(2, 19))


def test_columns_count_bytes_for_an_editor_that_prefers_utf_8(tmp_path):
    editor = Editor(tmp_path.resolve(), "utf-8")
    try:
        editor.type("a.rules", 'rulebook a\nflowchart f(): say "🎲{x}"\n')
        assert editor.until("a.rules", bool)[0].range.start == types.Position(1, 25)
    finally:
        editor.quit()


def test_a_scenario_is_read_on_saving(editor):
    editor.at("core/core.rules", "‸rulebook")
    editor.replace("core/core.rules", "| woods |", "| trees |")
    editor.save("core/core.rules")
    assert places(editor, "core/intro.yaml") == ["core/intro.yaml: «woods»: [0202]"]
    editor.replace("core/core.rules", "| trees |", "| woods |")
    editor.save("core/core.rules")
    assert editor.until("core/intro.yaml", cleared) == []


def test_a_file_in_a_subfolder_belongs_to_the_rulebook_above(editor):
    editor.type("core/more/new.rules", "flowchart f(): turn = miss\n")
    assert places(editor, "core/more/new.rules") == ["core/more/new.rules: flowchart f(): turn = «miss»"]


def test_a_file_joins_and_leaves_its_folder_as_its_header_goes_and_comes(editor):
    editor.type("core/new.rules", "rulebook other\nflowchart f(): turn = 1\n")
    assert places(editor, "core/new.rules") == ["core/new.rules: flowchart f(): «turn» = 1"]
    editor.replace("core/new.rules", "rulebook other\n", "")
    assert editor.until("core/new.rules", cleared) == []


def test_a_base_that_changes_on_the_disk_is_read_again_even_if_it_was_met_half_written(editor):
    (watch,) = editor.registered
    assert "rules" in watch.register_options["watchers"][0]["globPattern"]
    text = editor.text("core/fire.rules")
    editor.write("core/fire.rules", "")
    editor.at("house.rules", "‸rulebook")
    lacking = editor.until("house.rules", bool)
    editor.write("core/fire.rules", text.replace("modifiers luck", "modifiers lead"))
    event = types.FileEvent(editor.uri("core/fire.rules"), types.FileChangeType.Changed)
    editor.notify(watch.method, types.DidChangeWatchedFilesParams([event]))
    editor.until("house.rules", lambda found: list(found) != lacking)
    assert places(editor, "house.rules") == ["house.rules: result = crt(strength(firer) + «luck»(target), roll d10)"]


def test_a_fault_of_our_own_is_one_line_in_the_log(monkeypatch):
    running, logged = server.Server(), []
    monkeypatch.delenv("RULESDSL_DEBUG", raising=False)
    monkeypatch.setattr(running, "window_log_message", logged.append)
    assert running._guarded(lambda *_: 1 // 0)(None) is None
    assert ["ZeroDivisionError" in each.message and "\n" not in each.message for each in logged] == [True]


def test_a_burst_of_keystrokes_is_checked_once(monkeypatch):
    checks = []
    monkeypatch.setattr(server.Server, "_check", lambda self, _: checks.append(self))

    async def type_quickly():
        running = server.Server()
        for _ in range(20):
            running.check_soon(scenarios=False, pause=0.01)
        await asyncio.sleep(0.05)

    asyncio.run(type_quickly())
    assert len(checks) == 1


def test_prose_is_not_checked_as_rules_and_a_scenario_has_the_warnings_that_check_gives(tmp_path):
    workspace, (rules, prose) = Workspace(), (str(tmp_path / name) for name in ("a.rules", "a.rulebook.md"))
    (tmp_path / "s.yaml").write_text("title: Hill #4\n")
    workspace.edit(rules, 'rulebook a\nscenario s: "s.yaml"\n')
    workspace.edit(prose, "## @1 One\n")
    (book,) = workspace.open_books()
    for _ in range(2):  # the second time, the file has been read before
        assert [(each.severity, each.span.line) for each in book.scenario_faults(workspace.files())] == [("warning", 1)]
