"""Keeps a crawl of a public site away from private addresses.

A name is looked up once for each connection, which is then made to the very address that was
checked. So a name that changes its answer gains nothing.
"""

import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

import requests
from urllib3.util.connection import create_connection

from pagebase.confinement import Confinement
from pagebase.errors import InputError
from pagebase.ingest.fetching.connections import ExactAdapter
from pagebase.urls import hostname_of, port_of, without_port

_TRANSLATED = IPv6Network("64:ff9b::/96")


class PrivateAddressError(InputError):
    def __init__(self, name: str, confinement: Confinement) -> None:
        super().__init__(
            f"{name} is a private address, which a crawl of a public site never asks; "
            "crawl it on its own"
            if confinement.allows_private_network
            else f"{name} is a private address; `{confinement.command} --allow-private` opens those"
        )


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        if address.ipv4_mapped or address in _TRANSLATED:
            address = ip_address(address.packed[-4:])
        else:
            address = address.sixtofour or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _look_up(name: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(name, None, 0, socket.SOCK_STREAM)]


class AddressGuard:
    """Private addresses are open only to a crawl that the user started at one."""

    def __init__(self, confinement: Confinement, start_hosts: Iterable[str] = ()) -> None:
        self._confinement = confinement
        self._starts = set(
            map(without_port, start_hosts if confinement.allows_private_network else ())
        )

    def addresses_of(self, name: str, port: int | None = None) -> list[str]:
        private = self._private_starts
        addresses = _look_up(name)
        if name in private or (private and private == self._starts):
            return addresses
        if (name, port) in self._confinement.private_sites:
            return addresses
        if public := list(filter(is_public, addresses)):
            return public
        raise PrivateAddressError(name, self._confinement)

    @cached_property
    def _private_starts(self) -> set[str]:
        private = set()
        for name in self._starts:
            # A name with one public address counts as public, whatever else it has.
            with suppress(OSError, ValueError):
                if not any(map(is_public, _look_up(name))):
                    private.add(name)
        return private


class GuardedAdapter(ExactAdapter):
    def __init__(self, guard: AddressGuard, connections: int) -> None:
        super().__init__(pool_connections=100, pool_maxsize=connections)
        self._guard = guard
        self.poolmanager.pool_classes_by_scheme = {
            scheme: type(pool.__name__, (pool,), {"ConnectionCls": _guarded(pool, guard)})
            for scheme, pool in self.poolmanager.pool_classes_by_scheme.items()
        }

    def request_url(self, request: requests.PreparedRequest, proxies: Any) -> str:
        """A proxy makes the connection itself, so here the name can only be checked beforehand."""
        url = str(request.url)
        if requests.utils.select_proxy(url, proxies):
            with suppress(socket.gaierror):  # Only the proxy may know it.
                self._guard.addresses_of(hostname_of(url), port_of(url))
        return super().request_url(request, proxies)


def _guarded(pool: Any, guard: AddressGuard) -> type:
    def connect(connection: Any) -> socket.socket:
        def to(address: str) -> socket.socket:
            return create_connection(
                (address, connection.port), connection.timeout, None, connection.socket_options
            )

        *others, last = guard.addresses_of(connection._dns_host.strip("[]"), connection.port)
        for address in others:
            with suppress(OSError):
                return to(address)
        return to(last)

    return type(pool.ConnectionCls.__name__, (pool.ConnectionCls,), {"_new_conn": connect})
