r"""The training cost is optimistic

Let $\mathcal{F}$ be a class of costs. On average, the member that fits the sample best looks at least as
good there as the best member really is. On new points it can do no better than that member.
"""

import symbound as sb

optimism = sb.prove("E(mean(erm(F))) <= inf(risk(f), f in F) <= E(risk(erm(F)))")

assert optimism.verdict == "proved"
assert sb.prove("E(risk(erm(F))) <= E(mean(erm(F)))").verdict == "refuted"
print(optimism)
