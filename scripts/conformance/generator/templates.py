"""Reads the files in `grammar`, and fills in their templates.

A line `[int string]` names the types that the lines below it give, and ` ; ` parts the choices on a line.
In a template, `$int` is a hole for an expression of that type, and `@int` declares a lambda's parameter, which the
holes after it may use. Capitals stand for one type throughout a template: `T` is the type that was asked for, `U` is
any that has an order, `A` is an array and `E` is its element.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

INTEGERS = ["tinyint", "smallint", "int", "int", "bigint"]
NUMBERS = [*INTEGERS, "float", "double", "double", "decimal", "decimal"]
TIMES = ["date", "timestamp", "ntz"]
ELEMENTS = ["int", "string", "double", "decimal", "date", "struct"]
ARRAYS = [f"{element}s" for element in ELEMENTS]
ATOMS = [*NUMBERS, *TIMES, "bool", "bool", "string", "string", "string"]
ORDERED = [*ATOMS, *ARRAYS, "struct", "binary", "months", "span"]
GROUPS = {
    "integer": INTEGERS,
    "number": NUMBERS,
    "time": TIMES,
    "element": ELEMENTS,
    "array": ARRAYS,
    "atom": ATOMS,
    "ordered": ORDERED,
    "any": [*ORDERED, "map"],
}
HOLE = re.compile(r"([$@])([A-Za-z]+)")

Choices = dict[str, list[str]]


def read(*names: str) -> Choices:
    choices: Choices = defaultdict(list)
    for name in names:
        types: list[str] = []
        for line in (Path(__file__).parent / "grammar" / f"{name}.txt").read_text().splitlines():
            if line.startswith("["):
                types = [each for word in line[1:-1].split() for each in dict.fromkeys(GROUPS.get(word, [word]))]
            elif line and not line.startswith("#"):
                for each in types:
                    choices[each] += line.split(" ; ")
    return dict(choices)


WORDS = read("words")


class Column(NamedTuple):
    name: str
    type: str


@dataclass(frozen=True)
class Filler:
    random: Random
    templates: Choices
    # Gives a constant or a column of a type.
    leaf: Callable[[str], str]
    # The types that a group, or `U`, may stand for.
    types: Sequence[str]
    # How often a hole gets an expression of another type than it asks for.
    mix: float = 0
    parameters: tuple[Column, ...] = ()

    def expression(self, wanted: str, depth: int) -> str:
        if wanted in WORDS:
            return self.fill(self.random.choice(WORDS[wanted]), wanted, depth)
        if wanted in GROUPS:
            wanted = self.pick(wanted)
        if depth > 0 and wanted in self.templates:
            return self.fill(self.random.choice(self.templates[wanted]), wanted, depth - 1)
        parameters = [name for name, its_type in self.parameters if its_type == wanted]
        return self.random.choice(parameters) if parameters and self.random.random() < 0.7 else self.leaf(wanted)

    def pick(self, group: str) -> str:
        return self.random.choice([each for each in GROUPS[group] if each in self.types])

    def fill(self, template: str, wanted: str, depth: int) -> str:
        element = wanted.removesuffix("s") if wanted in ARRAYS + ELEMENTS else self.pick("array").removesuffix("s")
        variables = {"T": wanted, "U": self.pick("ordered"), "E": element, "A": f"{element}s"}
        inner = self

        def fill_hole(hole: re.Match[str]) -> str:
            nonlocal inner
            its_type = variables.get(hole[2], hole[2])
            if hole[1] == "@":
                parameter = Column(f"x{len(inner.parameters)}", its_type)
                inner = replace(inner, parameters=(*inner.parameters, parameter))
                return parameter.name
            if its_type in ATOMS and self.random.random() < self.mix:
                its_type = self.random.choice(["numeral", "datelike", "null", "number", "atom"])
            return inner.expression(its_type, self.random.choice([0, depth]))

        return HOLE.sub(fill_hole, template)
