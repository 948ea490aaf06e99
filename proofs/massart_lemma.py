r"""Massart's lemma

A finite class whose vectors of predictions have length at most $r$ has a complexity that grows only with
the logarithm of its size. The proof bounds a maximum by a sum of exponentials, whose mean splits into one
factor for each point.
"""

import symbound as sb

massart = sb.prove("R(F) <= r*sqrt(2*log(size(F)))/n", premises="maxnorm(F) <= r")

assert massart.verdict == "proved" and "massart" not in massart.lemmas
print(massart)
