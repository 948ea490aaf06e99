"""The value of a formula in one world, by listing every member, sign vector and sample."""

import itertools
import math
from collections import Counter
from typing import NamedTuple

from tests.formulas import definitions as defined
from tests.formulas.definitions import FAR, Undefined, compare, whole
from tests.formulas.statements import is_class, is_schematic, parameter
from tests.formulas.vectors import Vector, best_point, dot, norm, total

FOLDS = {
    "sum": total,
    "prod": math.prod,
    "mean": lambda terms: total(terms) / len(terms),
    **dict.fromkeys(("sup", "max"), max),
    **dict.fromkeys(("inf", "min"), min),
}
FUNCTIONS = {**defined.FUNCTIONS, "dot": dot, "norm": norm}


class Scope(NamedTuple):
    """What the enclosing operators have fixed."""

    bound: dict  # a member or a number by its name, and the member that one use of a class picks by its id
    sample: tuple | None = None
    ghost: tuple | None = None
    signs: tuple | None = None
    place: int | None = None  # in the sample
    point: int | None = None

    def binding(self, name, value):
        return Scope({**self.bound, name: value}, *self[1:])

    def at(self, place, point):
        return Scope(*self[:4], place, point)

    def need(self, part):
        if (value := getattr(self, part)) is None:
            raise Free(part)
        return value


class Free(Exception):
    """The formula depends on a part of the scope that is not fixed, or on the member that a class picks."""


class Members(list):
    """A class. If it is infinite, these are only some of its members, and `hulls` has the corners."""

    hulls = ()


