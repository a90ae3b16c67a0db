"""Chains of joins on plain keys with many NULLs, which the optimiser is free to reorder, merge and make inner."""

import re
from random import Random

from conformance.generator.queries import JOINS
from conformance.generator.templates import HOLE, read

TEMPLATES = read("joins")
CELLS = ["0", "1", "1", "2", "NULL", "NULL"]


def join_statement(random: Random) -> str:
    def table() -> str:
        rows = (f"({random.choice(CELLS)}, {random.choice(CELLS)})" for _ in range(random.randint(1, 4)))
        return f"(SELECT int(col1) AS a, int(col2) AS b FROM VALUES {', '.join(rows)})"

    def expression(wanted: str, old: list[str], new: list[str]) -> str:
        def fill(hole: re.Match[str]) -> str:
            match hole[2]:
                case "table":
                    return table()
                case "old" | "new":
                    return f"{random.choice(old if hole[2] == 'old' else new)}.{random.choice('ab')}"
                case other:
                    return expression(other, old, new)

        return HOLE.sub(fill, random.choice(TEMPLATES[wanted]))

    visible = ["t0"]
    sql = f"{expression('operand', [], [])} t0"
    for alias in ["t1", "t2", "t3"][: random.randint(1, 3)]:
        kind = random.choice([*JOINS, "JOIN", "JOIN", "JOIN"])
        sql += f" {kind} {expression('operand', [], [])} {alias} ON {expression('on', visible, [alias])}"
        visible += [alias] * (not kind.startswith(("SEMI", "ANTI")))
    items = ", ".join(f"{alias}.{column} AS {alias}{column}" for alias in visible for column in "ab")
    return f"SELECT {items} FROM {sql} WHERE {expression('where', visible, visible)}"
