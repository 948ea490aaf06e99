"""Build worlds that meet the premises of a statement, often with nothing to spare.

Building is only a guess. Whether a premise holds is always decided afterwards, by brute force.
"""

import itertools
import math
import random
from contextlib import suppress

from tests.formulas.brute_force import Evaluator, Free
from tests.formulas.definitions import FAR, Undefined, argmax
from tests.formulas.statements import free_names, is_schematic
from tests.formulas.worlds import NUMBERS, draw_function, draw_world

ATTEMPTS, ROUNDS, STEP = 12, 4, 1 / 64


def build(statement, seed):
    """A world that meets the premises, or None. The claim's numbers play no part in it."""
    draw = random.Random(seed)
    for _ in range(ATTEMPTS):
        builder = Builder(statement, draw_world(draw, statement), draw)
        with suppress(Undefined, OverflowError):
            if builder.meet_premises():
                return builder.world
    return None


def premise_tests(evaluator, premise):
    """Yield the tests of a premise, at the hardest values of the variable that it must hold for all of."""
    name, top = evaluator.statement.every, evaluator.top

    def at(value):
        return evaluator.all_tests(premise, top.binding(name, value))

    if name in free_names(premise):
        yield from at(argmax(lambda t: -min(m for test in at(t) for m in test.margins()), 1 / FAR, math.inf))
    elif name and premise.has(name):
        keys = {}
        yield from at(lambda key, *_: keys.setdefault(key, 0))
        # A function that is far lower everywhere else makes a supremum look at one or two members.
        for pair in itertools.combinations_with_replacement(keys, 2):
            yield from at(lambda key, *_, pair=pair: 0 if key in pair else -4096)
        for seed in range(3):
            yield from at(draw_function(random.Random(seed)))
    else:
        yield from evaluator.all_tests(premise)


