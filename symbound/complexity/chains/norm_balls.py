"""The chains for weights in a ball: Hölder's inequality, and then Jensen's, Massart's or Khintchine's."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from symbound.complexity.chains.features import Features, put_in
from symbound.complexity.chains.route import ChainSearch, Part, Route, conclude
from symbound.derivation import notation as nt
from symbound.derivation.indices import COORDINATE, POINT, SIGMA
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Prose, at, listed, say
from symbound.lemmas.absolute_lemmas import KHINTCHINE
from symbound.lemmas.chain_lemmas import LINEAR_L1, LINEAR_L2, LINEAR_LP
from symbound.lemmas.proof_lemmas import JENSEN, LINEARITY
from symbound.lemmas.support_lemmas import SUPPORT_LP_BALL, SUPPORT_SIMPLEX
from symbound.lemmas.supremum_lemmas import LINEAR_REDUCTION
from symbound.model.norms import Coordinates, NormBall, norm_factor, norm_of
from symbound.model.sets.ball import dual_norm_at
from symbound.model.setting import SIZE
from symbound.numerics.facts import Facts


def ball_routes(
    ball: NormBall, pulled: Coordinates, weights: sp.Expr, has_offset: bool, part: Part
) -> Iterator[Route]:
    """Yield the chains for a linear class whose weights lie in `ball`.

    `pulled` is the feature vector in the ball's own coordinates, as `NormBall.pulled` gives it.
    """
    chains = _Chains(ball, Features([pulled], part.search), weights, has_offset, part)
    if pulled.size == 1 and not pulled.items[0].has(sp.Indexed):
        yield chains.constant()
        return
    if pulled.size != 1 and ball.p == 1:
        yield chains.sparse()
    elif pulled.size != 1 and ball.p != 2:
        yield from chains.by_moments()
    yield chains.euclidean()


@dataclass(frozen=True)
class _Chains:
    """The chains for one ball of weights, which share their first steps."""

    ball: NormBall
    features: Features
    weights: sp.Expr
    has_offset: bool
    part: Part

    @property
    def search(self) -> ChainSearch:
        return self.part.search

    @property
    def n(self) -> sp.Expr:
        return self.search.n

    @property
    def size(self) -> sp.Expr:
        return self.features.vectors[0].size

    def _collected(
        self, p: sp.Expr, radius: sp.Expr, is_simplex: bool = False
    ) -> tuple[Proof, sp.Expr, sp.Expr]:
        """Begin the proof, up to sup <w, Σ σ_i x_i>. Return the proof, the name w and the signed sum."""
        ball, features, search = self.ball, self.features, self.search
        is_plain = not (any(ball.middle) or ball.axes) and set(ball.scales) == {1}
        w = self.weights if is_plain and self.weights.is_Symbol else AuxiliarySymbol("u")
        v = search.signed_sum(features.point)
        conditions = [nt.Chain(features.norm(w, p), "≤", radius)]
        if is_simplex:
            total = nt.Chain(nt.Call(nt.Mark("sum"), w), "≤" if ball.tips[1] else "=", radius)
            conditions = [nt.Chain(w, "≥", 0), total]
        body = nt.Product(w, v) if features.base is None else nt.Inner(w, v)
        reason = say("Start from the definition. The sum is linear in the weights, so they come out of it.")
        if not is_plain:
            reason += say(" Here {} is {} measured {}.", w, self.weights, _how_measured(ball))
        elif w != self.weights:
            reason += say(" Here {}.", nt.Chain(w, "=", self.weights))
        if self.has_offset or any(ball.middle):
            reason += say(" What is left is one fixed function, whose signed sum has mean 0.")
        is_same = ball.is_tight and (p == ball.p or self.size == 1)
        if not is_same:
            reason += say(
                " All allowed weights have {}, and a larger set has no smaller supremum.",
                nt.Listing(*conditions),
            )
        proof = Proof(self.part.complexity)
        supremum = nt.Sup(body, nt.Listing(w), nt.Listing(*conditions))
        line = nt.Product(nt.Over(1, self.n), nt.Mean(supremum))
        proof.advance(
            "=" if is_same else "≤",
            line,
            LINEAR_REDUCTION,
            reason,
            equations=features.equations,
            bindings=[at(F=self.part.name)],
        )
        return proof, w, v

    def _dual(self, p: sp.Expr, q: sp.Expr, radius: sp.Expr) -> tuple[Proof, sp.Expr]:
        """Begin the proof, up to the dual norm of the signed sum. Return the proof and that sum."""
        proof, w, v = self._collected(p, radius)
        vector = AuxiliarySymbol("v" if w.name != "v" else "z")
        inequality = nt.Chain(nt.Inner(w, vector), "≤", nt.Product(nt.Norm(w, p), nt.Norm(vector, q)))
        name = "Cauchy-Schwarz" if p == 2 else "Hölder's inequality"
        reason = say("By {}, {} for every vector {}, and some {} attains this.", name, inequality, vector, w)
        if self.features.base is None:
            reason = say("The best {} is as large as it may be, and has the sign of the sum.", w)
        proof.equals(
            nt.Product(self.search.over_n(radius), nt.Mean(self.features.norm(v, q))),
            SUPPORT_LP_BALL,
            reason,
            bindings=[at(v=v, B=radius) if self.features.base is None else dual_norm_at(v, p, radius)],
        )
        return proof, v

    def constant(self) -> Route:
        """Return the chain for a bias: one weight that multiplies the same number at every point."""
        proof = Proof(self.part.complexity)
        reach = self.ball.radius * self.part.context.facts.absolute(self.features.point)
        walk = nt.Total(SIGMA[POINT], POINT, self.n)
        reason = say(
            "The weight shifts all predictions alike, by at most {} either way from the middle. The best "
            "shift has the sign of {}.",
            reach,
            walk,
        )
        line = nt.Product(self.search.over_n(reach), nt.Mean(nt.Bars(walk)))
        middle = self.ball.middle[0] * self.features.point
        use = at(F=self.part.name, l=middle - reach, u=middle + reach)
        proof.advance("=" if self.ball.is_tight else "≤", line, SUPPORT_LP_BALL, reason, bindings=[use])
        square = nt.Chain(nt.Mean(nt.Power(nt.Row(walk), 2)), "=", self.n)
        reason = say("A mean is at most the root of the mean square, and {} for independent signs.", square)
        conclude(proof, reach / sp.sqrt(self.part.context.size), JENSEN, reason, bindings=[at(u=1)])
        return Route.of(LINEAR_L2.name, proof)

    def euclidean(self) -> Route:
        """Return the chain by Cauchy-Schwarz and Jensen, for an l2 ball that holds the weights."""
        two, features = sp.S(2), self.features
        radius = self.ball.radius * norm_factor(self.size, two, self.ball.p, self.part.context.facts)
        proof, v = self._dual(two, two, radius)
        lead = self.search.over_n(radius)
        squared = nt.Root(nt.Mean(nt.Power(features.norm(v, 2), 2)))
        proof.at_most(
            nt.Product(lead, squared),
            JENSEN,
            say("The square root is concave, so a mean is at most the root of the mean square."),
            bindings=[at(z=features.norm(v, 2))],
        )
        k = AuxiliarySymbol("k")
        reason = say(
            "Expand the square. The signs are independent, so {} has mean 0 for {}, and {}.",
            nt.Product(SIGMA[POINT], SIGMA[k]),
            nt.Chain(POINT, "≠", k),
            nt.Chain(nt.Power(SIGMA[POINT], 2), "=", 1),
        )
        proof.equals(
            nt.Product(lead, features.root_of_squares), LINEAR_L2, reason, bindings=[at(u=features.point)]
        )
        features.put_in_squares(proof, radius)
        return Route.of(LINEAR_L2.name, proof)

    def sparse(self) -> Route:
        """Return the chain by Massart's lemma, for an l1 ball or a simplex."""
        ball, features, search = self.ball, self.features, self.search
        per_coordinate, has_zero = ball.tips
        lead, count = search.over_n(ball.radius), per_coordinate * self.size + has_zero
        if ball.tips == (2, 0):
            proof, _ = self._dual(sp.S.One, sp.oo, ball.radius)
            vectors = say("each of the {} columns and its negative", self.size)
        else:
            proof, *_ = self._collected(sp.S.One, ball.radius, is_simplex=True)
            best = nt.Peak(search.signed_sum(features.coordinate), COORDINATE, self.size)
            line = nt.Product(lead, nt.Mean(nt.Largest(0, best) if has_zero else best))
            proof.equals(line, SUPPORT_SIMPLEX, say("It is best to put all the weight on one coordinate."))
            vectors = say("the {} columns{}", self.size, ", and 0" if has_zero else "")
        root = nt.Root(nt.Product(2, st.Log(count)))
        reason = say(
            "The mean is that of the best signed sum among {} vectors: {}. By Massart's lemma it is at most "
            "their largest length times {}.",
            count,
            vectors,
            root,
        )
        longest = nt.Peak(features.column_norm, COORDINATE, self.size)
        proof.at_most(nt.Product(lead, root, longest), LINEAR_L1, reason)
        length = norm_of(features.columns(), sp.oo, self.part.context.facts)
        value = ball.radius * length * nt.plain(root) / self.part.context.size
        put_in(proof, value, search, say("No column is longer than {}.", length), features.column_squares())
        return Route.of(LINEAR_L1.name, proof)

    def by_moments(self) -> Iterator[Route]:
        """Yield the chains by Hölder's and Khintchine's inequalities, for p other than 1 and 2."""
        ball, features, search = self.ball, self.features, self.search
        q, facts, size = conjugate(ball.p), self.part.context.facts, self.part.context.size
        proof, v = self._dual(ball.p, q, ball.radius)

        def over_coordinates(term: sp.Expr) -> sp.Expr:
            total = nt.Total(term, COORDINATE, self.size)
            return total if q == 1 else nt.Power(total, 1 / q)

        def raised(term: sp.Expr) -> sp.Expr:
            return term if q == 1 else nt.Power(term, q)

        moments = over_coordinates(nt.Mean(raised(nt.Bars(search.signed_sum(features.coordinate)))))
        line = nt.Product(self.search.over_n(ball.radius), moments)
        if q == 1:
            proof.equals(line, LINEARITY, say("The mean of a sum is the sum of the means."))
        else:
            reason = say("The power {} is concave, so the mean can go inside it.", 1 / q)
            proof.at_most(line, JENSEN, reason, bindings=[at(z=features.norm(v, q), q=q)])
        constant = _khintchine_constant(q, facts)
        factor = ball.radius * constant
        reason = say(
            "For each coordinate, the moment of order {} of a signed sum is bounded through the length of "
            "its column, with the constant {}.",
            q,
            constant,
        )
        proof.at_most(
            nt.Product(self.search.over_n(factor), over_coordinates(raised(features.column_norm))),
            KHINTCHINE,
            reason,
            bindings=[at(u=features.coordinate, q=q)],
        )
        reach = (
            sp.oo
            if self.part.context.setting.count
            else self.part.context.domain.norm(features.vectors[0], q)
        )
        if reach is not sp.oo:
            by_rows = Proof(proof.current)
            by_rows.steps = list(proof.steps)
            power = facts.maximum([sp.S.Half, 1 / q])
            bound = size**power * reach
            reason = say(
                "Each point has {}. Exchanging the two sums, by Minkowski's inequality if {} and by the "
                "subadditivity of a power if not, bounds the last factor by {}.",
                nt.Chain(nt.Norm(features.point, q), "≤", reach),
                nt.Chain(AuxiliarySymbol("q"), "≥", 2),
                bound,
            )
            conclude(by_rows, sp.powsimp(factor * bound / size), LINEAR_LP, reason)
            yield Route.of(LINEAR_LP.name, by_rows, SIZE ** (power - 1))
        columns = features.columns()
        detail = say("The columns have lengths of at most {}.", nt.Listing(*columns.items))
        put_in(proof, factor * norm_of(columns, q, facts) / size, search, detail, features.column_squares())
        yield Route.of(LINEAR_LP.name if reach is sp.oo else KHINTCHINE.name, proof)


def _how_measured(ball: NormBall) -> Prose:
    """Describe the shift and the scaling that take the weights to the ball's own coordinates."""
    ways = [say("from {}", nt.row(ball.middle))] if any(ball.middle) else []
    if ball.axes:
        ways.append(say("along the ellipsoid's axes"))
    elif set(ball.scales) != {1}:
        ways.append(say("in units of {}", nt.row(ball.scales)))
    return listed(ways, ", ")


def _khintchine_constant(q: sp.Expr, facts: Facts) -> sp.Expr:
    if facts.nonnegative(2 - q):
        return sp.S.One
    of_normal = sp.sqrt(2) * (sp.gamma((q + 1) / 2) / sp.sqrt(sp.pi)) ** (1 / q)
    return of_normal if facts.positive(q - 2) else sp.Max(1, of_normal, evaluate=False)


def conjugate(p: sp.Expr) -> sp.Expr:
    """Return the Hölder conjugate q, with 1/p + 1/q = 1."""
    return sp.S.One if p is sp.oo else sp.oo if p == 1 else p / (p - 1)
