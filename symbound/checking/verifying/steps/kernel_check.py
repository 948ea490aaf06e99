"""Put the steps of a result before the kernel."""

from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.checking.verifying.verification_report import BY_LEMMA
from symbound.derivation.steps import Step


def by_lemma(step: Step) -> Verdict:
    return Verdict("proved", f"{BY_LEMMA} {step.lemma.name}")
