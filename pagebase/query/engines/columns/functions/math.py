"""The math: functions that can be computed to the same last digit as Saxon gives.

Saxon has Java's, which follow the fdlibm library. NumPy's differ for about one number in twenty,
so the logarithm and the exponential are computed here by fdlibm's polynomials, in its order.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pagebase.query.engines.columns.declined import NoKernel
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.arithmetic import numbers_of
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import casts
from pagebase.query.engines.columns.values.column import DOUBLE, Column, Scalars
from pagebase.query.engines.columns.values.sequences import Sequences

_Doubles = np.typing.NDArray[np.float64]

# A constant in two parts has more digits than one double.
_LN2 = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_LOG10_OF_2 = 3.01029995663611771306e-01, 3.69423907715893078616e-13
_LOG10_OF_E, _LOG2_OF_E = 4.34294481903251816668e-01, 1.44269504088896338700e00
_LOG_ODD = (
    6.666666666666735130e-01,
    2.857142874366239149e-01,
    1.818357216161805012e-01,
    1.479819860511658591e-01,
)
_LOG_EVEN = 3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01
_EXP = (
    1.66666666666666019037e-01,
    -2.77777777770155933842e-03,
    6.61375632143793436117e-05,
    -1.65339022054652515390e-06,
    4.13813679705723846039e-08,
)
_LARGEST_EXPONENT = 700


def _polynomial(coefficients: tuple[float, ...], x: _Doubles) -> _Doubles:
    return np.asarray(np.polyval(coefficients[::-1], x), np.float64)


def _log(x: _Doubles) -> _Doubles:
    """With x as 2**k * (1 + f), where 1 + f is within a factor of the root of 2 from 1."""
    mantissas, exponents = np.frexp(x)
    leading = (mantissas.view(np.int64) >> 32) & 0xFFFFF
    is_high = leading + 0x95F64 >= 0x100000
    k, f = exponents - 1.0 + is_high, np.where(is_high, mantissas, 2 * mantissas) - 1
    high, low = (k * part for part in _LN2)
    s = f / (2 + f)
    z = s * s
    rest = z * _polynomial(_LOG_ODD, z * z) + (z * z) * _polynomial(_LOG_EVEN, z * z)
    half_square = 0.5 * f * f
    subtracted = np.select(
        [(leading + 2) & 0xFFFFF < 3, (leading >= 0x6147A) & (leading <= 0x6B851)],
        [
            f * f * (0.5 - 0.33333333333333333 * f) - low,
            half_square - (s * (half_square + rest) + low),
        ],
        s * (f - rest) - low,
    )
    return np.where((x > 0) & np.isfinite(x), high - (subtracted - f), np.log(x))


def _log10(x: _Doubles) -> _Doubles:
    mantissas, exponents = np.frexp(x)
    k = np.where(x < 1, exponents, exponents - 1.0)
    low = k * _LOG10_OF_2[1] + _LOG10_OF_E * _log(np.where(x < 1, mantissas, 2 * mantissas))
    return low + k * _LOG10_OF_2[0]


def _exp(x: _Doubles) -> _Doubles:
    """With x as k * log(2) + r, where r is small."""
    if not (np.abs(x) < _LARGEST_EXPONENT).all():
        raise NoKernel("so large an exponent")
    leading = np.abs(x).view(np.int64) >> 32
    nearest = np.trunc(_LOG2_OF_E * x + np.copysign(0.5, x))
    k = np.select([leading <= 0x3FD62E42, leading < 0x3FF0A2B2], [0.0, np.sign(x)], nearest)
    high, low = x - k * _LN2[0], k * _LN2[1]
    r = high - low
    c = r - r * r * _polynomial(_EXP, r * r)
    result = np.ldexp(1 - ((low - r * c / (2 - c)) - high), k.astype(np.int64))
    return np.where(leading < 0x3E300000, 1 + x, result)


def _power(x: _Doubles, y: _Doubles) -> _Doubles:
    """Squares, roots, and powers of whole numbers that need no rounding."""
    is_whole = (x == np.trunc(x)) & (y == np.trunc(y)) & (y >= 0) & (np.abs(x**y) < 2**40)
    cases = [y == 2, y == 1, y == -1, (y == 0.5) & (x > 0), is_whole & np.isfinite(y)]
    if not np.any(cases, axis=0).all():
        raise NoKernel("this power")
    return np.select(cases, [x * x, x, 1 / x, np.sqrt(x), np.rint(x**y)])


def _each(kernel: Callable[..., _Doubles], scope: Scope, value: Sequences, *more: Any) -> Sequences:
    doubles = casts.cast(numbers_of(value), DOUBLE)
    if not len(doubles) or not isinstance(doubles, Scalars):
        return value
    with np.errstate(all="ignore"):
        results = kernel(doubles.values, *(each.take(value.iterations) for each in more))
    return value.with_items(Scalars(results, DOUBLE))


_NUMBER = "$number as xs:anyAtomicType?"
_KERNELS: dict[str, Callable[..., _Doubles]] = {
    f"sqrt({_NUMBER})": np.sqrt,
    f"log({_NUMBER})": _log,
    f"log10({_NUMBER})": _log10,
    f"exp({_NUMBER})": _exp,
    f"exp10({_NUMBER})": lambda y: _power(np.full(len(y), 10.0), y),
    f"pow({_NUMBER}, $exponent as xs:double)": _power,
}
for _signature, _kernel in _KERNELS.items():
    function(f"math:{_signature}")(partial(_each, _kernel))


@function("math:pi()")
def _pi(scope: Scope) -> Column:
    return Scalars(np.full(scope.size, np.pi), DOUBLE)
