"""Encoding detectors: python -m benchmarks.encodings FOLDER [--seed N]

FOLDER holds the unpacked data sets that docs/cleaning.md names. Seed 1 served to choose the
detector and its candidates. A detector that is not installed is left out.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.encodings.cases import Case, all_cases
from benchmarks.tables import table
from pagebase.ingest.cleaning.decoding import any_codec

Detector = Callable[[Any, bytes], str | None]
DETECTORS: dict[str, Detector] = {
    "pagebase.text_files": lambda it, content: (
        it.marked_encoding(content) or it.detect_encoding(content)
    ),
    "chardet": lambda it, content: it.detect(content, prefer_superset=True)["encoding"],
    "cchardet": lambda it, content: it.detect(content)["encoding"],
    "bytesense": lambda it, content: it.detect(content)["encoding"],
    "turbohtml.detect": lambda it, content: it.detect(content).encoding,
    "chardetng_py": lambda it, content: it.detect(content, allow_utf8=True),
    "charset_normalizer": lambda it, content: it.detect(content)["encoding"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    cases = list(all_cases(arguments.folder, arguments.seed))
    totals = Counter(case.kind for case in cases)
    rows = [["Cases", *map(str, totals.values()), str(len(cases)), ""]]
    for name, detect in DETECTORS.items():
        if find_spec(name):
            module, start = import_module(name), time.process_time()
            guesses = [detect(module, case.content) for case in cases]
            seconds = time.process_time() - start
            right = Counter(
                case.kind
                for case, guess in zip(cases, guesses, strict=True)
                if _is_right(case, guess)
            )
            counts = [*(right[kind] for kind in totals), right.total()]
            rows.append([name, *map(str, counts), f"{seconds:.1f} s"])
    print(table(["Detector", *totals, "All", "CPU"], rows))


def _is_right(case: Case, guess: str | None) -> bool:
    """Whether every character comes out right, by Python's decoder or by a browser's."""
    return bool(_readings(case.content, guess or "utf-8") & _readings(case.content, case.codec))


def _readings(content: bytes, label: str) -> set[str]:
    texts = set()
    for codec in (label, any_codec(label) or label):
        with suppress(LookupError):
            texts.add(content.decode(codec, "replace").removeprefix("\ufeff"))
    return texts


if __name__ == "__main__":
    main()