class Builder:
    def __init__(self, statement, world, draw):
        self.statement, self.world, self.draw = statement, world, draw

    @property
    def evaluator(self):
        return Evaluator(self.statement, self.world)

    def holds(self, premises):
        try:
            return all(test.passes() for each in premises for test in premise_tests(self.evaluator, each))
        except Undefined:
            return False

    def about(self, name):
        return [premise for premise in self.statement.premises if name in free_names(premise)]

    def is_plain(self, premise):
        """Whether it is about nothing but constants and n."""
        return free_names(premise) <= {"n", *self.world.constants} and not any(
            map(is_schematic, premise.walk())
        )

    def meet_premises(self):
        constants, premises, draw = self.world.constants, self.statement.premises, self.draw
        for premise in filter(self.is_plain, premises):
            names = sorted(free_names(premise) - {"n"})
            for _ in range(8):
                if names and not self.holds([premise]):
                    constants[draw.choice(names)] = draw.choice(NUMBERS)
        for _ in range(ROUNDS):
            if not [self.repair(premise) for premise in premises if not self.holds([premise])]:
                break
        else:
            return False
        for name in draw.sample(list(constants), len(constants)):
            # The edge of `a <= b` is a dull case. That of `maxnorm(F) <= r` is the sharpest.
            if draw.random() < (0.15 if all(map(self.is_plain, self.about(name))) else 0.8):
                self.move_to_edge(name, self.about(name))
        return True

    def repair(self, premise):
        """Change the world so that the premise is more likely to hold."""
        names, world = free_names(premise), self.world
        if premise.kind == "member" and premise.children[1].kind == "members":
            return self.include(premise.children[0], premise.children[1].children[0])
        if premise.kind == "member" and premise.children[1].kind in ("set", "integers"):
            return self.map_into(*premise.children)
        constants = [name for name in world.constants if name in names]
        self.draw.shuffle(constants)
        if self.draw.random() < 0.3 and self.clip(premise):
            return None
        if any(self.move_to_edge(name, self.about(name)) for name in constants) or self.clip(premise):
            return None
        if any(self.move_to_edge(name, [premise]) for name in constants):
            return None
        for name in sorted(names & world.classes.keys()):
            while len(world.classes[name]) > 1 and not self.holds([premise]):
                world.classes[name].pop()
        if not self.holds([premise]):
            self.use_constants(names, [world.constants[name] for name in constants])

    def use_constants(self, names, values):
        """Make these columns take the values, and these classes the constant functions with the values."""
        world = self.world
        for name in sorted(names & world.columns.keys()) if values else ():
            world.columns[name] = self.draw.choices(values, k=len(world.points))
        for name in sorted(names & world.classes.keys()) if values else ():
            world.classes[name] = [(value,) * len(world.points) for value in dict.fromkeys(values)]

    def include(self, inner, outer):
        """Add members to the outer class, or draw the inner one from it."""
        classes, evaluator = self.world.classes, self.evaluator
        small, large = (evaluator.members(each, evaluator.top) for each in (inner, outer))
        if inner.text in classes and (outer.text not in classes or self.draw.random() < 0.5):
            classes[inner.text] = self.draw.sample(large, self.draw.randint(1, min(len(large), 8)))
        elif outer.text in classes:
            classes[outer.text] = list(dict.fromkeys(large + small))

    def map_into(self, subject, domain):
        """Send the subject's values to the elements of a finite set, in turn, so that they stay varied."""
        evaluator = self.evaluator
        with suppress(Free):
            elements = list(evaluator.elements(domain, evaluator.top))[:12]
            self.draw.shuffle(elements)
            found = list(evaluator.each(lambda s: (evaluator.value(subject, s), s), evaluator.top))
            image = dict(zip(sorted({value for value, _ in found}), itertools.cycle(elements)))
            self.assign(subject, [(scope, value, image.get(value, value)) for value, scope in found])

    def clip(self, premise):
        """Where a comparison fails, give one side the value of the other."""
        changes = {}
        for test in list(premise_tests(self.evaluator, premise)):
            if test.sides and not test.passes():
                spare = {"<": STEP, ">": -STEP, "!=": 1}.get(test.operator, 0)
                moves = (test.left, test.right - spare), (test.right, test.left + spare)
                for side, move in zip(test.sides, moves):
                    changes.setdefault(id(side), (side, []))[1].append((test.scope, *move))
        sides = self.draw.sample(list(changes.values()), len(changes))
        return any(self.assign(*each) for each in sides if each[0].text not in self.world.constants)

    def assign(self, node, changes):
        """Make each change (scope, old value, new value) to a constant, class, function, x or y."""
        world, name = self.world, node.text
        image = {old: new for _, old, new in changes}
        if node.operation == "abs":
            [inner], value = node.children, self.evaluator.value
            olds = [(scope, value(inner, scope), new) for scope, _, new in changes]
            return self.assign(inner, [(scope, old, math.copysign(new, old)) for scope, old, new in olds])
        if is_schematic(node) and name in world.functions:
            for scope, _, new in changes:
                world.functions[name].table[self.evaluator.arguments(node, scope)[0]] = new
        elif name in world.classes:
            rows = (tuple(image.get(value, value) for value in f) for f in world.classes[name])
            world.classes[name] = list(dict.fromkeys(rows))
        elif name in world.columns:
            world.columns[name] = [image.get(value, value) for value in world.columns[name]]
        elif node.kind == "name" and name in world.constants:
            world.constants[name] = changes[0][2]
        else:
            return False
        return True

    def move_to_edge(self, name, premises):
        """Give a constant its least or its greatest value under the premises, if that can be found."""
        constants, start = self.world.constants, self.world.constants[name]
        sides = self.draw.sample((1, -1), 2)
        # An edge that comes from the rest of the world is tried before one such as 0.
        shaped = [each for each in premises if not self.is_plain(each)]
        for guides, side in itertools.product([shaped, premises][shaped in ([], premises) :], sides):
            with suppress(Undefined, OverflowError):
                if self.solve(name, guides, side) and self.holds(premises):
                    return True
            constants[name] = start
        return False

    def solve(self, name, premises, side):
        """The secant method, on the margins that grow as the constant moves to the given side."""

        def margins(value):
            self.world.constants[name] = value
            tests = (test for each in premises for test in premise_tests(self.evaluator, each))
            return [m - STEP * (test.operator in ("<", ">")) for test in tests for m in test.margins()]

        value, step = self.world.constants[name], STEP
        for _ in range(8):
            pairs = zip(margins(value + step), margins(value))
            roots = [value - b * step / (a - b) for a, b in pairs if 1e-6 < side * (a - b) / step < math.inf]
            if not roots:
                return False
            edge = round(side * max(side * root for root in roots), 12)
            if abs(edge - value) < 1e-11:
                return abs(value) < 1e4
            value, step = edge, min(STEP, max(abs(edge - value) / 16, 1e-6))
        return False
