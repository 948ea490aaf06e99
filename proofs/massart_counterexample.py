"""In Massart's lemma, the radius of ±1 predictions is sqrt(n). With 1 in its place the bound fails."""

import symbound as sb

found = sb.falsify("R(F) <= sqrt(2*log(size(F)))/n", premises="F in {-1, 1}").counterexample

assert found is not None
assert found.witness["n"] == 2
assert found.value > 0
print(found)
