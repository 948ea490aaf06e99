"""How many points make Hoeffding's bound for 1, 10 and 100 hypotheses at most 0.03."""

import symbound as sb

for size, least in [(1, 840), (100, 1761), (10, 1301)]:
    result = sb.invert("2*M*exp(-2*n*eps^2) <= 0.03", "n", values={"M": size, "eps": 0.05})
    assert result.value == least
print(result)
