"""Runs extruct on the files that are named, and prints JSON. It needs nothing of pagebase."""

import json
import logging
import sys
import time
from pathlib import Path

import extruct

SYNTAXES = ["json-ld", "microdata", "rdfa", "opengraph"]


def main() -> None:
    logging.disable()
    pages = {Path(name).as_uri(): Path(name).read_bytes() for name in sys.argv[1:]}
    started = time.process_time()
    found = {
        url: extruct.extract(html, base_url=url, syntaxes=SYNTAXES, errors="ignore")
        for url, html in pages.items()
    }
    json.dump({"seconds": time.process_time() - started, "pages": found}, sys.stdout)


if __name__ == "__main__":
    main()
