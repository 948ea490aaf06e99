"""An independent second statement of each probability theorem, as a bound on the generalization gap."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from flint import arb


@dataclass(frozen=True)
class Letters:
    """The values of the quantities in a theorem. `letters["M"]` gives the constant of that name."""

    n: arb
    delta: arb
    sides: int
    is_empirical: bool  # whether the complexity is that of the sample
    R: arb
    growth: Callable[[arb], arb]
    constant: Callable[[str], arb]

    def epsilon(self, parts: Any = 1) -> arb:
        """ε(δ/parts), with δ shared between the sides."""
        return ((parts * self.sides / self.delta).log() / (2 * self.n)).sqrt()

    @property
    def deviation(self) -> arb:
        return 3 * self.epsilon(2) if self.is_empirical else self.epsilon()

    def __getitem__(self, name: str) -> arb:
        return self.constant(name)


@dataclass(frozen=True)
class Statement:
    """A theorem's bound on the gap, and its premises."""

    gap: Callable[[Letters], arb]
    free: tuple[str, ...] = ()  # constants for which any large enough value will do
    of: str | None = None  # whose complexity it names: "class", "loss" or "drawn"
    forms: tuple[bool, ...] = (False, True)  # the values of `is_empirical` that it is stated for
    is_binary: bool = False  # it needs two outputs and the 0-1 cost
    needs_no_error: bool = False  # on the sample
    is_on_divergence: bool = False  # `gap` bounds kl(empirical cost ‖ expected cost)


def _mcrapper(t: Letters) -> arb:
    level, width = (4 / t.delta).log(), t["M"]
    r = (t.R + width * (level / (2 * t["m"] * t.n)).sqrt()).max(0)
    spread = (width * level * (4 * t.n * r + width * level)).sqrt()
    return 2 * r + (spread + width * level) / t.n + width * (level / (2 * t.n)).sqrt()


def _empirical_bernstein(t: Letters) -> arb:
    level = (2 * t.sides / t.delta).log()
    return (2 * t["variance"] * level / t.n).sqrt() + 7 * t["M"] * level / (3 * (t.n - 1))


def _excess(t: Letters) -> arb:
    share = ((3 if t.is_empirical else 2) / t.delta).log()
    return 2 * t.R + (4 if t.is_empirical else 2) * t["M"] * (share / (2 * t.n)).sqrt()


def _pac_bayes_level(t: Letters) -> arb:
    return (t["kl"] + (2 * t.n.sqrt() / t.delta).log()) / t.n


STATEMENTS: Mapping[str, Statement] = MappingProxyType(
    {
        "lecture-theorem": Statement(
            lambda t: 2 * t.R / t["spacing"] + t.deviation, of="class", is_binary=True
        ),
        "rademacher-expected": Statement(lambda t: 2 * t.R + t["M"] * t.deviation, ("M",), "loss", (False,)),
        "rademacher-empirical": Statement(lambda t: 2 * t.R + t["M"] * t.deviation, ("M",), "loss", (True,)),
        "rademacher-empirical-sharp": Statement(
            lambda t: 2 * t.R + 2 * t["M"] * t.epsilon(), ("M",), "loss", (True,)
        ),
        "margin": Statement(lambda t: 2 * t.R / t["margin"] + t.deviation, of="class"),
        "lipschitz-regression": Statement(
            lambda t: 2 * t["mu"] * t.R + t["M"] * t.deviation, ("mu", "M"), "class"
        ),
        "squared-loss": Statement(lambda t: 4 * t["D"] * t.R + t["D"] ** 2 * t.deviation, ("D",), "class"),
        "erm-excess-risk": Statement(_excess, ("M",), "loss"),
        "mcera-direct": Statement(lambda t: 2 * t.R + 3 * t["M"] * t.epsilon(), ("M",), "drawn"),
        "mcera-mcrapper": Statement(_mcrapper, ("M", "m"), "drawn"),
        "finite-class": Statement(lambda t: t["M"] * t.epsilon(t["N"]), ("M", "N")),
        "finite-class-realizable": Statement(
            lambda t: (t["N"] / t.delta).log() / t.n, ("N",), needs_no_error=True
        ),
        "occam": Statement(lambda t: t["M"] * t.epsilon(1 / t["prior"]), ("M",)),
        "vc-vapnik": Statement(
            lambda t: (8 / t.n * (4 * t.growth(2 * t.n) / t.delta).log()).sqrt(), is_binary=True
        ),
        "vc-mohri": Statement(lambda t: (2 * t.growth(t.n).log() / t.n).sqrt() + t.epsilon(), is_binary=True),
        "pac-bayes-mcallester": Statement(lambda t: t["M"] * (_pac_bayes_level(t) / 2).sqrt(), ("M",)),
        "pac-bayes-kl": Statement(_pac_bayes_level, is_on_divergence=True),
        "hoeffding": Statement(lambda t: t["M"] * t.epsilon(), ("M",)),
        "empirical-bernstein": Statement(_empirical_bernstein, ("M",)),
    }
)


def _bisected(is_inside: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(200):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_inside(middle) else (inside, middle)
    return inside


def kl_limit(mean: float, level: float, end: float) -> float:
    """Return the p with kl(mean ‖ p) ≤ level that is furthest towards `end`, which is 0 or 1."""

    def is_inside(p: float) -> bool:
        pairs = ((arb(mean), arb(p)), (1 - arb(mean), 1 - arb(p)))
        return bool(sum(a * (a / b).log() for a, b in pairs if a > 0) <= level)

    return _bisected(is_inside, mean, end)


def binomial_limit(errors: float, size: float, delta: float, end: float) -> float:
    """Return the Clopper-Pearson limit towards `end`, as a quantile of a beta distribution."""
    from scipy.stats import beta

    if errors == end * size:
        return end
    return float(
        beta.isf(delta, errors + 1, size - errors) if end else beta.ppf(delta, errors, size - errors + 1)
    )
