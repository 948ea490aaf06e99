"""Seeded claims: true ones, and neighbours of those that are mostly false."""

import random
import re
from fractions import Fraction
from typing import NamedTuple

RANGES = {"F": "F in [-1, 1]", "G": "G in [0, 2]", "H": "H in {-1, 1}"}
SLOPES = {"abs": 1, "tanh": 1, "relu": 1, "sin": 1, "sigmoid": Fraction(1, 4)}

# True for any classes {A} and {B}, and any formulas {p} and {q} in the point. Premises follow the @.
TRUE = """
R({A}) <= Rabs({A})
Rabs({A}) <= 2*R({A}) @ 0 in {A}
Rbm({A}) = 2*R({A}) @ symmetric({A})
Rabs({A} + {B}) <= Rabs({A}) + Rabs({B})
Rabs(c*{A}) = abs(c)*Rabs({A})
R(c*{A}) = c*R({A}) @ c >= 0
R({A}/c) <= R({A}) @ c >= 1
R(hull({A})) = R({A})
R({A} - {B}) = R({A}) + R({B})
R({A} + {p}) = R({A})
R(union({A}, {B})) >= max(R({A}), R({B}))
R(union(F, G)) <= R(F) + R(G) @ 0 in F; 0 in G
R(F) <= R(G) @ subset(F, G)
R(F + {p}) <= R(2*G) @ subset(F, G)
R(F) = 2*R(G) @ F = 2*G
R(u(x)*F) <= b*R(F) @ abs(u(x)) <= b
R(F) <= (b - a)/2 @ F in [a, b]
R(F^2) <= 2*b*R(F) @ abs(F) <= b
R(indicator(H != y)) = R(H)/2 @ H in {{-1, 1}}
R({A}) <= maxnorm({A}, 2)*sqrt(2*log(size({A})))/n
R(H) <= sqrt(2*log(size(H))/n) @ H in {{-1, 1}}
R({A}) = Esigma(sup(mean(sigma*f), f in {A}))
R({A}) = 0 @ size({A}) <= 1
Rabs({p}) <= sqrt(sum({p}^2))/n
Rabs({A}) <= maxnorm({A}, 1)/n
size({A} + {B}) <= size({A})*size({B})
size(union({A}, {B})) <= size({A}) + size({B})
2^VC(H) <= size(H) @ H in {{-1, 1}}
size(H) <= binomials(n, 2) @ H in {{0, 1}}; VC(H) <= 2
cover({A}, t) <= size({A}) @ t >= 0
min({p}) <= mean({p}) <= max({p})
max({p} + {q}) <= max({p}) + max({q})
mean(c*{p} + {q}) = c*mean({p}) + mean({q})
max(c*{p}) = c*max({p}) @ c >= 0
abs(mean({p})) <= mean(abs({p}))
sum(u(x)^2) <= n*b^2 @ abs(u(x)) <= b
inf(mean(f), f in {A}) <= sup(mean(f), f in {A})
sup(mean(f + g), f in {A}, g in {B}) = sup(mean(f), f in {A}) + sup(mean(g), g in {B})
sup(mean(f*{p}) - mean(f*{q}), f in {A}) <= sup(mean(f*{p}), f in {A}) - inf(mean(f*{q}), f in {A})
sup(inf(mean(f*g), g in G), f in F) <= inf(sup(mean(f*g), f in F), g in G)
sup(c*mean(f), f in {A}) = c*sup(mean(f), f in {A}) @ c >= 0
sup(mean(f), f in F) >= mean(u(x)) @ u(x) in F
sup(max(f), f in F) <= b @ every(f <= b, f in F)
Esigma(sum(sigma*{p})^2) = sum({p}^2)
Esigma(max(sigma*{p})) <= max(abs({p}))
E(mean({p})) = risk({p})
E(R({A} + {B})) = Rn({A}) + Rn({B})
E(sup(risk(f) - mean(f), f in {A})) <= 2*Rn({A})
E(sup(abs(mean(f) - risk(f)), f in {A})) <= 2*E(Rabs({A}))
sup(E(mean(f)), f in F) <= E(sup(mean(f), f in F))
E(mean(erm(F))) <= inf(E(mean(f)), f in F)
inf(risk(f), f in {A}) <= risk(erm({A}))
mean(erm({A})) <= inf(mean(f), f in {A})
risk(erm(F)) <= inf(risk(f), f in F) + 2*sup(abs(mean(f) - risk(f)), f in F)
risk(u(x)) <= b @ max(u(x)) <= b
E(R(F)) <= b @ R(F) <= b
E(log(size({A}))) <= log(E(size({A})))
P(mean(abs({p})) >= t) <= E(mean(abs({p})))/t @ t > 0
size({A}) <= growth({A}, n)
sqrt(a*b) <= (a + b)/2 @ a >= 0; b >= 0
sqrt(c^2*n) = abs(c)*sqrt(n)
log(a*b) = log(a) + log(b) @ a > 0; b > 0
log(c) <= c - 1 @ c > 0
1 + c <= exp(c)
c^n >= 0 @ c >= 0
c^a > 0 @ c > 0
a/b <= a @ a >= 0; b >= 1
abs(tanh(a) - tanh(b)) <= abs(a - b)
c - 1 < floor(c) <= c
indicator(c <= 0) <= max(0, 1 - c)
""".strip().splitlines()
POINTWISE = ("u(x)", "v(x)", "x", "y", "(u(x) - y)", "(x*y)", "abs(u(x))", "(c*u(x))", "(u(x) + 1)")

