"""The examples of docs/scaling.md, with this cluster's address and folder."""

import doctest
import re
import shlex

from tests.loading import run
from tests.manual import ROOT


def test_the_examples_print_what_the_page_shows(cluster, tmp_path):
    page = (ROOT / "docs/scaling.md").read_text(encoding="utf-8")
    page = page.replace("tcp://10.0.0.5:8786", cluster.address).replace("/shared", str(tmp_path))
    [console], [session] = (
        re.findall(rf"(?ms)^```{language}\n(.*?)^```", page) for language in ("console", "pycon")
    )
    commands = re.findall(r"(?m)^\$ pagebase (.*)\n((?:[^$].*\n)*)", console)
    assert commands
    for command, shown in commands:
        done = run(*shlex.split(command), cwd=ROOT)
        assert done.stdout.decode() + done.stderr == shown
    examples = doctest.DocTestParser().get_doctest(session, {}, "scaling", "scaling.md", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed
