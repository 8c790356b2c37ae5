import socket

import pytest


@pytest.fixture
def names(monkeypatch):
    """Host names that lead to loopback: each to an address, or to a function that gives one."""
    known, real = {}, socket.getaddrinfo

    def look_up(host, *rest, **options):
        address = known.get(host, host)
        address = address() if callable(address) else address
        if not address.startswith("127."):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real(address, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


@pytest.fixture
def public_site(site, monkeypatch):
    """The guard takes this site's address for a public one. That of `other` stays private."""
    monkeypatch.setattr("pagebase.ingest.fetching.guard.is_public", lambda it: it == "127.0.0.1")
    return site
