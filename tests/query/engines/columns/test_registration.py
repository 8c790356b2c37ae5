"""Each kind of expression is registered when its module is imported."""

import subprocess
import sys
from pathlib import Path

from pagebase.query.engines import columns


def test_importing_the_engine_registers_every_kind_of_expression():
    root = Path(columns.__file__).parent
    registering = {
        ".".join((columns.__name__, *file.relative_to(root).with_suffix("").parts))
        for file in root.rglob("*.py")
        if "\n@evaluates(" in file.read_text(encoding="utf-8")
    }
    code = f"import sys, {columns.__name__}.engine; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert registering
    assert registering - set(loaded) == set()
