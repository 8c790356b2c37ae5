from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import zstandard

from pagebase.store.index import compression
from pagebase.store.index.compression import CompressedColumn, Encoding, compress

ENCODINGS = [Encoding(np.uint8), Encoding(np.uint16), Encoding(np.int32, as_differences=True)]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(compression, "BLOCK_BYTES", 64)


def random_column(rng, encoding, length):
    values = rng.integers(0, np.iinfo(encoding.dtype).max, length, encoding.dtype)
    return values, CompressedColumn(compress(values, encoding), encoding)


def check_ranges(rng, values, column):
    starts = rng.integers(0, len(values) + 1, rng.integers(0, 4))
    stops = np.minimum(starts + rng.integers(0, 100, len(starts)), len(values))
    read = column.covering(starts, stops)
    for start, stop in zip(starts, stops, strict=True):
        assert read[start:stop].tolist() == values[start:stop].tolist()


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 640, 5000])
def test_any_range_reads_as_it_was_written(encoding, length):
    rng = np.random.default_rng(length)
    values, column = random_column(rng, encoding, length)
    for _ in range(40):
        check_ranges(rng, values, column)
    assert column.whole().tolist() == values.tolist()


def test_only_the_blocks_that_are_read_are_decompressed():
    stored = compress(np.zeros(640, np.uint8), ENCODINGS[0]).copy()
    stored[-20:] = 255
    column = CompressedColumn(stored, ENCODINGS[0])
    assert not column.covering(np.array([0]), np.array([128]))[:128].any()
    with pytest.raises(zstandard.ZstdError):
        column.whole()


def test_the_oldest_column_makes_room_and_can_be_read_again(monkeypatch):
    monkeypatch.setattr(compression, "MOST_BYTES_KEPT", 2500)
    rng = np.random.default_rng(1)
    (values, old), (_, newer), (_, newest) = (random_column(rng, ENCODINGS[0], 1000) for _ in "abc")
    first, second, _ = old.whole(), newer.whole(), newest.whole()
    assert newer.whole() is second
    assert old.whole() is not first
    assert old.whole().tolist() == first.tolist() == values.tolist()


def test_threads_share_columns_that_push_each_other_out(monkeypatch):
    monkeypatch.setattr(compression, "MOST_BYTES_KEPT", 30_000)
    columns = [random_column(np.random.default_rng(n), ENCODINGS[2], 3000) for n in range(4)]

    def read(seed):
        rng = np.random.default_rng(seed)
        for _ in range(60):
            check_ranges(rng, *columns[rng.integers(4)])

    with ThreadPoolExecutor(4) as pool:
        assert len(list(pool.map(read, range(4)))) == 4
