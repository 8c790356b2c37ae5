import gzip
import random
import zlib

import brotli
import pytest
import zstandard

from pagebase.errors import InputError
from pagebase.ingest import inputs
from pagebase.ingest.fetching.http_bodies import CutBodyError, decode_body, decode_chunks

PAGE = b"".join(b"<p>%d</p>" % (number * 7919 % 10007) for number in range(1500))
CODINGS = [
    ("gzip", gzip.compress),
    ("X-GZIP", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("br", lambda body: brotli.compress(body, quality=2)),
    ("zstd", zstandard.compress),
    ("gzip, br", lambda body: brotli.compress(gzip.compress(body), quality=2)),
]


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
def test_a_body_is_decoded_however_it_is_divided(coding, compress):
    body, chance = compress(PAGE), random.Random(1)
    for count in (0, 1, 20, len(body)):
        ends = [0, *sorted(chance.sample(range(len(body)), count)), len(body)]
        chunks = (body[ends[at] : ends[at + 1]] for at in range(len(ends) - 1))
        assert b"".join(decode_chunks(chunks, coding)) == PAGE
    assert decode_body(compress(PAGE * 400), coding) == PAGE * 400


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
def test_a_body_that_is_cut_anywhere_is_refused(coding, compress):
    body = compress(PAGE[:2000])
    for end in range(1, len(body)):
        with pytest.raises(CutBodyError):
            decode_body(body[:end], coding)


@pytest.mark.parametrize(("coding", "compress"), CODINGS)
def test_output_is_bounded(coding, compress, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_PAGE_BYTES", 1 << 20)
    with pytest.raises(InputError, match="larger than the limit"):
        decode_body(compress(bytes(3 << 20)), coding)


@pytest.mark.parametrize(
    ("coding", "compress"), [("gzip", gzip.compress), ("zstd", zstandard.compress)]
)
def test_streams_in_a_row_are_joined_and_litter_is_passed_over(coding, compress):
    body = compress(b"<p>one") + compress(b"<p>two")
    assert decode_body(body + b"\r\n\0", coding) == b"<p>one<p>two"
    with pytest.raises(CutBodyError):
        decode_body(body[:-3], coding)


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd"])
def test_a_body_that_is_not_compressed_is_refused(coding):
    with pytest.raises(InputError, match="compressed"):
        decode_body(PAGE, coding)


@pytest.mark.parametrize("coding", [None, "", "identity", "UTF-8"])
def test_other_names_leave_the_body_alone(coding):
    assert decode_body(PAGE, coding) == PAGE
