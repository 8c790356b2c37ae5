"""Columns as bytes, for the way between the client and a worker.

A stored node travels as its id, which is the same on both sides. Constructed nodes travel with
their segments, and those that a worker made get new ids on the client.
"""

import io
import pickle
from typing import Any

import numpy as np
import pyarrow as pa

from pagebase.arrays import NO_INTS, Ints, Texts
from pagebase.query.engines.columns.values.column import Nodes, Strings
from pagebase.query.engines.columns.values.constructed import Constructed, Construction
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.sequences import Sequences, whole


class _Packer(pickle.Pickler):
    """Leaves out what no item uses, and notes every holder of node ids."""

    def __init__(self, file: io.BytesIO, indexing_in: Forest | None = None) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._indexing_in = indexing_in
        self.nodes: list[Nodes] = []
        self.constructions: list[Construction] = []

    def reducer_override(self, value: Any) -> Any:
        match value:
            case Nodes():
                self.nodes.append(value)
            case Constructed() if self._indexing_in:
                self._indexing_in.indexed(value)
            case Construction():
                self.constructions.append(value)
                fields = value.names, value.roots, value.kind, value.uris
                return Construction, (_own(value.xml), *fields)
            case Strings():
                used = value.compact()
                return Strings, (_own(used.dictionary), used.codes, used.type, used.subtypes)
            case Sequences(size=1):
                return whole, (value.items,)
            case Sequences():
                iterations = None if value.is_single else value.iterations
                return Sequences, (value.size, iterations, value.items)
        return NotImplemented


def _own(texts: Texts) -> Texts:
    """A slice would take its whole buffer along."""
    return pa.concat_arrays([texts])


def pack_for_workers(value: object, forest: Forest) -> tuple[bytes, Ints]:
    """A plain pickle, and the ids of the nodes in it.

    Constructed elements get their ids first, so that each is the same node on every worker.
    """
    packer = _Packer(file := io.BytesIO(), forest)
    packer.dump(value)
    roots = (each.roots for each in packer.constructions if each.roots is not None)
    return file.getvalue(), np.concatenate([NO_INTS, *(n.ids for n in packer.nodes), *roots])


def pack_for_client(value: object, forest: Forest, first_new: int) -> bytes:
    """Ids from `first_new` on were given out by this worker."""
    packer = _Packer(file := io.BytesIO())
    packer.dump(value)
    nodes = [each for each in packer.nodes if each.ids.max(initial=-1) >= first_new]
    constructions = [
        each
        for each in packer.constructions
        if each.roots is not None and each.roots.max(initial=-1) >= first_new
    ]
    segments = forest.segments_from(first_new) if nodes else []
    packer.dump((first_new, segments, nodes, constructions))
    return file.getvalue()


def unpack_on_client(packed: bytes, forest: Forest) -> Any:
    unpickler = pickle.Unpickler(io.BytesIO(packed))
    value = unpickler.load()
    first_new, segments, nodes, constructions = unpickler.load()
    shift = forest.add(segments) - first_new if segments else 0
    for each in nodes:
        each.ids = np.where(each.ids < first_new, each.ids, each.ids + shift)
    for construction in constructions:
        construction.roots = construction.roots + shift if segments else None
    return value
