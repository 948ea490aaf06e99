"""Small facts about means and covers, which courses use without a name."""

from symbound.derivation.steps import Form, Lemma

_TRIANGLE = "The absolute value of a sum is at most the sum of the absolute values."
TRIANGLE = Lemma(
    "triangle",
    "Triangle inequality",
    "The absolute value of a sum or a mean is at most the sum or the mean of the absolute values.",
    forms=(
        Form("abs(sum(u(x))) <= sum(abs(u(x)))", why=_TRIANGLE),
        Form("abs(mean(u(x))) <= mean(abs(u(x)))", why=_TRIANGLE),
        Form("abs(risk(u(x))) <= risk(abs(u(x)))", why=_TRIANGLE),
        Form("abs(E(z(D))) <= E(abs(z(D)))", why=_TRIANGLE),
        Form("abs(Esigma(z(sigma))) <= Esigma(abs(z(sigma)))", why=_TRIANGLE),
    ),
)
_AT_MOST = "A mean is at most a bound on its terms."
MEAN_IN_RANGE = Lemma(
    "mean-in-range",
    "A mean lies in the range",
    "If all members of a class have values of at most b, so have their means, on the sample and at a new "
    "point.",
    forms=(
        Form("risk(erm(F)) <= b", "F <= b", _AT_MOST),
        Form("inf(mean(f), f in F) <= b", "F <= b", _AT_MOST),
        Form("inf(risk(f), f in F) <= b", "F <= b", _AT_MOST),
    ),
)
LARGER_BALLS = Lemma(
    "larger-balls",
    "Larger balls",
    "A cover by balls of one radius is also a cover by balls of any larger radius.",
    forms=(
        Form(
            "cover(F, c*t) <= cover(F, t)",
            "c >= 1; t >= 0",
            "Balls of radius {c*t} hold those of radius {t}.",
        ),
    ),
)
