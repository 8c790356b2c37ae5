"""The README's examples, run in order in a copy of the files that they name."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", README))


def test_the_examples_print_what_the_readme_shows(tmp_path, monkeypatch):
    for folder in ("examples", "queries"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)

    commands = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", blocks("console"))
    assert commands
    for command, shown in commands:
        program, *arguments = shlex.split(command)
        done = subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            capture_output=True,
            encoding="utf-8",
        )
        assert (done.returncode, done.stdout) == (0, shown), done.stderr

    session = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "README", "README.md", 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted and not failed


def test_links_lead_to_files():
    targets = re.findall(r"\]\(([^):#]+)[)#]", README)
    assert targets
    assert [target for target in targets if not (ROOT / target).exists()] == []
