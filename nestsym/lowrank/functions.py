"""The f of f(A): a function of one real number, as a formula and on balls."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly

from nestsym.errors import InputError
from nestsym.lowrank.balls import EXTRA_BITS_AT_ONCE, precisions
from nestsym.lowrank.scalars import expression, is_unreal, scalar


class Function:
    """`formula` is a SymPy expression in `variable`, and may hold parameters."""

    def __init__(self, variable: Any, formula: Any) -> None:
        self._variable, self._formula = variable, formula
        self.parameters = formula.free_symbols - {variable}

    def __call__(self, argument: Any) -> Any:
        return self._formula.xreplace({self._variable: expression(argument)})

    def real_value(self, eigenvalue: Any) -> Any:
        """As a SymPy expression. It refuses one that is plainly not real."""
        if is_unreal(value := self(eigenvalue)):
            raise undefined_at(eigenvalue)
        return value

    def enclose(self, argument: arb | fmpq) -> arb:
        """A rational goes in exactly, so that a zero or a pole there is seen as one."""
        from nestsym.lowrank.constants import ball

        if isinstance(argument, fmpq):
            return ball(self(argument))
        return ball(self._formula, {self._variable: argument})

    def check_defined(self, enclose_point: Callable[[], arb | fmpq]) -> None:
        """Refuses an eigenvalue at which f has no real value. With parameters, nothing is known."""
        if self is EXP or self.parameters:
            return
        for precision in precisions(1, EXTRA_BITS_AT_ONCE):
            with ctx.workprec(precision):
                if self.enclose(point := enclose_point()).is_finite():
                    return
        raise undefined_at(point)

    @cached_property
    def parity(self) -> int | None:
        """0 for an even function, 1 for an odd one."""
        mirrored = self(-self._variable)
        return {self._formula: 0, -self._formula: 1}.get(mirrored)

    @cached_property
    def is_rational(self) -> bool:
        return bool(self._formula.is_rational_function(self._variable))

    @cached_property
    def quotient(self) -> tuple[fmpq_poly, fmpq_poly] | None:
        """Numerator and denominator, if it is a rational function with rational coefficients."""
        if not self.is_rational:
            return None
        parts = [part.as_poly(self._variable) for part in self._formula.as_numer_denom()]
        if not all(part.domain.is_ZZ or part.domain.is_QQ for part in parts):
            return None
        top, bottom = (
            fmpq_poly([scalar(c, "a coefficient") for c in reversed(part.all_coeffs())])
            for part in parts
        )
        return top, bottom


class _Exponential(Function):
    """Needs SymPy only for closed forms."""

    parity = quotient = None
    is_rational = False

    def __init__(self) -> None:
        self.parameters = set()

    def __call__(self, argument: Any) -> Any:
        import sympy

        return sympy.exp(expression(argument))

    def enclose(self, argument: arb | fmpq) -> arb:
        return arb(argument).exp()


EXP = _Exponential()


def function_of(f: Any) -> Function:
    """From a SymPy expression in one symbol, or anything that can be called on a SymPy symbol."""
    import sympy

    z = sympy.Dummy("z", real=True)
    if callable(f) and not isinstance(f, sympy.Symbol):
        try:
            formula = f(z)
        except (TypeError, AttributeError) as error:
            raise InputError(
                "f must accept a SymPy symbol: use sympy.sin, say, and not math.sin or numpy.sin"
            ) from error
    else:
        formula = expression(scalar(f, "f"))
        symbols = formula.free_symbols
        if len(symbols) > 1:
            symbols = {symbol for symbol in symbols if symbol.name == "z"}
            if not symbols:
                raise InputError(f"f = {formula} has several symbols: call its variable z")
        formula = formula.xreplace(dict.fromkeys(symbols, z))
    formula = expression(scalar(formula, "f"))
    return EXP if formula == sympy.exp(z) else Function(z, formula)


def undefined_at(eigenvalue: Any) -> InputError:
    shown = eigenvalue.str(12, radius=False) if isinstance(eigenvalue, arb) else eigenvalue
    return InputError(f"f(A) does not exist: f has no real value at the eigenvalue {shown}")
