"""The 20 XMark queries and their document, from the W3C's QT3 test suite."""

import re
import tarfile
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.measuring import BenchmarkError


def unpack(archive: Path, folder: Path) -> tuple[Path, list[Path]]:
    """Writes the document and the queries, which start from the collection in place of `/`."""
    if not archive.is_file():
        raise BenchmarkError(f"{archive} is missing; give the QT3 suite's archive with --qt3")
    with tarfile.open(archive) as tar:
        wanted = [member for member in tar if member.name.startswith("qt3/app/XMark")]
        tar.extractall(folder, wanted, filter="data")
    queries = []
    for case in ElementTree.parse(folder / "qt3/app/XMark.xml").iterfind("{*}test-case"):
        if numbered := re.fullmatch(r"XMark-(Q\d+)", case.attrib["name"]):
            queries.append(file := folder / f"{numbered[1]}.xq")
            text = case.findtext("{*}test", "")
            file.write_text(text.replace("(/)", "collection('pages')"), encoding="utf-8")
    return folder / "qt3/app/XMark/XMarkAuction.xml", queries
