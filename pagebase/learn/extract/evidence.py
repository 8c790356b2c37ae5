"""What one page says by itself. It is kept for each version, and needs no page to be read."""

import json
from dataclasses import dataclass, field
from typing import Self

import zstandard

from pagebase.learn.extract.candidates import Candidate


@dataclass
class Evidence:
    host: str = ""
    language: str = ""
    title: str = ""
    points: int = 0
    """What speaks for the page being about one thing, apart from its values."""
    candidates: dict[str, list[Candidate]] = field(default_factory=dict)
    """For each column, best first."""
    lessons: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """For each column, the places that show its declared value, with the words before that."""
    shown: dict[str, list[str]] = field(default_factory=dict)
    """The texts at each place, if the page declares nothing: what those lessons apply to."""
    currencies: dict[str, str] = field(default_factory=dict)
    """The currency that each amount is shown in, by the amount's key."""

    def pack(self) -> bytes:
        text = json.dumps(vars(self), separators=(",", ":"))
        return zstandard.ZstdCompressor(write_checksum=True).compress(text.encode())

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        evidence = cls(**json.loads(zstandard.decompress(packed)))
        for name, own in evidence.candidates.items():
            evidence.candidates[name] = list(map(Candidate._make, own))
        return evidence
