"""Four bounds on the gap for the growth function k^50, on 10,000 points. Two of them are implicit."""

import symbound as sb

bounds = {
    "vc": "eps <= sqrt((8/n)*log(4*(2*n)^50/delta))",
    "penalty": "eps <= sqrt(2*log(2*n*n^50)/n) + sqrt((2/n)*log(1/delta)) + 1/n",
    "implicit 1": "eps <= sqrt((2*eps + log(6*(2*n)^50/delta))/n)",
    "implicit 2": "eps <= sqrt((4*eps*(1 + eps) + log(4*(n^2)^50/delta))/(2*n))",
}
results = {
    name: sb.invert(bound, "eps", values={"n": 10000, "delta": 0.05}) for name, bound in bounds.items()
}

assert [round(float(result), 4) for result in results.values()] == [0.6322, 0.3313, 0.2237, 0.2152]
print(min(results.values(), key=float))
