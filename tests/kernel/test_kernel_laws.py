"""Each law of the kernel: what it shows, and a false neighbour that it must not."""

import re

import mpmath
import pytest
import sympy as sp
from flint import ctx

from symbound.derivation import notation as nt
from symbound.kernel.real_functions import REAL_FUNCTIONS, ball
from symbound.kernel.step_rules import Kernel
from tests.kernel.typed_steps import kernel_of, rows, shows

# claim @ premises. With the first of each pair «a|b» the claim is true, and with the second it is false.
ARITHMETIC = """
1 «<=|<» 1
1 «>=|>» 1
1 «=|!=» 1
2 «!=|=» 1
1 «<|>» 2
1 «<=|>=» 2
0.5 = «1/2|5»
1 < 2 < «3|2»
1 < 2 and 2 < «3|2»
(a + b)^2 = a^2 + «2|1»*a*b + b^2
(a - b)^3 = a^3 - 3*a^2*b + 3*a*b^2 «-|+» b^3
(2*a + 2*b)^4 = «16|2»*(a + b)^4
a^2 «>=|>» 0
sin(a) «<=|<» 1
cos(a) «>=|>» -1
exp(a) > «0|1/1000»
kl(a, b) = kl(a, «b|c»)
kl(a, b) = kl(«a|c», b)
a^«4|3» >= 0 @ a >= -1
a^3 <= «8|7» @ a <= 2
a^12 <= 1 @ -1 <= a <= «1|2»
a^13 > 0 @ a «>|>=» 0
a + b «>|<» 0 @ a > 0; b >= 0
a > 0 @ a «>|>=» 0
a >= 0 @ a «>=|!=» 0
a <= «3|2» @ a <= b; b <= c; c <= 3
n >= «1|2»
n >= «4|6» @ n >= 5
a <= «0.48|0.479» @ a = sin(1/2)
n*a >= a @ a >= «0|-1»
a/b <= a @ a >= 0; b >= «1|1/2»
1/a > 0 @ a «>|<» 0
1/(a - 1) < 0 @ a «<|>» 1
1/a^2 <= «1/4|1/5» @ a <= -2
1/(a + b) > 0 @ a + b «>|<» 0
sqrt(a)^2 = «a|-a»
sqrt(a^2) = «abs(a)|a»
sqrt(a - 1) «>=|>» 0
sqrt(a - 1) > 0 @ a «>|>=» 1
sqrt(a) <= «2|1» @ a <= 4
a^(2/3) <= «4|3» @ a <= 8
a^(-1/2) <= «1/2|1/3» @ a >= 4
sqrt(a*b) <= (a + b)/«2|3» @ a >= 0; b >= 0
sqrt(n*a + n*b) = «sqrt(n)|n»*sqrt(a + b)
sqrt(2) < «1.4143|1.4142»
pi < «3.1416|3.1415»
pi*a «>|<» 3*a @ a > 0
exp(1)*a <= «2.72|2.71»*a @ a > 0
abs(1 - pi)*sqrt(3) > «3.7|3.8»
log(3) «!=|=» 1
2^a >= «1|2» @ a >= 0
a^b >= 1 @ a >= «1|1/2»; b >= 0
a^b > 0 @ a «>|>=» 0
abs(a) >= «-a|1»
abs(a + b) «<=|=» abs(a) + abs(b)
abs(a) = «-a|a» @ a <= 0
abs(2*a - 2*b) = «2|1»*abs(b - a)
abs(a^2 - b^2) = abs(a - b)*abs(a «+|-» b)
abs(c*a + c*b) = c*abs(a + b) @ c >= «0|-1»
max(a, b) «>=|<=» a
min(a, b) «<=|>=» a
max(a, b) + min(a, b) = a «+|-» b
max(a, 1, 2) >= «2|3»
max(a, max(b, c)) = «max|min»(c, b, a)
max(a, «0|-1») >= 0
relu(a) = max(«0|1», a)
sign(0) = «1|-1»
sign(a) = «-1|1» @ a < 0
indicator(a > 0) = «1|0» @ a > 0
indicator(a > 0) = «0|1» @ a = 0
indicator(1 > 2) = «0|1»
indicator(a > 0) «>=|>» 0
indicator(a > 0 and b > 0) «<=|>=» indicator(a > 0)
indicator(a > 0 or b > 0) «>=|<=» indicator(a > 0)
indicator(not a > 0) = indicator(a «<=|<» 0)
floor(a) «<=|<» a
floor(a) > a - «1|1/2»
ceil(a) «>=|<=» a
ceil(a) < a + «1|1/2»
a > 0 @ a in «(|[»0, 1]
a < 1 @ a in [0, 1«)|]»
a «>=|>» 0 @ a in [0, inf)
a «<=|<» 0 @ a in (-inf, 0]
a^2 «>=|>» 0 @ a in R
a^2 = 1 @ a in {-1, «1|2»}
a + b <= «2|1» @ a, b in [0, 1]
1 <= a <= «9|8» @ a in {1..9}
a >= «1|2» @ a in {1..9}
floor(a) = a @ a in «{1..9}|[1, 9]»
exp(a) > «0|1»
exp(a) >= «1|2» + a
exp(a) < exp(b) @ a «<|<=» b
exp(a) <= exp(1) @ a <= «1|2»
exp(b) - exp(a) <= exp(«b|a»)*(b - a) @ a <= b
log(a) <= a - «1|2»
log(a) < log(b) @ a «<|<=» b
log(a) >= 1 @ a >= «exp(1)|2»
log(a) >= 1 - «1/a|1/(2*a)»
log(a*b) = log(a) «+|-» log(b) @ a > 0; b > 0
log(sin(a)*sin(b)^2) = log(sin(a)) + «2|1»*log(sin(b)) @ sin(a) > 0; sin(b) > 0
log(a^2) = «2|1»*log(a) @ a > 0
ln(a) = log2(a)*log(«2|3»)
log(1 + exp(a)) = softplus(«a|-a»)
1/(1 + exp(a)) = sigmoid(«-a|a»)
abs(tanh(a) - tanh(b)) <= «1|9/10»*abs(a - b)
tanh(a) <= tanh(b) @ a «<=|>=» b
tanh(a) = tanh(b) @ a «=|<=» b
cosh(a) = cosh(b) @ a «=|<=» b
abs(sigmoid(a) - sigmoid(b)) <= abs(a - b)/«4|5»
abs(sin(a)) <= «1|9/10»
abs(sin(a)) <= «abs(a)|a»
sinh(a) >= a @ a «>=|<=» 0
cos(1) < «0.5404|0.5403»
"""
DEFINED = """
a «>=|>» 0 @ sqrt(a) < 5
a > «0|1» @ log(a) < 5
a «!=|>» 0 @ 1/a < 5
a > «0|1» @ a^(-1/2) < 5
a >= 0 @ a^«(1/3)|3» < 5
a >= 0 @ a^«(1/2)|b» < 5
a != 0 @ a^b < 5; b «<|<=» 0
a >= 0 @ a^b < 5; b «!=|=» floor(b)
a != 0 @ «1/a > 1|a = 0 or 1/a > 1»
a «>=|>» 0*sqrt(a)
min(u(x)) >= 0*mean(«sqrt|abs»(u(x)))
min(F) >= 0*R(«sqrt|abs»(F))
risk(u(x)) >= 0*«E(mean(sqrt(u(x))))|mean(sqrt(u(x)))»
risk(u(x)) >= 0*«Rn|R»(sqrt(u(x)))
risk(u(x)) >= 0*«P|indicator»(mean(sqrt(u(x))) > 1)
"""
MEANS = """
sum(c) = «n|1»*c
mean(c) = «1|n»*c
sum(c*x + y) = c*sum(x) «+|-» sum(y)
sum(x*«c|y») = sum(x)*«c|sum(y)»
sum(x^2) «>=|>» 0
sum(exp(x)) > «0|1»
sum(x) <= «n|1»*c @ x <= c
sum(x) <= sum(y) @ x «<=|>=» y
sum(y) <= 0 @ «max|min»(y) <= 0
c*sum(x) <= c*sum(y) @ x <= y; c >= «0|-1»
sqrt(sum(x^2)) <= sqrt(sum(y^2)) @ abs(x) «<=|>=» abs(y)
exp(mean(x)) <= exp(mean(y)) @ x «<=|>=» y
mean(x1) <= 1 @ «x1|x2» <= 1
mean(norm(x, 2)) «>=|>» 0
mean(norm(x, 2)) <= 1 @ norm(x, «2|inf») <= 1
norm((3, -4), «2|1») = 5
norm((3, -4), «inf|1») = 4
dot((a, b), (1, 2)) = a + «2|1»*b
a <= «1|0» @ (a, b) in [0, 1]^2
a <= 1 @ a in «[0, 1]|[0, 1]^d»
sum(dot(c, x)) = sum(dot(x, «c|b»))
Esigma(sum(«sigma|sigma^2»*dot(c, x))) = 0
binomial(5, 2) = «10|20»
binomial(n, 2) = n*(n «-|+» 1)/2
binomials(5, 2) = «16|15»
mean(u(x)) <= 1 @ «u|v»(x) <= 1
mean(y) «<=|>=» max(y)
mean(y) «>=|<=» min(y)
max(y + c) = max(y) «+|-» c
max(c*y) = c*max(y) @ c >= «0|-1»
max(-y) = -«min|max»(y)
max(x + y) «<=|=» max(x) + max(y)
exp(max(x + y)) «<=|>=» exp(max(x) + max(y))
sqrt(max(x^2 + y^2)) «<=|>=» sqrt(max(x^2) + max(y^2))
max(y) <= c @ y «<=|>=» c
max(u(x)) <= «max|mean»(abs(u(x)))
prod(«y^2|y») >= 0
prod(exp(y)) > «0|1»
Esigma(c) = «1|0»*c
Esigma(sum(«sigma|sigma^2»*y)) = 0
Esigma(mean(sigma^2)) = «1|0»
Esigma(abs(sum(sigma))) «>=|<=» 0
Esigma(max(sigma*y)) <= max(«abs(y)|y»)
Esigma(max(sigma)*«c|min(sigma)») = Esigma(max(sigma))*«c|Esigma(min(sigma))»
E(c) = «1|0»*c
E(«c|mean(y)») = «c|mean(y)»
E(«risk|mean»(y)*R(F)) = «risk|mean»(y)*E(R(F))
E(«c|R(F)») = «c|R(F)»
E(«growth(H, n)|size(H)») = «growth(H, n)|size(H)»
E(«c|sum(1, f in F)») = «c|sum(1, f in F)»
E(«c|risk(erm(F))») = «c|risk(erm(F))»
E(«c|mean(ghost(y))») = «c|mean(ghost(y))»
E(«c|prod(y)») = «c|prod(y)»
E(R(F)) <= c @ R(F) «<=|>=» c
Rn(F) = E(«R|Rabs»(F))
E(size(F)) >= «1|2»
E(exp(R(F) - 1)) >= «0|1»
P(R(F) > c) <= «1|1/2»
P(R(F) > c) = «0|1» @ R(F) <= c
risk(c*y + 1) = c*risk(y) + «1|0»
risk(y*«c|y») = risk(y)*«c|risk(y)»
risk(x1*«c|x1») = risk(x1)*«c|risk(x1)»
risk(y) <= c @ y «<=|>=» c
«mean|risk»(y) <= max(y)
mean(ghost(c*y + u(x))) = c*mean(ghost(y)) + mean(«ghost(u(x))|u(x)»)
mean(ghost(«c|y»)) = mean(«c|y»)
"""
SUPREMA = """
sup(c, f in F) = «1|0»*c
sup(mean(f) + c, f in F) = sup(mean(f), f in F) «+|-» c
sup(c*mean(f), f in F) = c*sup(mean(f), f in F) @ c >= «0|-1»
sup(c*mean(f) + c^2*max(f), f in F) = c*sup(mean(f) + «c|1»*max(f), f in F) @ c >= 0
sup(c*mean(f) + max(f), f in F) = sup(max(f) + «c|1»*mean(f), f in F) @ c >= 0
sup(-mean(f), f in F) = -«inf|sup»(mean(f), f in F)
inf(mean(f), f in F) «<=|>=» sup(mean(f), f in F)
sup(mean(f), f in F) = sup(mean(g), g in «F|G»)
sup(mean(f + g), f in F, g in G) = sup(mean(f), f in F) + «sup|inf»(mean(g), g in G)
sup(mean(f*g), f in F, g in F) «>=|=» sup(mean(f*f), f in F)
sup(mean(f) + max(f), f in F) «<=|=» sup(mean(f), f in F) + sup(max(f), f in F)
sup(inf(mean(f*g), g in G), f in F) «<=|>=» inf(sup(mean(f*g), f in F), g in G)
sup(mean(f), f in union(F, G)) = «max|min»(sup(mean(f), f in F), sup(mean(f), f in G))
sup(mean(f), f in F - G) = sup(mean(f), f in F) - «inf|sup»(mean(f), f in G)
sup(mean(f), f in F - F) «>=|=» 0
sup(mean(f), f in compose(f - f, F)) = «0|1»
sup(mean(f), f in u(x)) = mean(«u|v»(x))
sup(mean(f^2), f in F) «>=|>» 0
sup(mean(f), f in F) >= 0 @ «0|-1» in F
sup(mean(f), f in F) >= mean(u(x)) @ u(x) in «F|G»
sup(mean(f), f in F) «<=|>=» sup(mean(f), f in G) @ subset(F, G)
sup(mean(f), f in F) <= sup(mean(f), f in H) @ subset(F, G); subset(«G, H|H, G»)
sup(mean(f), f in F) «<=|>=» sup(mean(f), f in hull(union(F, G)))
sup(mean(f), f in F) = sup(-mean(f), f in F) @ «symmetric(F)|0 in F»
sup(mean(f), f in G) >= «2|3»*sup(mean(f), f in F) @ G = 2*F
sup(mean(f), f in F) <= b @ F «<=|>=» b
inf(mean(f), f in F) >= a @ «F|G» >= a
sup(mean(f - g), f in F, g in F) <= «1|0»*c @ every(f - g <= c, f in F, g in F)
c*sup(mean(f), f in F) <= c*b @ F <= b; c >= «0|-1»
c*sup(mean(f), f in F) >= c*b @ F <= b; c <= «0|1»
max(F) <= «1|0» @ F in {-1, 1}
min(F) «<=|>=» max(F)
maxnorm(F, inf) <= «2|1» @ F in [-2, 1]
maxnorm(F, 1) <= «n|1» @ F in [-1, 1]
maxnorm(u(x), 2) = «sqrt|abs»(sum(u(x)^2))
maxnorm(u(x), inf) = max(«abs(u(x))|u(x)»)
Esigma(sup(sum(sigma*f), f in F)) «>=|<=» 0
sup(Esigma(abs(sum(sigma*f))), f in F) «<=|>=» Esigma(sup(abs(sum(sigma*f)), f in F))
sup(E(mean(f)), f in F) «<=|>=» E(sup(mean(f), f in F))
inf(risk(f), f in F) <= risk(erm(«F|G»))
inf(«mean(f)|E(mean(f))», f in F) <= «mean(erm(F))|E(mean(erm(F)))»
sup(mean(f), f in F)*exp(sup(mean(f), f in F)) <= «0|-1» @ sup(mean(f), f in F) <= 0
sup(w*c, w in [0, 1]) <= «1|0»*c @ c >= 0
sup(w, w in [0, 1]) <= sup(w, w in [0, «2|1/2»])
sup(sum(dot(w, x)), norm(w, 2) <= 1) = sup(sum(dot(v, x)), norm(v, «2|1») <= 1)
sum(exp(mean(f)), f in F) > «0|1»
sum(mean(f), f in F) = sum(mean(g), g in «F|G»)
R(F) «>=|>» 0
Rabs(F) «>=|>» 0
Rbm(F) = «2|1»*Rabs(F)
R(F + G) = R(G «+|-» F) + «0|1»
R(F + F) = R(«compose(f + g, F, F)|2*F»)
R(F + 0*G) = R(«F|G»)
R(union(F, G)) = R(union(G, «F|H»))
R(«1*F|hull(F) + G») = R(F)
size(F) >= «1|2»
cover(F, c) >= «1|2»
cover(F, abs(c*a + c*b)) = cover(F, c*abs(a + b)) @ c >= «0|-1»
sup(-norm(w, 2), w in R^d) <= «0|-1»
cover(F, c) = cover(F, «c|2*c»)
growth(F, n) >= «1|2»
VC(F) >= «0|1»
binomials(n, «2|-1») >= 1
"""
INCLUSIONS = """
subset(F, «F|G»)
subset(F, union(«F|H», G))
subset(union(F, G), H) @ subset(F, H); subset(«G, H|H, G»)
subset(F, hull(«F|G»))
subset(hull(F), «hull(G)|G») @ subset(F, G)
subset(hull(F), hull(G)) @ subset(«F, hull(G)|G, hull(F)»)
subset(«2*F, F + F|F + F, 2*F»)
subset(F^2, «F*F|F*G»)
subset(F, F + G) @ «0|1» in G
subset(2*union(F, G), union(2*F, «2|3»*G))
subset(max(F, G), (F + G + abs(F «-|+» G))/2)
subset(«y*F|F», union(y*F, -F)) @ «y in {-1, 1}|0 in F»
subset(abs(F), «F|-F») @ F >= 0
subset(«-F|abs(F)», union(F, -F))
subset(«F - F|F + F», G - G) @ subset(F, G)
«y|u(x)» in union(y, -y) @ u(x) in {y, -y}
"""
IN_THE_PLANE = """
mean(norm(x, 2)^2) = mean(x1^2 + «x2^2|0»)
mean(norm(x, 1)) = mean(abs(x1) + abs(«x2|x1»))
mean(norm(x, inf)) <= «1|1/2» @ x in [0, 1]^2
mean(dot((a, b), x)) = a*mean(x1) + «b|a»*mean(x2)
mean(dot(x, x + (1, 2))) = mean(x1^2 + x2^2 + x1 + «2|1»*x2)
mean(dot((1, 1), u(x)*x)) = mean(u(x)*(x1 «+|-» x2))
sup(dot(w, (1, 1)), w in [0, 1]^2) <= «2|1»
sup(dot(w, (1, 0)), norm(w, «1|inf») <= 1) <= sup(w1 «+ 0*w2|- 1», norm(w, 1) <= 1)
sup(dot(w, (1, 1)), norm(w, «1|inf») <= 1) <= 1
"""


