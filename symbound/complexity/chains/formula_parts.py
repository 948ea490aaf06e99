"""Split a class's formula into a tree of parts, each with the rules that fit its outermost operation."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce

import sympy as sp

from symbound.complexity.chains import calculus
from symbound.complexity.chains.dudley import by_entropy
from symbound.complexity.chains.features import Features
from symbound.complexity.chains.linear_form import LinearForm
from symbound.complexity.chains.massart import by_count, counting_rules
from symbound.complexity.chains.networks import two_layers
from symbound.complexity.chains.route import ChainSearch, Part, Rule
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.steps import say
from symbound.derivation.typed_notation import written
from symbound.errors import InputError
from symbound.language.syntax import Node
from symbound.model.norms import Coordinates, norm_of
from symbound.model.spans import Span, hull
from symbound.model.subformulas import Subformulas
from symbound.numerics.functions import VECTOR_FUNCTIONS
from symbound.shattering.classifier_problem import outputs_of

_LABELLING = ("sign", "indicator")
_SIGNS = Span.around_zero(sp.S.One)
_MOST_PRODUCTS = 6  # the most weights in a linear form that treats products of parameters as weights


@dataclass(frozen=True)
class Formulas:
    """Builds a `Part` for any subformula of one HypothesisClass."""

    generic: Subformulas
    search: ChainSearch

    def part(self, node: Node, name: sp.Expr | None = None) -> Part:
        """Return the part for a subformula. If `name` is None, the part gets a new name and a definition."""
        generic, facts = self.generic, self.search.facts
        value, own_name = generic.read(node), name or next(self.search.names)
        definition = None
        if name is None:
            definition = generic.written_class(written(node, generic.instance.renamed), value.free_symbols)
        linear = LinearForm.of(value, generic) if value.has(*generic.parameters) else None
        if linear and not linear.is_plain and len(linear.features) > _MOST_PRODUCTS:
            linear = None
        rules: list[Rule] = [linear.routes] if linear and linear.features else []
        spans = linear.spans() if linear else []
        if not value.has(*generic.parameters) or (linear and not linear.features):
            rules = [calculus.single_function]
        elif not (linear and linear.is_plain):
            for rule, span in self._by_structure(node):
                rules.append(rule)
                spans.append(span)
            if name is not None or not rules:  # for the whole class, or as a part's last resort
                rules.append(partial(by_entropy, value, generic))
        if (count := generic.count(value)) is not None:
            rules.append(partial(by_count, count, "functions"))
        return Part(
            own_name,
            self.search,
            reduce(lambda a, b: a.within(b, facts), [*spans, generic.span(value)]),
            [*rules, calculus.by_range],
            definition,
            holds_zero=generic.holds_zero(value),
            is_symmetric=generic.is_symmetric(value),
        )

    def _moves(self, node: Node) -> bool:
        """Whether the subformula depends on a parameter."""
        declaration = self.generic.declaration
        return any(declaration.owner(name) in declaration.parameters for name in node.names())

    def _by_structure(self, node: Node) -> Iterator[tuple[Rule, Span]]:
        """Yield the rules for the outermost operation, each with the range of values that it implies."""
        moving = [child for child in node.children if self._moves(child)]
        if node.kind == "call" and node.text in _LABELLING:
            yield from self._counted(node)
        elif core := self._core(node):
            yield self._composed(node, core)
        elif node.kind == "add":
            yield from self._added(node, moving)
        elif node.kind == "multiply":
            yield from self._multiplied(node, moving)
        elif node.text in ("max", "min") and all(map(self._is_number, node.children)):
            inner, spans = self._operands(node, moving)
            built = (nt.Largest if node.text == "max" else nt.Smallest)(*calculus.names_of(inner))
            yield partial(calculus.by_lemmas, built, inner), hull(spans, self.search.facts)
        yield from self._network(node)

    def _is_number(self, node: Node) -> bool:
        """Whether the subformula is a scalar, and not a vector or a condition."""
        with suppress(InputError):
            self.generic.read_exactly(node)
            return True
        return False

    def _counted(self, node: Node) -> Iterator[tuple[Rule, Span]]:
        """Yield the counting rules for a sign or an indicator, taken as a class of classifiers."""
        relaxed, setting = self.generic.relaxed(node), self.search.context.setting
        if relaxed is not None and outputs_of(relaxed, setting):
            yield from ((rule, Span()) for rule in counting_rules(relaxed, self.search))

    def _core(self, node: Node) -> Node | None:
        """Find u such that the formula is φ(u) and φ has no parameters.

        Return the innermost such subformula, but do not look inside one that is linear in the parameters.
        """
        found, is_linear = None, False
        for piece in _pieces(node):
            if piece.kind == "invert" or not self._moves(piece) or not self._is_number(piece):
                continue
            if self._moves(self._with_argument(node, piece)):
                continue
            value = self.generic.read(piece)
            if is_linear and not value.has(INPUT):
                break
            linear = LinearForm.of(value, self.generic)
            found, is_linear = piece, bool(linear and linear.is_plain)
            # Books leave a label of ±1 to the outer function, as in the hinge loss.
            if is_linear and not (value.has(LABEL) and self.generic.span(LABEL[POINT]) == _SIGNS):
                break
        return found

    def _with_argument(self, node: Node, piece: Node) -> Node:
        """Replace each occurrence of `piece` by the variable of the outer function."""
        if node.kind == piece.kind and written(node) == written(piece):
            return Node("name", node.place, text=self.search.argument.name)
        return replace(node, children=tuple(self._with_argument(child, piece) for child in node.children))

    def _composed(self, node: Node, core: Node) -> tuple[Rule, Span]:
        t, shell = self.search.argument, self._with_argument(node, core)
        inputs = self.generic.declaration.inputs
        at_point = {inputs[0]: INPUT[POINT]} if len(inputs) == 1 else {}
        return composed(
            self.part(core), self.generic.read(shell, t), written(shell, {**at_point, "y": LABEL[POINT]})
        )

    def _added(self, node: Node, moving: list[Node]) -> Iterator[tuple[Rule, Span]]:
        forms = [LinearForm.of(self.generic.read(child), self.generic) for child in moving]
        plain = [child for child, form in zip(moving, forms) if form and form.is_plain]
        groups = [_joined(node, plain)] if plain else []
        groups += (child for child in moving if child not in plain)
        inner, spans = self._operands(node, groups)
        yield partial(calculus.by_summands, inner), reduce(Span.__add__, spans)

    def _operands(self, node: Node, moving: list[Node]) -> tuple[list[Part], list[Span]]:
        """Return the parts for the operands with parameters, and the ranges of all the node's operands."""
        inner = list(map(self.part, moving))
        fixed = (self.generic.read(child) for child in node.children if not self._moves(child))
        return inner, [*(part.span for part in inner), *map(self.generic.span, fixed)]

    def _multiplied(self, node: Node, moving: list[Node]) -> Iterator[tuple[Rule, Span]]:
        if not all(map(self._is_number, node.children)):
            return
        weights = [child for child in node.children if not self.generic.read(child).has(sp.Indexed)]
        first = weights if any(map(self._moves, weights)) else moving[:1]
        rest = [child for child in node.children if child not in first]
        if not any(map(self._moves, rest)):
            return
        weight, inner = _joined(node, first), self.part(_joined(node, rest))
        if first is weights:
            span = self.generic.span(self.generic.read(weight))
            rule = partial(
                calculus.by_bounded_weight, inner, written(weight, self.generic.instance.renamed), span
            )
        else:
            other = self.part(weight)
            span, rule = (
                other.span,
                partial(calculus.by_lemmas, nt.Product(other.name, inner.name), [other, inner]),
            )
        yield rule, span.times(inner.span, self.search.context.facts)

    def _network(self, node: Node) -> Iterator[tuple[Rule, Span]]:
        """Yield the rule for a two-layer network Σ a_k·relu(<u_k, φ(x)>) whose units share the features."""
        generic, two = self.generic, sp.S(2)
        paths, layers = [], []
        for term in sp.Add.make_args(generic.read(node)):
            weight, unit = term.as_independent(sp.Indexed, as_Add=False)
            is_relu = isinstance(unit, sp.Max) and len(unit.args) == 2 and 0 in unit.args
            form = LinearForm.of(sp.Add(*unit.args), generic) if is_relu else None
            if form is None or form.offset != 0 or not form.is_plain or weight.has(sp.Sum):
                return
            ordered = dict(sorted(form.features.items(), key=lambda item: sp.default_sort_key(item[1])))
            lengths = (generic.norm(vector, two) for vector in generic.grouped({w: w for w in ordered}))
            paths.append(weight * norm_of(Coordinates.of(lengths), two, self.search.context.facts))
            layers.append(generic.grouped(ordered))
        if (
            len(paths) > 1
            and not sp.Tuple(*paths).has(sp.oo, -sp.oo, sp.nan)
            and all(v == layers[0] for v in layers)
        ):
            size = generic.norm(Coordinates.of(paths), sp.S.One)
            why = say("That bound follows from the declared ranges.")
            if size is not sp.oo:
                yield partial(two_layers, size, Features(layers[0], self.search), why), Span()


def composed(inner: Part, outer: sp.Expr, shown: sp.Expr) -> tuple[Rule, Span]:
    """Return the rule for outer∘inner, and its range: scaling if `outer` is affine, and else contraction.

    `outer` is a formula in `search.argument`.
    """
    search = inner.search
    span = search.context.domain.span_with(outer, {search.argument: inner.span})
    slope = outer.diff(search.argument)
    if outer.is_polynomial(search.argument) and not slope.has(search.argument, sp.Indexed):
        return partial(calculus.by_scaling, inner, slope), span
    return partial(calculus.by_contraction, inner, outer, shown), span


def _pieces(node: Node) -> Iterator[Node]:
    """Yield the proper subformulas, outermost first, but none inside a vector function, sign or indicator."""
    if node.kind != "call" or node.text not in (*VECTOR_FUNCTIONS, *_LABELLING):
        for child in node.children:
            yield child
            yield from _pieces(child)


def _joined(node: Node, children: Sequence[Node]) -> Node:
    """The sum or product of some of a node's operands."""
    is_bare = len(children) == 1 and children[0].kind != "invert"
    return children[0] if is_bare else replace(node, children=tuple(children))
