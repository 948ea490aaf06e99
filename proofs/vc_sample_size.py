"""How many points the VC bound needs for a gap of 0.05 at δ = 0.05, if the growth function is n^10."""

import symbound as sb

result = sb.sample_size(sb.AbstractClass(growth="n^10"), gap=0.05, delta=0.05, theorem="vc-vapnik")

assert result.value == 452957
print(result)
