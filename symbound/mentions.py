"""The arguments, questions and remedies that many refusals name."""

from symbound.errors import Mention, QuestionMention, argument

CONSTANTS = argument("constants")
DIMENSION = argument("dimension")
METHOD = argument("method")
MONTE_CARLO = argument("method", '"monte-carlo"')
COST_TABLE = Mention("Cost.table", ("cost_table",))
DISTRIBUTION_TABLE = Mention("Distribution.table", ("distribution_table",))
HOLDOUT_BOUND = QuestionMention("holdout_bound")
RADEMACHER_BOUND = QuestionMention("rademacher_bound")

ALLOW_ENCLOSURE = ("Leave out ", METHOD, " to get an enclosure.")
ALLOW_SIMULATION = ("Leave out ", METHOD, " to simulate it.")
GIVE_DIMENSION = ("Give the sample one with ", DIMENSION, ".")
STATE_THAT = ("State that with ", CONSTANTS, ".")
STATE_SIGN = (
    "State it with ",
    CONSTANTS,
    ", as in ",
    argument("constants", '"B > 1"'),
    ", or give the constants values.",
)


def support(where: str) -> Mention:
    """Mention a sample with a declared support."""
    return Mention(f'Sample(..., where="{where}")', ("support",), f'"{where}"')


def symbolic_sample(size: str) -> Mention:
    """Mention a sample of symbolic points. A size that is a name comes with its quotes."""
    return Mention(f"Sample.symbolic({size})", ("n",), size)


def abstract_class(fact: str) -> Mention:
    """Mention a class of which only one fact is known, such as its size."""
    return Mention(f"AbstractClass({fact}=...)", (fact,))
