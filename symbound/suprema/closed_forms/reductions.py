"""Use the structure of a sum to make its supremum smaller, before its faces are searched."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, say
from symbound.language.numbers import substitute
from symbound.model.recognition.constraints import affine, connected_groups
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import ParameterSet, Shape
from symbound.model.setting import Setting
from symbound.numerics.algebraic import canonical
from symbound.numerics.chambers import Chamber, joined
from symbound.numerics.facts import all_hold
from symbound.numerics.functions import primitive_of
from symbound.numerics.polyhedra import inner
from symbound.suprema.closed_forms.candidates import Candidate, Point, winners
from symbound.suprema.closed_forms.face_search import FaceSearch
from symbound.suprema.closed_forms.feasible_set import FeasibleSet
from symbound.suprema.closed_forms.harmonics import Harmonic, harmonic_in, period_in
from symbound.suprema.closed_forms.limits_of_formulas import final_direction
from symbound.suprema.closed_forms.parameter_space import piecewise_degree
from symbound.suprema.search_space import landscape_of

Sets = tuple[Shape, ...]
Found = list[Candidate]
_MOST_CORNERS = 16
_FEW = 6  # candidates of one case, whose losers are still worth showing
_REDUCTION_STEPS = 50


@dataclass
class Reducer:
    """Finds the candidates of sums over parameter sets. `remarks` gathers the reductions that it used."""

    setting: Setting
    faces: FaceSearch
    remarks: dict[Prose, None] = field(default_factory=dict)
    _feasible: dict[Sets, FeasibleSet] = field(default_factory=dict)

    def candidates(self, total: sp.Expr, sets: Sets, chamber: Chamber) -> Found:
        """Return candidates of which, anywhere in the chamber, the highest that counts is the supremum."""
        cases = chamber.split(partial(self._in_chamber, total, sets))
        if len(cases) == 1:
            return cases[0][1]
        alike: dict[object, list[tuple[Chamber, Candidate]]] = {}
        for part, found in cases:
            for each in found if len(found) <= _FEW else winners(found, part):
                same = alike.setdefault(
                    (each.height, each.conditions, each.attained, *each.point.items()), []
                )
                same.append((part, same[0][1] if same else each))
        return [
            each.provided(part.conditions(chamber)) for same in alike.values() for part, each in joined(same)
        ]

    def _winners(self, total: sp.Expr, sets: Sets, chamber: Chamber) -> Found:
        return winners(self.candidates(total, sets, chamber), chamber)

    def feasible(self, sets: Sets) -> FeasibleSet:
        if sets not in self._feasible:
            self._feasible[sets] = FeasibleSet.of(sets, self.setting.facts)
        return self._feasible[sets]

    def _in_chamber(self, total: sp.Expr, sets: Sets, chamber: Chamber) -> Found:
        self.faces.own.spend(_REDUCTION_STEPS)
        if not sets:
            return [Candidate(canonical(total), dict, "")]
        # Such bars are settled, so that a quotient such as c²/|c| cancels.
        fixed = [bars for bars in total.atoms(sp.Abs) if not bars.has(*_parameters(sets))]
        if fixed and self.feasible(sets).keeps_continuous(total):
            total = total.xreplace({bars: chamber.sign(bars.args[0]) * bars.args[0] for bars in fixed})
        rules = (
            self._by_groups,
            self._by_outer_function,
            self._by_linear_set,
            self._by_period,
            self._by_slopes,
        )
        for rule in rules:
            if (found := rule(total, sets, chamber)) is not None:
                return found
        found = self.faces.candidates(total, self.feasible(sets), chamber)
        if len(sets) == 1 and isinstance(span := sets[0], Interval) and not span.is_closed:
            # A sum that is constant on an open interval has no other candidate inside it.
            inside = self._pinned(total, (), {span.symbols[0]: span.inside}, chamber, "inside")
            heights = dict.fromkeys(other.height for other in found if other.height is not sp.oo)
            ties = ((each, h) for each in inside for h in heights if chamber.glance(h - each.height) == {0})
            found += [replace(each, height=height) for each, height in ties]
        return found

    def _pinned(self, total: sp.Expr, sets: Sets, values: Point, chamber: Chamber, kind: str) -> Found:
        found = self.candidates(substitute(total, values), sets, chamber)
        return [replace(each.with_values(lambda _: values), kind=each.kind or kind) for each in found]

    def _by_groups(self, total: sp.Expr, sets: Sets, chamber: Chamber) -> Found | None:
        parameters, terms = _parameters(sets), sp.Add.make_args(total)
        groups = connected_groups(parameters, [*(s.symbols for s in sets), *(t.free_symbols for t in terms)])
        if len(groups) == 1:
            return None
        found = [Candidate(sp.Add(*(term for term in terms if not term.has(*parameters))), dict, "")]
        for group in groups:
            own = sp.Add(*(term for term in terms if term.has(*group)))
            best = self._winners(own, tuple(each for each in sets if each.symbols[0] in group), chamber)
            found = winners([_together(a, b) for a in found for b in best], chamber)
        if sum(total.has(*group) for group in groups) > 1:
            self.remarks[say("Parameters that share no term are chosen on their own.")] = None
        return found

    def _by_outer_function(self, total: sp.Expr, sets: Sets, chamber: Chamber) -> Found | None:
        parameters = _parameters(sets)
        level, moving = total.as_independent(*parameters, as_Add=True)
        scale, call = moving.as_independent(*parameters, as_Add=False)
        if call.is_Add and scale != 1:
            return self.candidates(level + sp.Add(*(scale * term for term in call.args)), sets, chamber)
        if piecewise_degree(total, parameters) <= 2 or not (found := _outer_function(call, parameters)):
            return None
        inside, direction, is_even = found
        facts = chamber if self.feasible(sets).keeps_continuous(total) else self.setting.facts
        side = direction * facts.sign(scale)
        if not side or (is_even and side < 0):
            return None
        signs = (1, -1) if is_even else (side,)
        best = winners([each for s in signs for each in self._winners(s * inside, sets, chamber)], chamber)
        heights = [level + scale * _applied(call, inside, signs[0] * each.height) for each in best]
        if any(h.has(sp.nan, sp.zoo, sp.I, -sp.oo, sp.oo) and h is not sp.oo for h in heights):
            return None
        if any(h is sp.oo and not each.escapes for h, each in zip(heights, best)):
            return None
        self.remarks[say("A monotone function of {} is largest where that is extreme.", inside)] = None
        return [
            replace(each, height=canonical(height), escapes=height is sp.oo)
            for each, height in zip(best, heights)
        ]

    def _by_linear_set(self, total: sp.Expr, sets: Sets, chamber: Chamber) -> Found | None:
        """Maximise first over a bounded set whose parameters enter linearly."""
        parameters = _parameters(sets)
        is_small = len(parameters) <= 2 and piecewise_degree(total, parameters) <= 2  # its faces read better
        for shape in () if len(sets) == 1 or is_small else sets:
            if not isinstance(shape, ParameterSet) or shape.rays or not shape.is_closed:
                continue
            form, others = affine(total, shape.symbols), tuple(each for each in sets if each is not shape)
            if form is None:
                continue
            v = tuple(form[0].get(w, sp.S.Zero) for w in shape.symbols)
            if shape.corners and len(shape.corners) <= _MOST_CORNERS:
                words = "The sum is affine in {}, so it is enough to try {}."
                self.remarks[say(words, nt.row(shape.symbols), nt.Braces(*map(nt.row, shape.corners)))] = None
                corners = [dict(zip(shape.symbols, corner)) for corner in shape.corners]
                return [each for at in corners for each in self._pinned(total, others, at, chamber, "corner")]
            if shape.quadratic and shape.centre is not None:
                rows = shape.quadratic.matrix
                square = sp.Add(*(a * v[j] * v[k] for j, row in enumerate(rows) for k, a in enumerate(row)))
                best = form[1] + inner(shape.centre, v) + shape.quadratic.radius * sp.sqrt(square)
                words = "The sum is linear in {}, so Cauchy-Schwarz gives the best choice of those."
                self.remarks[say(words, nt.row(shape.symbols))] = None
                found = self.candidates(best, others, chamber)
                return [each.with_values(partial(self._maximiser, shape, v)) for each in found]
        return None

    def _maximiser(self, shape: ParameterSet, v: Sequence[sp.Expr], point: Point) -> Point:
        values = final_direction([canonical(each.xreplace(point)) for each in v], self.setting.facts)
        return dict(zip(shape.symbols, shape.maximiser(values, self.setting.facts).point or ()))

    def _by_period(self, total: sp.Expr, sets: Sets, chamber: Chamber) -> Found | None:
        """Keep one period of a parameter's range, or take the amplitude if the sum is one wave in it."""
        periodic = [(s, p) for s in sets if isinstance(s, Interval) and (p := period_in(total, s.symbols[0]))]
        for span, period in sorted(periodic, key=lambda pair: harmonic_in(total, pair[0].symbols[0]) is None):
            (w,), others = span.symbols, tuple(each for each in sets if each is not span)
            spare = 1 if span.rays else chamber.sign(span.high - span.low - period)
            if spare < 0 or (spare == 0 and not (span.low_closed or span.high_closed)):
                continue
            start = _window_start(span, period)
            if wave := harmonic_in(total, w):
                self.remarks[
                    say("Waves of one frequency in {} add up to one, whose height is its amplitude.", w)
                ] = None
                found = self.candidates(wave.level + wave.amplitude, others, chamber)
                crest = partial(_crest, wave, span, start)
                return [replace(each.with_values(crest), kind=each.kind or "crest") for each in found]
            if spare:
                self.remarks[say("The sum has the period {} in {}, so one period is enough.", period, w)] = (
                    None
                )
                window = Interval((w,), start, start + period, True, True)
                return self.candidates(
                    total, tuple(window if each is span else each for each in sets), chamber
                )
        return None

    def _by_slopes(self, total: sp.Expr, sets: Sets, chamber: Chamber) -> Found | None:
        """Send a parameter to an end of a numeric box, if interval arithmetic shows the sum monotone."""
        box = [each for each in sets if isinstance(each, Interval) and each.is_closed_and_bounded]
        ends = sp.Tuple(*(end for span in box for end in (span.low, span.high)))
        parameters = _parameters(sets)
        if len(box) < len(sets) or ends.free_symbols or total.free_symbols - set(parameters):
            return None
        if piecewise_degree(total, parameters) <= 2 or any(span.low == span.high for span in box):
            return None
        landscape, _ = landscape_of(total, box, self.setting, linear=False)
        slopes = landscape.slopes(landscape.on(*landscape.grid(8)), landscape.terms[0])
        values = {
            span.symbols[0]: span.high if (slope.low > 0).all() else span.low
            for span, slope in zip(box, slopes)
            if (slope.low > 0).all() or (slope.high < 0).all()
        }
        if not values:
            return None
        self.remarks[say("A parameter in which the sum only rises, or only falls, goes to one end.")] = None
        return self._pinned(
            total, tuple(s for s in box if s.symbols[0] not in values), values, chamber, "end"
        )


