"""Split a distribution into a finite mixture of branches, in each of which every random variable has a
density.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.distributions.joint import BayesianNetwork, Joint
from symbound.model.distributions.laws import Defined, Family, Law, Mixture


@dataclass(frozen=True)
class Branch:
    """One outcome of the discrete variables and mixtures, with the laws of the continuous variables."""

    weight: sp.Expr  # its probability, given the variables that have densities
    values: dict[sp.Symbol, sp.Expr]  # of the variables with no density, as formulas in those with one
    laws: dict[sp.Symbol, Law]  # of the variables with a density; each depends only on earlier ones
    # The discrete variables whose values identify the branch. None if it is a component of a mixture.
    drawn: tuple[sp.Symbol, ...] | None = ()

    def at(self, formula: sp.Expr) -> sp.Expr:
        return substitute(formula, self.values)


def branches(joint: Joint, formulas: Sequence[sp.Basic]) -> list[Branch]:
    """The branches of the joint law, over the variables on which these formulas depend."""
    if not isinstance(joint, BayesianNetwork):
        symbols = [symbol for symbol in (*joint.inputs, joint.label) if symbol is not None]
        rows = joint.outcomes(symbols) or {}
        return [Branch(mass, dict(zip(symbols, row)), {}, tuple(symbols)) for row, mass in rows.items()]
    found = [Branch(sp.S.One, {}, {})]
    for symbol in joint.ancestors(joint.variables_in(formulas)):
        longer: list[Branch] = []
        for branch in found:
            longer += (each for each in _grown(branch, symbol, joint.laws[symbol]) if each.weight != 0)
            if len(longer) > limits.FINITE_SET:
                raise TooLargeError(f"The distribution has more than {limits.FINITE_SET:,} outcomes to list.")
        found = longer
    return found


def _grown(branch: Branch, symbol: sp.Symbol, law: Law) -> Iterator[Branch]:
    if (atoms := law.atoms(branch.values)) is not None:
        drawn = branch.drawn if branch.drawn is None or isinstance(law, Defined) else (*branch.drawn, symbol)
        for value, mass in atoms:
            values = branch.values | {symbol: branch.at(value)}
            yield Branch(branch.weight * branch.at(mass), values, branch.laws, drawn)
    elif isinstance(law, Mixture):
        for weight, part in zip(law.weights, law.parts):
            yield from _grown(
                replace(branch, weight=branch.weight * branch.at(weight), drawn=None), symbol, part
            )
    elif isinstance(law, Family) and law.is_atomless:
        yield replace(branch, laws=branch.laws | {symbol: law_at(law, branch.values)})
    else:
        raise UnsupportedError(f"The values of {symbol.name} are too many to list, or cannot be listed.")


def law_at(law: Law, values: Mapping[sp.Symbol, sp.Expr]) -> Law:
    """Substitute values into the parameters of a law that is written as a call, such as Normal(m, s)."""
    return type(law)(*(substitute(parameter, values) for parameter in law.parameters))


def needed_laws(laws: Mapping[sp.Symbol, Law], formula: sp.Expr) -> dict[sp.Symbol, Law]:
    """The laws on which the formula depends."""
    used = set(formula.free_symbols)
    for symbol, law in reversed(list(laws.items())):
        used |= sp.Tuple(*law.parameters).free_symbols if symbol in used else set()
    return {symbol: law for symbol, law in laws.items() if symbol in used}
