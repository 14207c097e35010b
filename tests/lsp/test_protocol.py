"""What the protocol owes to a client that claims no abilities, spoken without a library."""

import json
import os
import re
import subprocess
import sys

from tests.lsp.editor import ROOT

TEXT = 'rulebook a\nunit Gun "A *big* one":\n    range: Int\ndefine far(gun: Gun) -> Bool:\n    return far(gun)\n'


def converse(*messages):
    """Each is a method and its parameters. Gives the exit status, standard error, and the results by method."""
    sent = b""
    for method, params in [("initialize", {"processId": None, "capabilities": {}}), ("initialized", {}), *messages]:
        is_request = method not in ("initialized", "textDocument/didOpen", "exit")
        message = {"jsonrpc": "2.0", "method": method} | ({} if params is None else {"params": params})
        body = json.dumps(message | ({"id": method} if is_request else {})).encode()
        sent += b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-m", "rulesdsl", "lsp"], input=sent, capture_output=True, env=environment)
    replies = map(json.loads, re.split(rb"Content-Length.*?\r\n\r\n", done.stdout, flags=re.DOTALL)[1:])
    return done.returncode, done.stderr, {each["id"]: each["result"] for each in replies if "id" in each}


def test_a_plain_client_gets_plain_answers_and_a_clean_end(tmp_path):
    document = {"uri": (tmp_path / "a.rules").as_uri()}
    status, errors, results = converse(
        ("textDocument/didOpen", {"textDocument": document | {"languageId": "rules", "version": 1, "text": TEXT}}),
        ("textDocument/documentSymbol", {"textDocument": document}),
        ("textDocument/hover", {"textDocument": document, "position": {"line": 3, "character": 17}}),
        ("textDocument/signatureHelp", {"textDocument": document, "position": {"line": 4, "character": 15}}),
        ("shutdown", None),
        ("exit", None),
    )
    assert (status, errors) == (0, b"")
    symbols = results["textDocument/documentSymbol"]
    names = [(each["name"], each.get("containerName")) for each in symbols]
    assert names == [("a", None), ("Gun", None), ("range", "Gun"), ("far", None)]
    assert all(each["kind"] <= 18 and "location" in each and "children" not in each for each in symbols)
    hover = results["textDocument/hover"]["contents"]
    assert hover["kind"] == "plaintext" and "A *big* one" in hover["value"] and "`" not in hover["value"]
    assert results["textDocument/signatureHelp"]["signatures"][0]["parameters"] == [{"label": "gun: Gun"}]


def test_exit_without_shutdown_has_status_1():
    assert converse(("exit", None))[:2] == (1, b"")
