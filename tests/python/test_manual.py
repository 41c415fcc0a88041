"""The examples, and the sessions in the manual."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", ["python", "corepy"])
def test_sessions_print_what_they_say(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"^```.*", "", (ROOT / "docs" / f"{page}.md").read_text(), flags=re.MULTILINE)
    sessions = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(sessions)
    assert (failed, tried > 10) == (0, True)


@pytest.mark.parametrize(("example", "output"), [("fingerprints", "molecule 1234"), ("particles", "step 75")])
def test_examples_agree_with_numpy(example, output, capsys):
    runpy.run_path(ROOT / "examples" / "python" / f"{example}.py", run_name="__main__")
    assert output in capsys.readouterr().out
