"""The roots of a real-rooted polynomial of high degree, from good guesses at them."""

from collections.abc import Iterable

from flint import arb, arb_poly, ctx, fmpz_poly

_MOST_STEPS = 20


def roots_near(polynomial: fmpz_poly, guesses: Iterable[float]) -> list[arb] | None:
    """Descending balls at the working precision, or None if the guesses do not lead to them all.

    As many disjoint intervals with a change of sign as the degree hold exactly one root each.
    """
    margin = arb(2) ** -ctx.prec
    found = []
    with ctx.workprec(2 * ctx.prec + polynomial.height_bits() + 4 * polynomial.degree()):
        value, slope = arb_poly(polynomial), arb_poly(polynomial.derivative())
        for guess in guesses:
            x = arb(guess)
            for count in range(_MOST_STEPS):
                step = (value(x) / slope(x)).mid()
                # A guess this far off belongs to another factor.
                if count == 0 and not abs(step) < 1e-6 * (1 + abs(guess)):
                    break
                x = (x - step).mid()
                if abs(step) < margin * abs(x):
                    low, high = ((x + side * margin * abs(x)).mid() for side in (-1, 1))
                    if value(low) * value(high) < 0:
                        found.append(low.union(high))
                    break
        found.sort(key=arb.mid, reverse=True)
        apart = [
            x
            for x, before in zip(found, [None, *found], strict=False)
            if before is None or x < before
        ]
    return apart if len(apart) == polynomial.degree() else None
