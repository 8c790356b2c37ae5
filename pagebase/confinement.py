"""What this process may do with what it is asked.

The workbench's workers act for other people, so they turn these off.
"""

modules_allowed = True
"""Whether a query may import a module from a file."""

private_network_allowed = True
"""Whether a fetch may reach a private address, and use the passwords in .netrc."""
