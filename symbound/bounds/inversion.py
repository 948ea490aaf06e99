"""Solve a typed inequality for a sample size, a gap or a probability."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import sympy as sp

from symbound.bounds.cased_inequality import case_names, in_case, solve_by_cases
from symbound.bounds.inequality import Inequality, SignOracle
from symbound.bounds.least_integer import solve_for_count
from symbound.bounds.notation_values import sign_of
from symbound.bounds.real_threshold import solve_for_real
from symbound.bounds.typed_inequality import typed_form
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.notation.textbook_form import relation_mark
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Given, Prose, listed, say
from symbound.derivation.typed_notation import written, written_clauses
from symbound.errors import InputError, argument
from symbound.language.cursor import ambiguity_error
from symbound.language.from_sympy import as_text, symbols_in
from symbound.language.parser import parse_formula
from symbound.language.syntax import Node
from symbound.language.to_sympy import Reader
from symbound.language.tokens import Token
from symbound.language.vocabulary import letters_of
from symbound.model.aliases import Formula, Formulas
from symbound.model.constants import Constants
from symbound.model.numeric_arguments import Arguments, decimal_if_exact
from symbound.numerics.facts import Facts


def invert(
    inequality: Formula,
    unknown: Formula,
    *,
    values: Mapping[Any, Formula] | None = None,
    constants: Formulas | None = None,
    integer: bool | None = None,
) -> Result:
    """Solve an inequality for n, a gap or delta.

    Parameters
    ----------
    inequality
        One comparison with two sides.
    unknown
        The name to solve it for.
    values
        Numbers for other names. The rest stay as positive symbols, with `delta` below 1.
    constants
        What is known of those symbols instead, or a narrower range for a real unknown.
    integer
        Whether the unknown is a count. By default only `n` is.

    Returns
    -------
    Result
        For a count, the least positive integer from which on the inequality holds. Any other unknown is a
        positive real, and the value is its threshold.

    Examples
    --------
    >>> import symbound as sb
    >>> sb.invert("2*exp(-2*n*eps^2) <= delta", "n", values={"eps": 0.1, "delta": 0.05}).value
    185
    """
    text, name = as_text(inequality, "The inequality"), _name(unknown, "The unknown")
    node, declared = _comparison(text), Constants.declare(constants)
    if integer is not None and not isinstance(integer, bool):
        raise InputError("integer must be True, False or None.", keys=["integer"])
    is_count = name == "n" if integer is None else integer
    if is_count and node.text == "=":
        raise InputError(f"A whole number seldom solves an equation. Write an inequality for {name}.")
    given = _given(values)
    _check_missing_product(node, name, {*given, *declared.names})
    _check_names(node, name, given)
    limits = [clause for clause in declared.clauses if name in clause.names()]
    if limits and is_count:
        raise InputError(f"The count {name} starts at 1, and constants cannot restrict it.")
    others = Constants.declare([clause.place.text for clause in declared.clauses if clause not in limits])

    variable = sp.Symbol(name, positive=True, **{"integer": True} if is_count else {})
    arguments, numbers, facts = _read_values(node, given, others, variable)
    symbols = arguments.symbols | {symbol.name: symbol for symbol in (*numbers, variable)}

    def read(comparison: Node, form: Callable[..., sp.Expr] = typed_form) -> Inequality:
        left, right = (form(side, symbols) for side in comparison.children)
        return Inequality(left, relation_mark(node.text), right)

    known = symbols | {symbol.name: nt.plain(value) for symbol, value in numbers.items()}
    is_by_cases = name in case_names(node)
    stated = read(node, written if node.has("indicator") and not (is_by_cases and is_count) else typed_form)
    problem = stated if is_by_cases else read(in_case(node, known))

    ranges = {"delta": sp.Lt, "n": sp.Ge}
    natural = (
        ranges[symbol.name](symbol, 1, evaluate=False)
        for symbol in problem.put(numbers).form.free_symbols - {variable}
        if symbol.name in ranges.keys() - others.names
    )
    signs = SignOracle(variable, facts, numbers, tuple(sp.ordered(natural)))
    remarks: list[Prose] = []
    vacuous = None
    if is_count:
        steps = solve_for_count(problem, signs)
    else:
        within = [limit for clause in limits for limit in _limits(clause, variable, symbols)]
        if is_by_cases:
            threshold = solve_by_cases(node, known, read, signs, within)
        else:
            threshold = solve_for_real(problem, signs, within)
        steps, remarks = threshold.steps, [threshold.remark]
        if name == "delta" and threshold.mark not in "≤<":
            vacuous = _is_at_least_one(steps[-1].right)
            remarks += _on_probability(variable, vacuous)
    question = {
        "ask": "invert",
        "inequality": text,
        "unknown": name,
        "values": {key: arguments.texts[key] for key in given} or None,
        "constants": declared.text or None,
        "integer": integer,
    }
    givens = _givens(stated, variable, numbers, declared, others, symbols)
    own = symbols_in(inequality, constants, *(values or {}).values())
    return result_of(
        Derivation("Solving an inequality", givens, tuple(steps), tuple(remarks)),
        question,
        {symbols[key]: symbol for key, symbol in own.items() if key in symbols},
        vacuous=vacuous,
    )


def _name(value: object, role: str) -> str:
    node = parse_formula(as_text(value, role))
    if node.kind != "name" or node.text in ("pi", "inf"):
        raise InputError(f'{role} must be a name, such as "n" or "eps".', keys=[role])
    return node.text


def _comparison(text: str) -> Node:
    node = parse_formula(text)
    if node.kind != "compare" or len(node.children) != 2 or node.text == "!=":
        raise InputError('Write one inequality with two sides, such as "2*exp(-2*n*eps^2) <= delta".')
    return node


def _given(values: object) -> dict[str, str]:
    if not isinstance(values, Mapping | None) or any(isinstance(v, bool) for v in (values or {}).values()):
        raise InputError('values must map names to numbers, as in {"M": 10}.', keys=["values"])
    named = {_name(key, "A key of values"): value for key, value in (values or {}).items()}
    return {name: as_text(value, name) for name, value in named.items()}


def _check_missing_product(node: Node, unknown: str, declared: set[str]) -> None:
    """Refuse a name that reads as a product of others, such as the Mn of `2*Mn`.

    Any new name is a constant here, so that n would otherwise be lost without a word.
    """
    known = {*node.names(), *declared, unknown, "n"}
    for name, use in node.names().items():
        product = "*".join(letter.text for letter in letters_of(Token("name", name, use.place)))
        factors = product.replace("e*p*s", "eps").split("*")
        if len(factors) == 1 or name == unknown or name in declared:
            continue
        strangers = [factor for factor in factors if factor not in known]
        if not strangers or (len(strangers) == 1 and unknown in factors):
            raise ambiguity_error(
                use.place, "*".join(factors), (argument("constants", f'"{name} > 0"'), " for one name")
            )


def _check_names(node: Node, unknown: str, given: Mapping[str, str]) -> None:
    if unknown not in node.names():
        raise InputError(f"The unknown {unknown} does not occur in the inequality.")
    for name, text in given.items():
        if name == unknown or name not in node.names():
            fault = "is the unknown" if name == unknown else "does not occur in the inequality"
            raise InputError(f"{name} {fault}, so it cannot have a value.")
        if parse_formula(text).names().keys() & {unknown, *given}:
            raise InputError(
                f"The value of {name} must be a number, or a formula without the unknown and without names "
                "that have values. Write any other formula into the inequality."
            )


def _read_values(
    node: Node, given: dict[str, str], declared: Constants, variable: sp.Symbol
) -> tuple[Arguments, dict[sp.Symbol, sp.Expr], Facts]:
    """The symbols that stay, the value of each name that has one, and the facts about the symbols."""
    names = {name for part in (node, *map(parse_formula, given.values())) for name in part.names()}
    free = names - {*given, variable.name, "pi", "inf"}
    size = {"n": sp.Symbol("n", integer=True, positive=True)}
    symbols, _ = declared.including(free, free).resolve(size)
    arguments = Arguments({**size, **symbols})
    exact = {
        name: (arguments.count if name == "n" else arguments.real)(text, name) for name, text in given.items()
    }
    conditions = [Reader(arguments.symbols | exact).condition(clause) for clause in declared.clauses]
    if any(Facts().holds(condition) is False for condition in conditions):
        raise InputError(
            f"The values do not meet '{declared.text}'. Correct one or the other.",
            keys=["values", "constants"],
        )
    facts = Facts(tuple(fact for fact in (*conditions, *arguments.assumed) if not Facts().holds(fact)))
    return (
        arguments,
        {sp.Symbol(name, real=True): decimal_if_exact(value) for name, value in exact.items()},
        facts,
    )


def _limits(clause: Node, variable: sp.Symbol, symbols: Mapping[str, sp.Expr]) -> Iterator[Inequality]:
    """The inequalities by which a clause of `constants` narrows the unknown."""
    operators = clause.text.split()
    is_known = clause.names().keys() <= {*symbols, "pi"}
    if clause.kind != "compare" or {"=", "!="} & set(operators) or not is_known:
        raise clause.place.error(f'Narrow the unknown by a comparison, such as "0.1 < {variable} < 1".')
    sides = [typed_form(side, symbols) for side in clause.children]
    for left, operator, right in zip(sides, operators, sides[1:]):
        if [side for side in (left, right) if side.has(variable)] != [variable]:
            raise clause.place.error(f"In constants, {variable} must stand alone on one side.")
        yield Inequality(left, relation_mark(operator), right)


def _givens(
    problem: Inequality,
    variable: sp.Symbol,
    numbers: Mapping[sp.Symbol, sp.Expr],
    declared: Constants,
    others: Constants,
    symbols: Mapping[str, sp.Expr],
) -> tuple[Given, ...]:
    """The statement of the problem for the page.

    `others` are the declared clauses that do not mention the unknown. A name outside them is positive.
    """
    kind = "whole" if variable.is_integer else "real"
    label = "Equation" if problem.mark == "=" else "Inequality"
    givens = [Given(label, say("Solve for the positive {} number {}:", kind, variable), problem.form)]
    if numbers:
        pairs = [say("{}", nt.Chain(name, "=", value)) for name, value in numbers.items()]
        givens.append(Given("Values", say("{}.", listed(pairs, ", "))))
    free = problem.put(numbers).form.free_symbols - {variable}
    ranges = (
        nt.Chain(0, "<", s, "<", 1) if s.name == "delta" else nt.Chain(s, ">", 0)
        for s in sorted(free, key=str)
        if s.name not in others.names
    )
    known = [say("{}", each) for each in ranges]
    known += [say("{}", written_clauses(declared.clauses, symbols))] if declared.clauses else []
    if known:
        givens.append(Given("Constants", say("{}.", listed(known, ", "))))
    return tuple(givens)


def _is_at_least_one(threshold: sp.Expr) -> bool | None:
    _, lower, upper = nt.ends(threshold)
    if lower.free_symbols:
        return None
    signs = {sign_of(nt.Terms(end, -1)) for end in (lower, upper)}
    if signs <= {0, 1}:
        return True
    return False if signs == {-1} else None


def _on_probability(delta: sp.Symbol, vacuous: bool | None) -> list[Prose]:
    """The remark that a δ of 1 or more is vacuous, unless δ is known to be smaller."""
    if vacuous is False:
        return []
    words = "This {} is 1 or more. As" if vacuous else "Where this {} is 1 or more, then as"
    return [say(words + " a bound on a probability it is vacuous: no probability exceeds 1.", delta)]
