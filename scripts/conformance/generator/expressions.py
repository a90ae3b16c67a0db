"""One expression, over constants and the columns of a small table of awkward values."""

from random import Random

from conformance.generator.templates import GROUPS, Column, Filler, read

TEMPLATES = read("logic", "operators", "numbers", "strings", "times", "collections")
OUTERMOST = read("outermost")["result"]
ORDINARY = read("ordinary_values")
EDGES = read("edge_values")
RESULTS = [*GROUPS["any"], *["string"] * 7, *["bool", "int", "timestamp", "decimal"] * 2]
ROWS = 4


class Table:
    """Gains a column whenever an expression wants one."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.column_share = random.choice([0, 0.5, 0.7, 0.9])
        self.columns: list[Column] = []

    def leaf(self, wanted: str) -> str:
        if self.random.random() >= self.column_share:
            return self.value(wanted)
        names = [name for name, its_type in self.columns if its_type == wanted]
        if names and self.random.random() < len(names) * 0.4:
            return self.random.choice(names)
        self.columns.append(Column(f"c{len(self.columns)}", wanted))
        return self.columns[-1].name

    def value(self, wanted: str) -> str:
        is_edge = wanted in EDGES and self.random.random() < 0.3
        return self.random.choice((EDGES if is_edge else ORDINARY)[wanted])

    def cell(self, wanted: str, row: int) -> str:
        return "NULL" if row and self.random.random() < 0.15 else self.value(wanted)

    def sql(self) -> str:
        # Spark answers from VALUES without starting a job, which it cannot do when there is no FROM.
        if not self.columns:
            return "VALUES (0)"
        rows = (", ".join(self.cell(column.type, row) for column in self.columns) for row in range(ROWS))
        return f"VALUES {', '.join(f'({row})' for row in rows)} t({', '.join(name for name, _ in self.columns)})"


def expression_statement(random: Random) -> str:
    table = Table(random)
    filler = Filler(random, TEMPLATES, table.leaf, GROUPS["any"], mix=random.choice([0, 0, 0.2]))
    depth = random.choice([1, 2, 2, 3, 3, 4])
    if random.random() < 0.06:
        expression = filler.fill(random.choice(OUTERMOST), "result", depth - 1)
    else:
        expression = filler.expression(random.choice(RESULTS), depth)
    return f"SELECT {expression} AS v FROM {table.sql()}"
