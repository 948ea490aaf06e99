"""Decide whether a constant only stretches a class, by giving each parameter a degree in it.

Multiply the constant by t > 0, and each parameter by t to the power of its degree. If every constraint is
homogeneous, that maps the parameter set onto the new one. The degrees solve a linear system. A constant
that may be 0 or negative must be a plain factor: it moves no parameter, and passes through no kink.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import sympy as sp

from symbound.errors import UnsupportedError
from symbound.model.class_tree import Combination, FunctionClass, Pointwise, ZeroOneLoss
from symbound.model.function_classes import HypothesisClass, KernelClass
from symbound.model.instance import instantiate
from symbound.model.members import member_of
from symbound.model.recognition.constraints import Among
from symbound.model.setting import Setting
from symbound.numerics.fold import Arm, Logic, Tree
from symbound.numerics.functions import Primitive


@dataclass(frozen=True)
class Stretch:
    """The degree of a class's functions in a constant, and that of each parameter, by its name."""

    degree: sp.Expr
    parameters: Mapping[str, sp.Expr]


class _Degrees(Logic[sp.Expr, None]):
    """The degree of a formula, as a linear form in unknowns. `zeros` gathers the forms that must vanish."""

    def __init__(self, constant: sp.Symbol) -> None:
        super().__init__({constant: sp.S.One})
        self.zeros: list[sp.Expr] = []
        self._is_positive = bool(constant.is_positive)

    def if_positive(self, degree: sp.Expr) -> sp.Expr:
        """Return a degree that passes through an operation which commutes only with positive factors."""
        return degree if self._is_positive else self.add([sp.S.Zero, degree])

    def unknown_for(self, symbol: sp.Symbol) -> sp.Expr:
        self.known[symbol] = self.if_positive(sp.Dummy())
        return self.known[symbol]

    def __call__(self, tree: Tree) -> sp.Expr:
        return sp.Dummy() if tree in (0, sp.oo, -sp.oo) else super().__call__(tree)  # these have any degree

    def leaf(self, tree: Tree) -> sp.Expr:
        return sp.S.Zero if tree.is_Atom or tree.is_Indexed else super().leaf(tree)

    def add(self, terms: list[sp.Expr]) -> sp.Expr:
        self.zeros += [term - terms[0] for term in terms[1:]]
        return terms[0]

    def multiply(self, factors: list[sp.Expr]) -> sp.Expr:
        return sp.Add(*factors)

    def power(self, base: Tree, exponent: Tree) -> sp.Expr:
        if exponent.is_Rational:
            return exponent * (self(base) if exponent.is_Integer else self.if_positive(self(base)))
        return self.add([sp.S.Zero, self(base), self(exponent)])

    def extreme(self, values: list[sp.Expr], side: int) -> sp.Expr:
        return self.if_positive(self.add(values))

    def apply(self, function: Primitive, argument: sp.Expr) -> sp.Expr:
        return self.if_positive(argument) if function.apply is sp.Abs else self.add([sp.S.Zero, argument])

    def cases(self, arms: list[Arm]) -> sp.Expr:
        self.join((self.truth(condition) for condition, _ in arms), is_and=True)
        return self.add([self(value) for _, value in arms])

    def compare(self, operator: str, left: sp.Expr, right: sp.Expr) -> None:
        self.if_positive(self.add([left, right]))

    def join(self, truths: Iterable[None], is_and: bool) -> None:
        list(truths)

    def deny(self, truth: None) -> None:
        return None


def stretch_by(constant: sp.Symbol, hypotheses: FunctionClass, setting: Setting) -> Stretch | None:
    """Return the degrees if the class is a power of the constant times a fixed class, and else None."""
    degrees = _Degrees(constant)
    try:
        whole = _degree(hypotheses, constant.name, degrees, setting)
    except UnsupportedError:
        return None
    forms = sp.Tuple(whole, *(degrees.known[symbol] for symbol in setting.declared_names))
    unknowns = sorted(
        sp.Tuple(forms, *degrees.zeros).free_symbols | {sp.Dummy()}, key=lambda s: s.dummy_index
    )
    for solution in sp.linsolve([sp.S.Zero, *degrees.zeros], unknowns):
        degree, *own = forms.xreplace(dict(zip(unknowns, solution))).xreplace(
            dict.fromkeys(unknowns, sp.S.Zero)
        )
        return Stretch(degree, dict(zip(setting.declared_names.values(), own)))
    return None


def _degree(whole: FunctionClass, name: str, degrees: _Degrees, setting: Setting) -> sp.Expr:
    if isinstance(whole, HypothesisClass):
        instance = instantiate(whole._declaration, setting, int(setting.dimension))
        for symbol in instance.parameters:
            degrees.unknown_for(symbol)
        for constraint in instance.constraints:
            if isinstance(constraint, Among):
                for column in zip(constraint.symbols, *constraint.points):
                    degrees.add(list(map(degrees, column)))
            else:
                degrees.truth(constraint)
        return degrees(instance.formula)
    if isinstance(whole, Combination):
        inner = [_degree(part, name, degrees, setting) for part in whole._parts]
        if not isinstance(whole, Pointwise):
            return degrees.add([sp.S.Zero, *inner] if isinstance(whole, ZeroOneLoss) else inner)
        members = [sp.Dummy(real=True) for _ in inner]
        degrees.known |= dict(zip(members, inner))
        return degrees(member_of(whole, members, setting)[0])
    if isinstance(whole, KernelClass) and name not in whole._kernel.names():
        return degrees.if_positive(degrees(setting.constant(whole._radius)))
    return degrees.unknown(name) if name in whole._names_used() else sp.S.Zero