def chosen(cells, side):
    return [re.sub("«(.*?)\\|(.*?)»", lambda match: match[side], cell) for cell in cells]


@pytest.mark.parametrize("row", rows(ARITHMETIC + DEFINED + MEANS + SUPREMA + INCLUSIONS), ids=" @ ".join)
def test_a_law_is_shown_and_its_false_neighbour_is_not(row):
    assert shows(*chosen(row, 1))
    assert not shows(*chosen(row, 2))


@pytest.mark.parametrize("row", rows(IN_THE_PLANE), ids=" @ ".join)
def test_vectors_of_a_known_length_are_written_out(row):
    assert shows(*chosen(row, 1), dimension=2)
    assert not shows(*chosen(row, 2), dimension=2)


def test_on_the_line_the_point_is_its_first_coordinate():
    assert shows("mean(norm((x, 0), 2)) = mean(abs(x1))", dimension=1)
    assert not shows("mean(x) = mean(x1)", dimension=2)


def test_premises_may_come_as_a_list_or_from_sympy():
    a, b = sp.symbols("a b")
    for premise in (
        nt.Listing(a > 0, b >= 1),
        sp.And(a > 0, b >= 1),
        sp.Or(sp.And(a > 0, b >= 1), a + b > 2),
    ):
        kernel = Kernel.assuming([premise], sp.true)
        assert kernel.concludes(a + b > 1) and not kernel.concludes(a + b > 2)


