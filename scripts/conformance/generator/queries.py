"""Small queries, nested a few levels.

Their expressions never fail, since servers differ in which rows they evaluate. Every relation calls its columns a, b,
c and so on, which tempts an optimiser to confuse them.
"""

import re
from collections.abc import Callable
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from conformance.generator.templates import ATOMS, Column, Filler, read

TEMPLATES = read("logic")
AGGREGATES = read("aggregates")
WINDOWS = read("ordered_windows")
FRAMED = read("framed_windows")
VALUES = read("query_values")
TYPES = [*VALUES, "int", "int", "int", "string"]
JOINS = ["JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN"]
COUNTS_ROWS = re.compile(r"\b(ROWS|lag|lead|row_number|ntile)\b")
SET_OPERATIONS = ["UNION", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"]


class Relation(NamedTuple):
    """A query, whose columns are a, b, c and so on, or what can follow FROM, whose columns are qualified."""

    sql: str
    columns: list[Column]


def names(columns: list[Column]) -> str:
    return ", ".join(name for name, _ in columns)


def lettered(types: list[str], prefix: str = "") -> list[Column]:
    return [Column(prefix + letter, each) for letter, each in zip(ascii_lowercase, types, strict=False)]


def select(items: list[Column], rest: str, start: str = "SELECT") -> Relation:
    columns = lettered([item.type for item in items])
    aliased = (f"{item.name} AS {column.name}" for item, column in zip(items, columns, strict=True))
    return Relation(f"{start} {', '.join(aliased)} FROM {rest}", columns)


class Queries:
    def __init__(self, random: Random) -> None:
        self.random = random
        # Few types in a statement, so that its tables have columns to compare.
        self.types = ["int", *random.sample(TYPES, 2)]
        self.aliases = 0
        self.common_tables: list[Relation] = []

    def statement(self) -> str:
        query = self.query(self.random.choice([0, 0, 1, 1, 1, 2]))
        if self.chance(0.15):
            source = self.aliased(query)
            return f"SELECT * FROM {source.sql} ORDER BY {self.order(source.columns)}"
        return query.sql

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def some(self, columns: list[Column], most: int) -> list[Column]:
        return self.random.sample(columns, self.random.randint(1, min(most, len(columns))))

    def alias(self) -> str:
        self.aliases += 1
        return f"t{self.aliases}"

    def aliased(self, query: Relation) -> Relation:
        alias = self.alias()
        return Relation(f"({query.sql}) {alias}", lettered([column.type for column in query.columns], f"{alias}."))

    # Expressions

    def filler(self, scope: list[Column]) -> Filler:
        def leaf(wanted: str) -> str:
            fitting = [name for name, its_type in scope if its_type == wanted]
            return self.random.choice(fitting if fitting and self.chance(0.8) else VALUES[wanted])

        return Filler(self.random, TEMPLATES, leaf, ["int", "ints", *(column.type for column in scope)])

    def item(self, scope: list[Column], wanted: str | None = None) -> Column:
        wanted = wanted or self.random.choice(scope).type
        return Column(self.filler(scope).expression(wanted, self.random.choice([0, 0, 0, 1, 1, 2])), wanted)

    def items(self, scope: list[Column]) -> list[Column]:
        return self.some(scope, 3) + [self.item(scope) for _ in range(self.random.randint(0, 1))]

    def call(self, calls: dict[str, list[str]], scope: list[Column]) -> Column:
        wanted = self.random.choice([*(column.type for column in scope), "int"])
        return Column(self.filler(scope).fill(self.random.choice(calls[wanted]), wanted, self.chance(0.3)), wanted)

    def condition(self, scope: list[Column]) -> str:
        return self.filler(scope).expression("bool", self.random.choice([1, 1, 2, 3]))

    def link(self, left: list[Column], right: list[Column]) -> str:
        """A condition on both sides, most often an equality."""
        pairs = [(one.name, other.name) for one in left for other in right if one.type == other.type]
        if not pairs or self.chance(0.1):
            return self.condition(left + right)
        link = self.random.choice([" = "] * 6 + [" <=> ", " <=> ", " < ", " >= ", " <> "]).join(
            self.random.choice(pairs)
        )
        if self.chance(0.3):
            return f"({link} {self.random.choice(['AND', 'AND', 'OR'])} {self.condition(left + right)})"
        return link

    def where(self, scope: list[Column], share: float = 0.35) -> str:
        return f" WHERE {self.condition(scope)}" if self.chance(share) else ""

    def order(self, columns: list[Column]) -> str:
        """Rows that tie under this order are alike in all of `columns`."""
        directions = ["", "", " DESC", " NULLS LAST", " DESC NULLS FIRST"]
        return ", ".join(name + self.random.choice(directions) for name, _ in self.random.sample(columns, len(columns)))

    # Subqueries

    def correlated(self, outer: list[Column], depth: int) -> Relation:
        source = self.source(depth - 1)
        where = f" WHERE {self.link(source.columns, outer)}" if self.chance(0.8) else self.where(source.columns)
        return Relation(source.sql + where, source.columns)

    def scalar(self, outer: list[Column], depth: int) -> Column:
        inner = self.correlated(outer, depth)
        if self.chance(0.2):
            column = self.random.choice(inner.columns)
            return Column(
                f"(SELECT {column.name} FROM {inner.sql} ORDER BY {self.order([column])} LIMIT 1)", column.type
            )
        value = self.call(AGGREGATES, inner.columns)
        having = f" HAVING count(*) {self.random.choice(['= 0', '< 2', '> 1'])}" if self.chance(0.15) else ""
        return Column(f"(SELECT {value.name} FROM {inner.sql}{having})", value.type)

    def test(self, outer: list[Column], depth: int) -> Column:
        negation = self.random.choice(["", "NOT "])
        if self.chance(0.25):
            value = self.scalar(outer, depth)
            return Column(f"({negation}{value.name} <= {self.item(outer, value.type).name})", "bool")
        inner = self.correlated(outer, depth)
        if self.chance(0.45):
            end = self.random.choice(["", "", "", " LIMIT 1", f" GROUP BY {inner.columns[0].name} HAVING count(*) > 1"])
            return Column(f"({negation}EXISTS (SELECT 1 FROM {inner.sql}{end}))", "bool")
        sought = self.some(outer, 2 if self.chance(0.3) else 1)
        found = [self.item(inner.columns, column.type) for column in sought]
        return Column(f"(({names(sought)}) {negation}IN (SELECT {names(found)} FROM {inner.sql}))", "bool")

    # What follows FROM

    def table(self) -> Relation:
        alias = self.alias()
        if self.common_tables and self.chance(0.7):
            name, columns = self.random.choice(self.common_tables)
            return Relation(f"{name} {alias}", lettered([column.type for column in columns], f"{alias}."))
        types = ["int", *self.random.choices(self.types, k=self.random.randint(1, 2))]
        nulls = self.random.choice([0, 0.2, 0.3])
        rows = (
            ", ".join("NULL" if row and self.chance(nulls) else self.random.choice(VALUES[each]) for each in types)
            for row in range(self.random.randint(1, 6))
        )
        values = ", ".join(f"({row})" for row in rows)
        return Relation(f"VALUES {values} {alias}({names(lettered(types))})", lettered(types, f"{alias}."))

    def operand(self, depth: int) -> Relation:
        return self.aliased(self.query(depth - 1)) if depth > 0 and self.chance(0.7) else self.table()

    def source(self, depth: int) -> Relation:
        if depth < 0:
            return self.table()
        return self.random.choice([self.operand] * 7 + [self.join] * 3 + [self.lateral, self.exploded])(depth)

    def join(self, depth: int) -> Relation:
        left = self.join(0) if self.chance(0.15) else self.operand(depth)
        right, kind = self.operand(depth - self.chance(0.5)), self.random.choice(JOINS)
        columns = left.columns if kind.startswith(("SEMI", "ANTI")) else left.columns + right.columns
        is_alike = left.columns[0].type == right.columns[0].type and " JOIN " not in left.sql
        on = "USING (a)" if is_alike and self.chance(0.15) else f"ON {self.link(left.columns, right.columns)}"
        return Relation(f"{left.sql} {kind} {right.sql} {on}", columns)

    def lateral(self, depth: int) -> Relation:
        left = self.operand(depth)
        inner = self.correlated(left.columns, depth)
        key, value = self.random.choice(inner.columns), self.call(AGGREGATES, inner.columns)
        choices = [
            select([key, self.item(inner.columns + left.columns)], inner.sql),
            select([value], inner.sql),
            select([key, value], f"{inner.sql} GROUP BY {key.name}"),
            select([key], f"{inner.sql} ORDER BY {self.order([key])} LIMIT 2"),
        ]
        right = self.aliased(self.random.choice(choices))
        on = f" ON {self.link(left.columns, right.columns)}" if self.chance(0.3) else ""
        kind = self.random.choice(["JOIN", "LEFT JOIN"])
        return Relation(f"{left.sql} {kind} LATERAL {right.sql}{on}", left.columns + right.columns)

    def exploded(self, depth: int) -> Relation:
        left, alias = self.operand(depth), self.alias()
        array = self.filler(left.columns).expression("ints", self.chance(0.6))
        function, types = self.random.choice([("explode", ["int"]), ("posexplode", ["int", "int"])])
        view = f"{self.random.choice(['', 'OUTER '])}{function}({array}) {alias} AS {names(lettered(types))}"
        return Relation(f"{left.sql} LATERAL VIEW {view}", left.columns + lettered(types, f"{alias}."))

    # Queries

    def query(self, depth: int) -> Relation:
        kinds: list[Callable[[int], Relation]] = [self.plain, self.grouped, self.with_subquery] * 3
        kinds += [self.windowed, self.windowed, self.combined, self.limited, self.with_table, self.pivoted]
        return self.random.choice(kinds)(depth)

    def plain(self, depth: int) -> Relation:
        sql, scope = self.join(depth) if self.chance(0.5) else self.source(depth)
        return select(self.items(scope), sql + self.where(scope, 0.7), "SELECT" + " DISTINCT" * self.chance(0.2))

    def with_subquery(self, depth: int) -> Relation:
        sql, scope = self.operand(depth)
        if self.chance(0.45):
            value = self.random.choice([self.scalar, self.test])(scope, depth)
            return select([*self.some(scope, 2), self.item([value], value.type), value], sql + self.where(scope))
        test = self.test(scope, depth).name
        more = self.random.choice(["", "", f" OR {self.condition(scope)}", f" AND {self.condition(scope)}"])
        if self.chance(0.2):
            right = self.table()
            on = f"{self.link(scope, right.columns)} AND {test}"
            return select(
                self.items(scope + right.columns), f"{sql} {self.random.choice(JOINS[:4])} {right.sql} ON {on}"
            )
        return select(self.items(scope), f"{sql} WHERE {test}{more}")

    def grouped(self, depth: int) -> Relation:
        sql, scope = self.source(depth)
        sql += self.where(scope)
        values = [self.call(AGGREGATES, scope) for _ in range(self.random.randint(1, 3))]
        keys = self.some(scope, 2) if self.chance(0.8) else []
        if keys and self.chance(0.3):
            sets = f"GROUPING SETS (({names(keys)}), ({keys[-1].name}), ({names(keys[1:])}))"
            sql += f" GROUP BY {self.random.choice([f'ROLLUP ({names(keys)})', f'CUBE ({names(keys)})', sets])}"
            values[1:2] = [Column(self.random.choice(["int(grouping_id())", f"int(grouping({keys[0].name}))"]), "int")]
        elif keys:
            sql += f" GROUP BY {names(keys)}"
            sql += f" HAVING {self.test(keys, 0).name}" * self.chance(0.12)
        # Spark loses track of qualified names in a HAVING after grouping sets.
        can_have = not any(word in sql for word in (" HAVING ", "ROLLUP", "CUBE", "SETS"))
        having = f" HAVING {self.condition(keys + values[:1])}" * (self.chance(0.25) and can_have)
        return select([*keys, *values, *[self.item(keys + values[:1])] * self.chance(0.3)], sql + having)

    def windowed(self, depth: int) -> Relation:
        sql, scope = self.source(depth)
        scope = self.some(scope, 3)
        calls = [self.window(scope) for _ in range(self.random.randint(1, 2))]
        # Two calls that count rows need not take equal rows in the same order.
        is_determined = not all(COUNTS_ROWS.search(call.name) for call in calls)
        return select(scope + (calls if is_determined else calls[:1]), sql + self.where(scope))

    def window(self, scope: list[Column]) -> Column:
        filler = self.filler(scope)
        partition = f"PARTITION BY {names(self.some(scope, 2))} " if self.chance(0.6) else ""
        if self.chance(0.45):
            call = self.call(WINDOWS, scope)
            return Column(call.name.replace("OVER (", f"OVER ({partition}ORDER BY {self.order(scope)}"), call.type)
        key = self.random.choice(scope)
        has_distance = key.type in ("int", "bigint", "decimal", "double", "date")
        frames = [
            "",
            f"ORDER BY {self.order(self.some(scope, 2))}",
            f"ORDER BY {self.order(scope)} ROWS {filler.expression('frame', 0)}",
            f"ORDER BY {self.order([key])} RANGE {filler.expression('frame' if has_distance else 'peers', 0)}",
        ]
        call = self.call(FRAMED, scope)
        return Column(call.name.replace("OVER (", f"OVER ({partition}{self.random.choice(frames)}"), call.type)

    def combined(self, depth: int) -> Relation:
        sql, scope = self.source(depth)
        query = select(self.some(scope, 2), sql + self.where(scope))
        for _ in range(self.random.choice([1, 1, 2])):
            sql, scope = self.source(depth - 1)
            other = select([self.item(scope, column.type) for column in query.columns], sql + self.where(scope))
            query = Relation(f"{query.sql} {self.random.choice(SET_OPERATIONS)} {other.sql}", query.columns)
        return query

    def limited(self, depth: int) -> Relation:
        sql, scope = self.source(depth)
        items = self.some(scope, 3)
        order = self.order(list(dict.fromkeys(items + self.some(scope, 2))))
        offset = f" OFFSET {self.random.randint(0, 2)}" if self.chance(0.3) else ""
        return select(items, f"{sql}{self.where(scope)} ORDER BY {order} LIMIT {self.random.randint(0, 4)}{offset}")

    def with_table(self, depth: int) -> Relation:
        name, common = self.alias(), self.query(depth - 1)
        self.common_tables.append(Relation(name, common.columns))
        body = self.random.choice([self.plain, self.with_subquery, self.combined])(depth - 1)
        self.common_tables.pop()
        return Relation(f"WITH {name} AS ({common.sql}) {body.sql}", body.columns)

    def pivoted(self, depth: int) -> Relation:
        sql, scope = self.source(depth)
        key, value = self.random.choice(scope), self.random.choice(scope)
        # Spark's UNPIVOT can turn a NULL inside a nested value into 0.
        if self.chance(0.4) and value.type in ATOMS:
            inner = select([key, value, self.item(scope, value.type)], sql)
            nulls = self.random.choice(["", "INCLUDE NULLS "])
            items = [Column("a", key.type), Column("n", "string"), Column("v", value.type)]
            return select(items, f"({inner.sql}) UNPIVOT {nulls}(v FOR n IN (b, c))")
        inner = select([key, value, self.item(scope, "int")], sql)
        function, its_type = self.random.choice([("max", value.type), ("min", value.type), ("count", "bigint")])
        items = [Column("a", key.type), Column("p", its_type), Column("q", its_type)]
        return select(items, f"({inner.sql}) PIVOT ({function}(b) FOR c IN (1 AS p, 2 AS q))")
