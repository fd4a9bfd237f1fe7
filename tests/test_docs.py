"""The manual's examples run, and print what it says."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from .samples import MARKED, unmark

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```\n", page.read_text(encoding="utf-8"), re.M | re.S)


def pages_with(pattern):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if re.search(pattern, p.read_text("utf-8"))], ids=lambda p: p.name
    )


@pages_with(r"```python\n(import|from) ")
def test_python_examples(page, tmp_path, monkeypatch, capsys):
    """A page's blocks share their names. A plain block straight after one is its output."""
    monkeypatch.chdir(tmp_path)
    names, text = {}, page.read_text(encoding="utf-8")
    for code, output in re.findall(r"^```python\n(.*?)^```\n(?:\n```\n(.*?)^```\n)?", text, re.M | re.S):
        exec(code, names)
        printed = capsys.readouterr().out
        assert printed == (output or printed)


@pages_with("```bash\n")
def test_shell_examples(page, tmp_path):
    """Blocks marked `bash` run. Those that need the user's own files or a network are marked `sh`."""
    rows = [
        {"text": f"{text} Item {copy}.", "nuggets": [dict(zip(n._fields[:5], n, strict=False)) for n in nuggets]}
        for copy in range(3)
        for text, nuggets in map(unmark, MARKED)
    ]
    (tmp_path / "data.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "SPACY_CONFIG_OVERRIDES": "--training.max_steps 20 --training.eval_frequency 20",
    }
    script = "".join(code for language, code in code_blocks(page) if language == "bash")
    result = subprocess.run(["bash", "-e"], input=script, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pages_with(r"\]\(")
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