class Evaluator:
    """Values in one world, which must not change while this is in use."""

    def __init__(self, statement, world):
        self.statement, self.world, self.expectations = statement, world, {}
        self.top = Scope({}, None if world.masses else tuple(world.points))

    def each(self, work, scope, only_picks=False):
        """Yield work(scope) for every way to fix what it leaves free."""
        try:
            found = work(scope)
        except Free as free:
            [part] = free.args
            if only_picks and isinstance(part, str):
                raise
            wider = self.ways_to_fix(part, scope)
        else:
            yield found
            return
        for inner in wider:
            yield from self.each(work, inner, only_picks)

    def ways_to_fix(self, part, scope):
        if part == "point":
            return [scope.at(None if self.world.masses else point, point) for point in self.world.points]
        if part == "signs":
            return [scope._replace(signs=signs) for signs in defined.sign_vectors(self.world.n)]
        if part in ("sample", "ghost"):
            return [scope._replace(**{part: sample}) for sample, _ in self.samples()]
        if part == "place":
            raise NotImplementedError("sigma or ghost is used at a point that is not one of the sample's")
        return [scope.binding(id(part), member) for member in self.members(part, scope)]

    def samples(self):
        """Each sample with its probability. Where order cannot matter, one stands for its rearrangements."""
        n, points, masses = self.world.n, self.world.points, self.world.masses
        if self.statement.sees_order:
            counted = ((sample, 1) for sample in itertools.product(points, repeat=n))
        else:
            counted = (
                (sample, math.factorial(n) // math.prod(map(math.factorial, Counter(sample).values())))
                for sample in itertools.combinations_with_replacement(points, n)
            )
        return [(sample, count * math.prod(masses[point] for point in sample)) for sample, count in counted]

    # Numbers

    def value(self, node, scope):
        kind, parts = node.kind, node.children
        if kind == "name":
            return self.name(node, scope)
        if kind == "number":
            return float(node.text)
        if kind == "add":
            return sum([self.value(part, scope) for part in parts])
        if kind == "multiply":
            return math.prod([self.value(part, scope) for part in parts])
        if kind == "negate":
            return -self.value(parts[0], scope)
        if kind == "invert":
            return applied(lambda t: 1 / t, self.value(parts[0], scope))
        if kind == "power":
            return applied(math.pow, self.value(parts[0], scope), self.value(parts[1], scope))
        return self.call(node, scope) if kind == "call" else float(self.holds(node, scope))

    def name(self, node, scope):
        text, world = node.text, self.world
        if text in scope.bound:
            value = scope.bound[text]
            return value[scope.need("point")] if isinstance(value, tuple) else value
        if text == "sigma" and (scope.signs or text not in world.constants):
            return scope.need("signs")[scope.need("point" if scope.point is None else "place")]
        if text in world.constants:
            return world.constants[text]
        if text in world.vectors:
            return world.vectors[text]
        if text in world.columns:
            return world.columns[text][scope.need("point")]
        if text in world.classes:
            return self.picked(node, scope)
        return {"n": world.n, "pi": math.pi, "inf": math.inf}[text]

    def picked(self, node, scope):
        if id(node) not in scope.bound:
            raise Free(node)
        return scope.bound[id(node)][scope.need("point")]

    def call(self, node, scope):
        word, (first, *rest), world = node.text, node.children, self.world
        if word in FOLDS:
            return FOLDS[word](self.terms(node, scope))
        if word in FUNCTIONS:
            return applied(FUNCTIONS[word], *[self.value(part, scope) for part in node.children])
        if word in defined.OF_VECTORS:
            members = self.members(first, scope)
            vectors = defined.restricted(members, scope.need("sample"))
            if members.hulls and len(vectors) > 1 and word in ("size", "cover"):
                raise NotImplementedError(f"{word} of a hull")
            return defined.OF_VECTORS[word](vectors, *[self.value(part, scope) for part in rest])
        if word == "Esigma":
            vectors = defined.sign_vectors(world.n)
            return FOLDS["mean"]([self.value(first, scope._replace(signs=signs)) for signs in vectors])
        if word in ("E", "P", "Rn"):
            return self.expectation(node, scope)
        if word == "risk":
            return sum(mass * self.value(first, scope.at(None, k)) for k, mass in enumerate(world.masses))
        if word == "ghost":
            return self.value(first, scope.at(scope.place, scope.need("ghost")[scope.need("place")]))
        if word == "erm":
            members, sample = self.members(first, scope), scope.need("sample")
            return min(members, key=lambda f: round(sum(f[point] for point in sample), 10))[
                scope.need("point")
            ]
        if word == "growth":
            members, count = self.members(first, scope), whole(self.value(rest[0], scope))
            subsets = applied(itertools.combinations, world.points, min(count, len(world.points)))
            return max(len(defined.restricted(members, points)) for points in subsets)
        if word == "indicator":
            return self.value(first, scope)
        if is_class(node):
            return self.picked(node, scope)
        if is_schematic(node):
            return (scope.bound.get(word) or world.functions[word])(*self.arguments(node, scope))
        raise NotImplementedError(f"the function {word}")

    def terms(self, node, scope):
        """What a sum, mean, product, supremum or infimum is taken over."""
        word, (term, *rest) = node.text, node.children
        if not rest and word in ("max", "min"):
            return [t for row in self.each(lambda s: self.on_sample(term, s), scope, True) for t in row]
        if not rest:
            return self.on_sample(term, scope)
        if parameter(rest[0]):
            return self.over(word, term, rest, scope)
        if node.index:
            first, last = (whole(self.value(end, scope)) for end in rest[1:])
            return [self.value(term, scope.binding(node.index, k)) for k in range(first, last + 1)]
        return [self.value(part, scope) for part in node.children]

    def on_sample(self, node, scope):
        return [self.value(node, scope.at(place, point)) for place, point in enumerate(scope.need("sample"))]

    def over(self, word, term, ranges, scope):
        if not ranges:
            return [self.value(term, scope)]
        *free, last = ranges
        if free and last.kind == "compare" and all(each.children[1].kind == "reals" for each in free):
            return [self.jointly(word, term, list(map(parameter, free)), last, scope)]
        name, domain = parameter(ranges[0]), ranges[0].children[1]

        def inner(value):
            return self.over(word, term, ranges[1:], scope.binding(name, value))

        def score(value):
            return {max: 1, min: -1}[FOLDS[word]] * FOLDS[word](inner(value))

        if ranges[0].kind == "compare":
            return inner(self.search_where(score, ranges[0], scope))
        if name in self.statement.vectors:
            raise NotImplementedError("a vector whose range is not a comparison")
        if domain.kind in ("interval", "reals"):
            best = self.search(score, domain, scope)
            return [t if abs(t) < FAR**0.75 else t * math.inf for t in inner(best)]
        values = self.elements(domain, scope)
        if domain.kind == "members" and word in ("sum", "prod"):
            values = {tuple(f[point] for point in scope.need("sample")): f for f in values}.values()
        if not values and word not in ("sum", "prod"):
            raise Undefined(f"{word} over an empty set")
        return [t for value in values for t in inner(value)]

    def jointly(self, word, term, names, condition, scope):
        """The best value over some numbers that one condition links."""

        def at(entries):
            return Scope({**scope.bound, **dict(zip(names, entries))}, *scope[1:])

        def margin(entries):
            return min(each for test in self.tests(condition, at(entries)) for each in test.margins())

        side = {max: 1, min: -1}[FOLDS[word]]
        try:
            best = best_point(lambda w: side * self.value(term, at(w)), margin, len(names))
        except NotImplementedError:
            raise OverflowError from None  # the set is too large for the search, so this case does not count
        return self.value(term, at(best))

    def search(self, function, domain, scope):
        if domain.kind == "reals":
            return defined.argmax(function, -math.inf, math.inf)
        low, high = (self.value(end, scope) for end in domain.children)
        if not compare(low, "<=" if domain.text == "[]" else "<", high):
            raise Undefined("a supremum or infimum over an empty interval")
        return defined.argmax(
            function, low + (domain.text[0] == "(") / FAR, high - (domain.text[1] == ")") / FAR
        )

    def search_where(self, function, condition, scope):
        name = parameter(condition)
        is_vector = name in self.statement.vectors
        if not set(condition.text.split()) <= {"<=", ">="}:
            raise NotImplementedError(f"a range that is given by {condition.text}")

        def read(entries):
            return Vector(tuple(entries)) if is_vector else entries[0]

        def margin(entries):
            tests = self.tests(condition, scope.binding(name, read(entries)))
            return min(each for test in tests for each in test.margins())

        return read(best_point(lambda w: function(read(w)), margin, self.world.dimension if is_vector else 1))

    def expectation(self, node, scope):
        key = id(node), *scope.bound.items(), *scope[3:]
        if key not in self.expectations:
            [term], samples = node.children, self.samples()
            seconds = samples if term.has("ghost") else [(None, 1)]
            self.expectations[key] = total(
                mass * other * self.outcome(node, scope._replace(sample=sample, ghost=second))
                for sample, mass in samples
                for second, other in seconds
            )
        return self.expectations[key]

    def outcome(self, node, scope):
        if node.text == "Rn":
            return defined.rademacher(defined.restricted(self.members(node.children[0], scope), scope.sample))
        return self.value(node.children[0], scope)

    def arguments(self, node, scope):
        """All that an arbitrary function may depend on; the numbers among it; and the point, if listed."""
        words = [part.text if part.kind == "name" else "" for part in node.children]
        point = scope.need("point") if "x" in words else None
        key, inputs = [], []
        for word, part in zip(words, node.children):
            if isinstance(scope.bound.get(word), tuple):
                key.append(scope.bound[word])
                inputs += [] if point is None else [scope.bound[word][point]]
            elif word in ("x", "D", "sigma"):
                key.append(scope.need({"x": "point", "D": "sample", "sigma": "signs"}[word]))
            elif has_bare_signs(part):
                key.append(tidy(self.on_sample(part, scope)))
            else:
                inputs += tidy([self.value(part, scope)])
                key.append(inputs[-1])
        return tuple(tidy(each) if isinstance(each, tuple) else each for each in key), inputs, point

    # Classes

    def members(self, node, scope):
        if node.kind == "name" and node.text in self.world.classes:
            return Members(self.world.classes[node.text])
        if node.operation in ("union", "hull", "conv"):
            parts = [self.members(part, scope) for part in node.children]
            rows = [row for part in parts for row in part]
            is_union = node.text == "union"
            found = Members(dict.fromkeys(map(tidy, rows + ([] if is_union else defined.mixtures(rows)))))
            found.hulls = [hull for part in parts for hull in part.hulls] if is_union else [rows]
            return found
        scopes = [scope]
        if node.operation == "compose":
            node, *classes = node.children
            for name, each in zip("fgh", classes):
                scopes = [inner.binding(name, f) for inner in scopes for f in self.members(each, scope)]

        def row(inner):
            return tidy([self.value(node, each) for each in self.ways_to_fix("point", inner)])

        return Members(dict.fromkeys(f for inner in scopes for f in self.each(row, inner, True)))

    def elements(self, domain, scope):
        if domain.kind == "members":
            return self.members(domain.children[0], scope)
        values = [self.value(part, scope) for part in domain.children]
        if domain.kind == "integers":
            return range(-defined.floor(-values[0]), defined.floor(min(values[1], values[0] + 200)) + 1)
        if domain.kind == "set":
            return list(dict.fromkeys(values))
        raise NotImplementedError(f"listing a range of kind {domain.kind}")

    # Conditions

    def holds(self, node, scope):
        return all(test.passes() for test in self.tests(node, scope))

    def tests(self, node, scope):
        """The single comparisons that must all pass for the condition to hold."""
        kind, parts = node.kind, node.children
        if kind == "compare":
            return self.chain(parts, node.text.split(), scope)
        if kind == "and":
            return [test for part in parts for test in self.tests(part, scope)]
        if kind == "every":
            scopes = [scope]
            for name, domain in (each.children for each in parts[1:]):
                scopes = [s.binding(name.text, value) for s in scopes for value in self.elements(domain, s)]
            return [test for inner in scopes for test in self.tests(parts[0], inner)]
        if kind == "member" and parts[1].kind == "interval":
            operators = ["<=" if bracket in "[]" else "<" for bracket in parts[1].text]
            return self.chain((parts[1].children[0], parts[0], parts[1].children[1]), operators, scope)
        if kind == "member":
            truth = self.belongs(*parts, scope)
        elif kind in ("or", "not"):
            truth = any(self.holds(part, scope) for part in parts) == (kind == "or")
        else:
            raise NotImplementedError(f"a condition of kind {kind}")
        return [Test(truth, "=", True, (), scope)]

    def chain(self, sides, operators, scope):
        values = [self.value(side, scope) for side in sides]
        if any(map(math.isnan, values)):
            raise Undefined("∞ - ∞, or 0·∞")
        return [
            Test(values[k], each, values[k + 1], sides[k : k + 2], scope) for k, each in enumerate(operators)
        ]

    def belongs(self, subject, domain, scope):
        if domain.kind != "members":
            value = self.value(subject, scope)
            return domain.kind == "reals" or any(compare(value, "=", e) for e in self.elements(domain, scope))
        inner, outer = self.members(subject, scope), self.elements(domain, scope)
        if subject.has("hull", "conv") and not (outer.hulls and domain.children[0].text != "union"):
            raise NotImplementedError("whether a hull lies in a class that is not a hull")
        listed = set(map(tidy, outer))
        return all(
            tidy(f) in listed or any(defined.is_in_hull(f, hull) for hull in outer.hulls) for f in inner
        )

    def all_tests(self, node, scope=None):
        """The tests of a claim or premise, at every point, sign vector and sample that it leaves free."""
        return [
            test for tests in self.each(lambda s: self.tests(node, s), scope or self.top) for test in tests
        ]


class Test(NamedTuple):
    left: float
    operator: str
    right: float
    sides: tuple  # the two formulas, if it compares numbers
    scope: Scope

    def passes(self, tolerance=defined.TOLERANCE):
        return compare(self.left, self.operator, self.right, tolerance)

    def margins(self):
        """Numbers that are not negative if it passes."""
        gap = self.right - self.left
        return {"<": [gap], ">": [-gap], "=": [gap, -gap], "!": []}[self.operator[0]] if self.sides else []


def applied(function, *arguments):
    try:
        return function(*arguments)
    except (ValueError, ZeroDivisionError) as error:
        raise Undefined(f"{function.__name__}{arguments}") from error


def tidy(values):
    """A tuple that rounding errors do not tell apart from an equal one."""
    return tuple([round(value, 12) + 0.0 for value in values])


def has_bare_signs(node):
    if node.kind == "name":
        return node.text == "sigma"
    is_whole = is_schematic(node) or node.text == "Esigma" or (node.text in FOLDS and len(node.children) == 1)
    return not is_whole and any(map(has_bare_signs, node.children))
