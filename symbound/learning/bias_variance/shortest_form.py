"""The shortest form of a moment."""

import sympy as sp

from symbound.derivation import notation as nt


def shortest_equivalent(value: sp.Expr) -> sp.Expr:
    """The shortest of a few equivalent forms of the value. Only quick rewritings are tried."""
    if value.has(nt.Within, sp.Piecewise) or value.is_infinite or value.count_ops() > 2_000:
        return value
    forms = [sp.expand(value)]
    if value.has(sp.Ci, sp.Ei):
        forms.append(_with_whole_integrals(value))
    if 0 < len(value.free_symbols) <= 6 and value.count_ops() < 150 and value.is_rational_function():
        forms += [sp.factor(value), value]
    return min(forms, key=sp.count_ops)


def _with_whole_integrals(value: sp.Expr) -> sp.Expr:
    """Expand, but keep γ + log(z) - Ci(z) together, since that is how it arises. Likewise for Ei."""
    hidden, shown = {}, {}
    for special in value.atoms(sp.Ci, sp.Ei):
        name, start = sp.Dummy(real=True), sp.EulerGamma + sp.log(abs(special.args[0]))
        hidden[special], shown[name] = start - name, start - special
    plain = sp.expand(value.xreplace(hidden))
    return sp.collect(plain, sorted(value.free_symbols, key=str)).xreplace(shown)
