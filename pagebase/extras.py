"""Libraries that only some features need."""

from collections.abc import Iterator
from contextlib import contextmanager

from pagebase.errors import UsageError


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Surrounds the imports of a feature, and says how to install what is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(f"{feature} needs {error.name}: pip install 'pagebase[{extra}]'") from None