@pytest.mark.parametrize(
    "row",
    rows("""
    a > 0; a «<|>» 0
    R(F) «<|<=» 0
    «0|1» in F; F > 0
    """),
)
def test_premises_that_contradict_each_other(row):
    assert kernel_of(*chosen(row, 1)).is_absurd
    assert not kernel_of(*chosen(row, 2)).is_absurd


def test_a_claim_may_be_undefined_unless_the_premises_say_otherwise():
    assert kernel_of("a >= 0", "log(a) < a").may_be_undefined
    assert not kernel_of("a > 1", "log(a - 1) < a").may_be_undefined


BY_MPMATH = {
    **{name: getattr(mpmath, name) for name in REAL_FUNCTIONS if name != "softplus"},
    "softplus": lambda t: mpmath.log1p(mpmath.exp(t)),
}
PLACES = [sp.Rational(k, 8) for k in (-4000, -400, *range(-40, 41), 400, 4000)]


@pytest.mark.parametrize("name", REAL_FUNCTIONS)
def test_a_real_function_has_its_values_and_slopes(name):
    row, truth = REAL_FUNCTIONS[name], BY_MPMATH[name]
    places = [t for t in PLACES if t > 0 or name != "log"]
    with mpmath.workdps(80), ctx.workprec(200):
        values = [truth(mpmath.mpf(t)) for t in places]
        for t, value in zip(places, values):
            assert float(ball(row.apply(t))) == pytest.approx(float(value), rel=1e-12, abs=0)
        slopes = [(b - a) / float(t - s) for s, t, a, b in zip(places, places[1:], values, values[1:])]
    for (low, high), found in ((row.values, values), (row.slopes, slopes)):
        # Each bound holds, and is nearly reached.
        assert low is None or -1e-12 <= min(found) - float(low) <= 0.05
        assert high is None or -1e-12 <= float(high) - max(found) <= 0.05