# A word may become any other of its group.
SWAPS = [
    ("<=", ">=", "=", "<", "!="),
    ("+", "-"),
    ("*", "/"),
    ("R", "Rabs", "Rn", "size"),
    ("F", "G", "H"),
    ("sup", "inf"),
    ("mean", "sum", "risk", "max", "min"),
    ("abs", "tanh", "relu", "sqrt", "exp", "log", "sign"),
    ("0", "1", "2", "3", "(-1)", "(1/2)", "n", "c"),
    ("a", "b", "c", "n"),
    ("x", "y"),
]
WORD = re.compile(r"u\(x\)|v\(x\)|\w+|[<>!]?=|.")


class Bounded(NamedTuple):
    """A class, a bound on its complexity, and one on its values if RANGES hold."""

    text: str
    bound: str
    size: Fraction
    needs_ranges: bool = False


def draw_class(draw, depth):
    if not depth:
        name = draw.choice("FFGH")
        return Bounded(name, f"R({name})", Fraction(1 + (name == "G")))
    a, b = draw_class(draw, depth - 1), draw_class(draw, draw.randrange(depth))
    both, needs = f"({a.bound} + {b.bound})", a.needs_ranges or b.needs_ranges
    name, k = draw.choice(list(SLOPES)), Fraction(draw.choice((-3, -1, 1, 2, 4)), draw.choice((1, 1, 2)))
    return draw.choice(
        [
            Bounded(f"({a.text} {draw.choice('+-')} {b.text})", both, a.size + b.size, needs),
            Bounded(f"{draw.choice(('max', 'min'))}({a.text}, {b.text})", both, max(a.size, b.size), needs),
            Bounded(f"({a.text}*{b.text})", f"({a.size + b.size})*{both}", a.size * b.size, True),
            a._replace(text=f"{name}({a.text})", bound=f"({SLOPES[name]})*{a.bound}", size=max(a.size, 1)),
            a._replace(text=f"(({k})*{a.text})", bound=f"({abs(k)})*{a.bound}", size=abs(k) * a.size),
            a._replace(text=f"({a.text} + ({k}))", size=a.size + abs(k)),
            a._replace(text=f"({a.text} - y)", size=a.size + 1),
            a._replace(text=f"(y*{a.text})"),
            Bounded(f"({a.text}^2)", f"({2 * a.size})*{a.bound}", a.size**2, True),
        ]
    )


def true_claim(draw):
    if draw.random() < 0.25:
        built = draw_class(draw, draw.choice((1, 1, 2)))
        ranges = [each for name, each in RANGES.items() if name in built.text and built.needs_ranges]
        return f"R({built.text}) <= {built.bound}", ranges
    first, second = (draw_class(draw, draw.choice((0, 0, 0, 1))).text for _ in "AB")
    p, q = draw.sample(POINTWISE, 2)
    claim, _, premises = draw.choice(TRUE).format(A=first, B=second, p=p, q=q).partition(" @ ")
    return claim, [each for each in premises.split("; ") if each]


def altered(draw, text):
    words = WORD.findall(text)
    choices = [(k, group) for k, word in enumerate(words) for group in SWAPS if word in group]
    k, group = draw.choice(choices)
    words[k] = draw.choice([each for each in group if each != words[k]])
    return "".join(words)


def draw_claim(seed):
    """Return a claim, its premises, and whether they are true as they were built."""
    draw = random.Random(seed)
    claim, premises = true_claim(draw)
    changes = draw.choice((0, 0, 1, 1, 1, 2))
    for _ in range(changes):
        way = draw.random()
        if premises and way < 0.4:
            old = premises.pop(draw.randrange(len(premises)))
            premises += [altered(draw, old)] if way < 0.25 else []
        elif way > 0.85:
            start, _, end = claim.rpartition("= ")
            claim = f"{start}= {draw.choice(('9/10', '1/2', '11/10'))}*({end})" if start else claim
        else:
            claim = altered(draw, claim)
    return claim, "; ".join(premises), not changes
