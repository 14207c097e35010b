"""Every sample in the language reference is a sound rulebook."""

import re
from pathlib import Path

import pytest

PAGES = sorted((Path(__file__).parent.parent / "docs").glob("language*.md"))
SAMPLES = {page.name: re.findall(r"```rules\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL) for page in PAGES}


@pytest.mark.parametrize(("page", "number"), [(page, n) for page in SAMPLES for n in range(len(SAMPLES[page]))])
def test_sample_checks_and_its_examples_pass(cli, tmp_path, page, number):
    for sample in SAMPLES[page][: number + 1]:  # a layer's base stands earlier on its page
        header = re.match(r"rulebook (\w+)", sample)
        path = tmp_path / f"{header[1] if header else 'sample'}.rules"
        path.write_text(sample if header else f"rulebook sample\n{sample}", encoding="utf-8")
    assert cli("check", path, "--json").json["errors"] == []
    tested = cli("test", path, "--json").json
    assert (tested["passed"], tested["failed"]) == (len(re.findall(r"^example ", sample, re.MULTILINE)), 0)
