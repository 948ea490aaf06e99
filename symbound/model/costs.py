"""What a prediction f costs where the label is y."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from types import MappingProxyType
from typing import Any, TypeAlias

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, listed, say
from symbound.derivation.typed_notation import written
from symbound.errors import InputError, Mention, argument
from symbound.language.parser import check_glued, parse_formula
from symbound.language.syntax import Node
from symbound.language.to_sympy import Reader
from symbound.model.aliases import Array, Formula, Formulas, TableLike
from symbound.model.class_tree import constant_formula
from symbound.model.composition import COSTS, cost_formula, cost_text
from symbound.model.constants import Constants
from symbound.model.declaration import check_calls, coordinate_of
from symbound.model.labels import Coding, Outcome, in_order, outcome_of, plain_outcome, shown_outcome, spelled
from symbound.numerics.piecewise import choice

COST_KEYS = ("cost", "cost_constants", "cost_coding")
PREDICTION, TRUTH = sp.Symbol("f", real=True), sp.Symbol("y", real=True)
_SHOWN_ENTRIES = 36


class Cost:
    """What a prediction f costs where the label is y.

    Wherever a cost is asked for, the name or the formula alone will do.

    Parameters
    ----------
    formula
        A name, such as zero_one, squared, absolute, hinge or logistic, or a formula in `f` and `y`. Its
        other names are constants.
    constants
        What is known of those constants.

    Examples
    --------
    >>> import symbound as sb
    >>> cost = sb.Cost("c*abs(f - y)", constants="c > 0")
    >>> sb.empirical_cost("x", sb.Sample([1, 2], y=[1, 3]), cost=cost).value
    c/2
    """

    _name: str  # one of the names, "formula" or "table"
    _entries: dict[tuple[Outcome, Outcome], Node]  # of a table, by (prediction, label)
    _coding: Mapping[Outcome, Outcome] = MappingProxyType({})  # how the predictor's fit read the labels

    def __init__(self, formula: Formula, constants: Formulas | None = None) -> None:
        self._text = cost_text(formula)
        self._name = self._text if self._text in COSTS else "formula"
        self._entries = {}
        self._node = parse_formula(cost_formula(self._text))
        check_calls([self._node])
        check_glued(self._node, {"f", "y"})
        names = self._node.names().keys() - {"f", "y"}
        if "f" not in self._node.names() or "n" in names or any(coordinate_of(k)[0] == "x" for k in names):
            raise InputError(
                f"Unknown cost {self._text[:60]!r}. Give one of {', '.join(COSTS)}, a formula in the "
                "prediction f and the label y, or ",
                mentions.COST_TABLE,
                ".",
                keys=["cost"],
            )
        self._declare(names, (), constants, formula)
        Reader({name: sp.Symbol(name, real=True) for name in self._node.names()}).scalar(self._node)

    @classmethod
    def table(
        cls,
        costs: Mapping[Any, Formula] | TableLike,
        constants: Formulas | None = None,
        *,
        predictions: Sequence[Formula] | Array | None = None,
        labels: Sequence[Formula] | Array | None = None,
    ) -> "Cost":
        """Return the cost that a table gives for each prediction and label.

        Parameters
        ----------
        costs
            A dict from each pair (prediction, label) to its cost, or a matrix with a row for each prediction.
        constants
            What is known of the names in the costs. They are positive unless this says otherwise.
        predictions
            Names the rows of a matrix, if they differ from the labels, as they do with a "reject".
        labels
            Names the columns of a matrix, which needs them.

        Returns
        -------
        Cost

        Examples
        --------
        >>> import symbound as sb
        >>> cost = sb.Cost.table([[0, 10], [1, 0]], labels=[-1, 1])
        >>> sb.empirical_cost("x >= 2", sb.Sample([1, 2], y=[1, 1]), cost=cost).value
        5
        """
        if isinstance(costs, Mapping):
            if not all(isinstance(key, tuple) and len(key) == 2 for key in costs):
                raise InputError("Each key of a cost table is a pair (prediction, label).")
            return cls._listing([[*key, value] for key, value in costs.items()], constants)
        return cls._listing(_matrix_rows(costs, predictions, labels), constants)

    @classmethod
    def _listing(cls, rows: Sequence[Any], constants: Any) -> "Cost":
        """Build a cost table from rows of [prediction, label, cost]."""
        is_triples = all(isinstance(row, list | tuple) and len(row) == 3 for row in rows)
        if not is_triples or not 0 < len(rows) <= limits.FINITE_SET:
            raise InputError(
                f"A cost table has 1 to {limits.FINITE_SET:,} entries [prediction, label, cost]."
            )
        cost = cls.__new__(cls)
        cost._name = cost._text = "table"
        cost._entries = {(outcome_of(f), outcome_of(y)): constant_formula(c, "A cost") for f, y, c in rows}
        if len(cost._entries) < len(rows):
            raise InputError("The cost table lists one pair (prediction, label) twice.")
        for pair in ((f, y) for f in cost._actions for y in cost._labels if (f, y) not in cost._entries):
            raise InputError(
                f"The cost table has the wrong shape: predicting {spelled(pair[:1])} for the label "
                f"{spelled(pair[1:])} has no cost. Give every pair one, even if it is 0."
            )
        names = {name for node in cost._entries.values() for name in node.names()}
        if "n" in names:
            raise InputError("A cost cannot depend on n: it is fixed before the sample is drawn.")
        cost._declare(names, names, constants, [row[2] for row in rows])
        return cost

    def _declare(self, names: Iterable[str], positive: Iterable[str], constants: Any, given: object) -> None:
        stated = Constants.declare(constants)
        if taken := sorted(stated.names & {"f", "y"}):
            raise InputError(f"'{taken[0]}' cannot be a constant of a cost. Choose another name.")
        self._stated, self._constants = stated.text, stated.including(names, positive, given)

    @property
    def _is_margin(self) -> bool:
        """Whether the cost is a named function of y·f, which needs the labels -1 and +1."""
        return self._name in COSTS and COSTS[self._name].is_margin

    @property
    def _is_discrete(self) -> bool:
        """Whether the cost only compares predictions and labels, which may then be words."""
        return self._name in ("zero_one", "table")

    @property
    def _is_classification(self) -> bool:
        return self._is_margin or self._is_discrete

    @property
    def _actions(self) -> list[Outcome]:
        """The predictions that a cost table lists."""
        return _listed(f for f, _ in self._entries)

    @property
    def _labels(self) -> list[Outcome]:
        """The labels that a cost table lists."""
        return _listed(y for _, y in self._entries)

    def _formula(self, reader: Reader) -> sp.Expr:
        """The cost as an expression in the reader's f and y.

        A table leaves out its entries for words, so first `_check` the predictions and the labels.
        """
        if self._name != "table":
            return reader.scalar(self._node)
        f, y = reader.values["f"], reader.values["y"]
        return sp.Add(
            *(
                choice(sp.Eq(f, action) & sp.Eq(y, label), reader.scalar(node), 0)
                for (action, label), node in self._entries.items()
                if not isinstance(action, str) and not isinstance(label, str)
            )
        )

    def _at(self, prediction: Outcome, label: Outcome, symbols: Mapping[str, sp.Expr]) -> sp.Expr:
        """The cost of one prediction for one label."""
        if self._name == "table":
            self._check([prediction], [label])
            return Reader(symbols).scalar(self._entries[prediction, label])
        if isinstance(prediction, str) or isinstance(label, str):
            self._check([prediction], [label])
            return sp.Integer(int(prediction != label))
        reader = Reader({**symbols, "f": prediction, "y": label})
        value = self._formula(reader)
        for requirement in reader.requirements:
            if requirement.condition is sp.false:
                raise requirement.place.error(f"The cost is undefined at f = {prediction}, y = {label}.")
        return value

    def _check(self, predictions: Iterable[Outcome], labels: Iterable[Outcome]) -> None:
        """Refuse predictions or labels that a table does not list, and words where numbers are needed."""
        for role, used, known in (
            ("label", labels, self._labels),
            ("prediction", predictions, self._actions),
        ):
            if self._name == "table" and (unknown := set(used) - set(known)):
                raise InputError(
                    f"The cost table does not know the {role} {spelled(unknown)}. It has {spelled(known)}."
                )
            words = [each for each in used if isinstance(each, str)]
            if words and not self._is_discrete:
                raise InputError(
                    f"This cost needs numbers, but the {role}s include {spelled(words)}. Recode them, or "
                    "use zero_one or ",
                    mentions.COST_TABLE,
                    ".",
                )

    def _with_coding(self, coding: Mapping[Outcome, Outcome]) -> "Cost":
        other = copy(self)
        other._coding = coding
        return other

    def _recoded(self, coding: Coding) -> "Cost":
        """A copy for labels that were recoded. A table that lists the old labels gets the new ones."""
        other = self._with_coding({})
        if self._name != "table" or not coding or not coding.keys() <= set(self._labels):
            return other
        actions = coding if not set(coding.values()) <= set(self._actions) else {}
        other._entries = {
            (actions.get(f, f), coding[y]): node
            for (f, y), node in self._entries.items()
            if y in coding and (f in actions or f not in actions.values())
        }
        return other

    def _written(self, prediction: sp.Expr = PREDICTION, label: sp.Expr = TRUTH) -> sp.Expr:
        if self._name == "table":
            return nt.Call(nt.Mark("cost"), prediction, label)
        return written(self._node, {"f": prediction, "y": label})

    def _given(self) -> Given:
        guess = nt.Call(PREDICTION, sp.Symbol("x"))
        if self._name != "table":
            title = {"zero_one": "The 0-1 cost, ", "formula": ""}.get(self._name, f"The {self._name} cost, ")
            formula = nt.Chain(nt.Call(nt.Mark("cost"), guess, TRUTH), "=", self._written(guess))
            return Given("Cost", say("{}{}.", title, formula))
        if len(self._entries) > _SHOWN_ENTRIES:
            shape = say("A table of {} predictions by {} labels.", len(self._actions), len(self._labels))
            return Given("Cost", shape)
        sentences = []
        for action in self._actions:
            prices = [
                say("{} if the label is {}", written(self._entries[action, label]), shown_outcome(label))
                for label in self._labels
            ]
            sentences.append(say("Predicting {} costs {}.", shown_outcome(action), listed(prices, ", and ")))
        return Given("Cost", listed(sentences, " "))

    def _as_data(self) -> dict[str, Any]:
        rows = [[*map(plain_outcome, pair), node.place.source] for pair, node in self._entries.items()]
        coding = [list(map(plain_outcome, pair)) for pair in self._coding.items()]
        return dict(zip(COST_KEYS, (rows or self._text, self._stated or None, coding or None)))

    def __repr__(self) -> str:
        shape = f"{len(self._actions)} predictions by {len(self._labels)} labels"
        return f"<Cost of {shape}>" if self._entries else f"Cost({self._text!r})"


def _listed(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """List the distinct outcomes, sorted unless some are symbols, such as a class's outputs a and b."""
    distinct = list(dict.fromkeys(outcomes))
    has_symbols = any(not isinstance(each, str) and each.free_symbols for each in distinct)
    return distinct if has_symbols else in_order(distinct)


