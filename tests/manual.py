"""Runs the examples in the README and the docs."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", text))


def environment():
    """In which `pagebase` and `python` are those under test."""
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def check_console(text, adapt=lambda output: output):
    """Each `$` line must succeed and print what follows it. `...` stands for any text."""
    commands = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", blocks(text, "console"))
    assert commands
    for command, shown in commands:
        done = subprocess.run(
            command,
            shell=True,
            capture_output=True,
            encoding="utf-8",
            env=environment(),
        )
        assert done.returncode == 0, (command, done.stderr)
        printed = adapt(done.stdout)
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), (
            command,
            printed,
        )
