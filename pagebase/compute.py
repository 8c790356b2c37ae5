"""Arrow's compute functions, called as those of `pyarrow.compute` are.

That module writes a docstring and a signature for each of some 300 functions when it is imported,
which takes longer than most queries. An array's own `cast`, `filter` and `take` import it too.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from pyarrow import _compute


def cast(values: Any, type: Any) -> Any:
    return _compute.call_function("cast", [values], _compute.CastOptions.safe(type))


@cache
def _function(name: str) -> Callable[..., Any]:
    """It takes its arrays, and then the arguments of its class of options."""
    function = _compute.get_function(name)
    arity = None if function.arity is Ellipsis else function.arity

    def call(*arguments: Any, **keywords: Any) -> Any:
        arrays = arguments[:arity]
        if len(arrays) == len(arguments) and not keywords:
            return function.call(arrays)
        options = getattr(_compute, function._doc.options_class)
        return function.call(arrays, options(*arguments[len(arrays) :], **keywords))

    return call


def __getattr__(name: str) -> Callable[..., Any]:
    try:
        return _function(name.removesuffix("_"))
    except KeyError:
        raise AttributeError(f"Arrow has no compute function {name!r}") from None
