"""The parts that the formulas of the probability theorems share. F holds costs, and H predictors."""

from symbound.derivation.steps import Form

COSTS = "F in [a, a + M]; M > 0"
ONE_COST = "u(x) in [a, a + M]; M > 0"
DECAY = "exp(-2*n*t^2/(b - a)^2)"
ONE_GAP, ONE_GAP_BELOW = "risk(u(x)) - mean(u(x))", "mean(u(x)) - risk(u(x))"
ONE_DIVERGENCE = "kl((mean(u(x)) - a)/M, (risk(u(x)) - a)/M)"


def epsilon(parts: int | str = 1) -> str:
    """ε(δ/parts)"""
    return f"sqrt(log({parts}/delta)/(2*n))"


def largest_gap(sides: int, cost: str = "f", members: str = "F") -> str:
    """The most by which an expected cost passes the mean on the sample or, for two sides, differs from it."""
    gap = f"risk({cost}) - mean({cost})"
    return f"sup({gap if sides == 1 else f'abs({gap})'}, f in {members})"


def tail(quantity: str, bound: str, given: str, chance: str = "delta") -> Form:
    """State that the quantity seldom passes the bound. `verify` reads formulas of this shape."""
    return Form(f"P({quantity} > {bound}) <= {chance}", f"{given}; 0 < delta < 1")


def decay(quantity: str, bound: str, chance: str, given: str, why: str) -> Form:
    """State a theorem for a given deviation t, and values in [a, b]. `prove` reads formulas of this shape."""
    return Form(f"P({quantity} > {bound}) <= {chance}", f"{given}; a < b; t >= 0", why)
