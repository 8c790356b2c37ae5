"""What a database may do with what it is asked. A server confines those that it opens."""

from typing import NamedTuple


class Confinement(NamedTuple):
    """`allows_modules`: a query may import a module from a file.

    `allows_private_network`: a fetch may reach a private address, and use the owner's passwords.
    `private_sites`: the hosts and ports that it may reach even without that, with no password.
    `command` starts the server, and is named in refusals.
    """

    allows_modules: bool = False
    allows_private_network: bool = False
    private_sites: frozenset[tuple[str, int]] = frozenset()
    command: str = "pagebase serve"


UNCONFINED = Confinement(allows_modules=True, allows_private_network=True)
