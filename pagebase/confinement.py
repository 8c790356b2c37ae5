"""What a database may do with what it is asked. The workbench confines those that it opens."""

from typing import NamedTuple


class Confinement(NamedTuple):
    """`allows_modules`: a query may import a module from a file.

    `allows_private_network`: a fetch may reach a private address, and use the owner's passwords.
    """

    allows_modules: bool = False
    allows_private_network: bool = False


UNCONFINED = Confinement(allows_modules=True, allows_private_network=True)