def _as_list(array: Any) -> Any:
    return array.tolist() if hasattr(array, "tolist") else array


def _matrix_rows(costs: Any, predictions: Any, labels: Any) -> list[Any]:
    rows, predictions, labels = map(_as_list, (costs, predictions, labels))
    if not isinstance(rows, list | tuple) or not isinstance(labels, list | tuple | range):
        raise InputError(
            "A cost table is a dict such as {(1, -1): 10, ...}, or a matrix with ",
            argument("labels"),
            " for its columns.",
        )
    actions = labels if predictions is None else predictions
    widths = [len(row) if isinstance(row, list | tuple) else 0 for row in rows]
    if widths != [len(labels)] * len(actions):
        raise InputError(
            f"The cost matrix has the wrong shape. It needs {len(actions)} rows, one for each prediction, "
            f"of {len(labels)} costs, one for each label. Name any further rows with ",
            argument("predictions"),
            ".",
        )
    return [[f, y, cost] for f, row in zip(actions, rows) for y, cost in zip(labels, row)]


CostLike: TypeAlias = Cost | Formula | Mapping[Any, Formula]
"""A `Cost`, its name or formula, or a dict from each pair (prediction, label) to its cost."""


def as_cost(candidate: Any) -> Cost:
    """Return the argument as a `Cost`, reading it as a name, a formula or a table if it is not one."""
    if isinstance(candidate, Cost):
        return candidate
    if isinstance(candidate, list | tuple) or int(getattr(candidate, "ndim", 0)) > 0:
        raise InputError(
            "A cost matrix needs its labels. Write ",
            Mention("Cost.table(matrix, labels=[...])", ("cost_table",)),
            ".",
        )
    return Cost.table(candidate) if isinstance(candidate, Mapping) else Cost(candidate)


def cost_of(problem: Mapping[str, Any]) -> Cost | None:
    """Read the cost from a problem's keys: text, or rows of [prediction, label, cost]."""
    declared, constants, coding = map(problem.get, COST_KEYS)
    if declared is None and coding is None:
        return None
    cost = (
        Cost._listing(declared, constants)
        if isinstance(declared, list)
        else Cost("zero_one" if declared is None else declared, constants)
    )
    if coding is None:
        return cost
    if not isinstance(coding, list) or not all(isinstance(row, list) and len(row) == 2 for row in coding):
        raise InputError("cost_coding is a list of rows [label, output], such as [[1, -1], [2, 1]].")
    return cost._with_coding({outcome_of(label): outcome_of(output) for label, output in coding})