def _parameters(sets: Sets) -> list[sp.Symbol]:
    return [symbol for each in sets for symbol in each.symbols]


def _outer_function(call: sp.Expr, parameters: Sequence[sp.Symbol]) -> tuple[sp.Expr, int, bool] | None:
    """Return the one argument that moves, the direction of the function in it, and whether that is even."""
    if (function := primitive_of(call)) and function.direction and not function.has_steps:
        return call.args[0], function.direction, function.is_even
    if not call.is_Pow or not call.exp.is_Rational:
        return None
    if call.exp > 0:
        return call.base, 1, bool(call.exp.is_even) and not call.base.is_nonnegative
    return (call.base, -1, False) if call.base.is_positive else None


def _applied(call: sp.Expr, inside: sp.Expr, value: sp.Expr) -> sp.Expr:
    if call.is_Pow and call.exp == sp.S.Half and not value.is_infinite:
        return sp.sqrt(sp.factor(value) if value.is_polynomial() else value)
    return call.func(value, *call.args[1:])


def _together(first: Candidate, second: Candidate) -> Candidate:
    flags = {first.attained, second.attained}
    return Candidate(
        sp.oo if sp.oo in (first.height, second.height) else first.height + second.height,
        lambda: first.point | second.point,
        ", ".join(filter(None, dict.fromkeys([*first.kind.split(", "), second.kind]))),
        tuple(dict.fromkeys((*first.conditions, *second.conditions))),
        all_hold(flags),
        first.escapes or second.escapes,
    )


def _crest(wave: Harmonic, span: Interval, start: sp.Expr, point: Point) -> Point:
    """Return where the wave is highest in the period that begins at `start`, and is inside the interval."""
    best = wave.at(point).crest()
    turns = (best - start) / wave.period
    is_open = start == span.low and not span.low_closed
    return {span.symbols[0]: best - wave.period * (sp.ceiling(turns) - 1 if is_open else sp.floor(turns))}


def _window_start(span: Interval, period: sp.Expr) -> sp.Expr:
    """Return the left end of one period inside an interval that is at least as long."""
    if span.low_closed and not span.low.free_symbols:
        return span.low
    if span.high_closed and not span.high.free_symbols:
        return span.high - period
    if len(span.rays) == 1:
        return span.centre[0] + (period if span.rays[0][0] > 0 else -2 * period)
    return span.centre[0] - period / 2
