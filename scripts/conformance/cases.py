"""Files of SQL statements, each followed by the answer that Spark gave, in comments.

A statement ends with the line that ends in a semicolon. The statements of a file share one session.

    SELECT 5 / 2 AS half;
    --: ["half double"]
    --> [2.5]
    SELECT 1 / 0;
    --! DIVIDE_BY_ZERO
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from conformance.answers import Answer, Failure, Rows, Session, Verdict, is_ordered, judge

CASE = re.compile(
    r"(?P<comments>(?:^(?:--.*)?\n)*)(?P<sql>(?:.*\n)*?.*);\n(?P<answer>(?:^--[:>!].*\n)*)",
    re.MULTILINE,
)


@dataclass
class Case:
    comments: str
    sql: str
    answer: Answer | None = None

    @property
    def is_setup(self) -> bool:
        """Such a statement must succeed or fail as on Spark, and its rows are not compared."""
        return bool(
            re.match(r"(ALTER|CACHE|COMMENT|CREATE|DROP|INSERT|MSCK|RESET|SET|TRUNCATE|USE)\b", self.sql, re.IGNORECASE)
        )

    def ask(self, session: Session) -> Answer:
        answer = session.ask(self.sql)
        return Rows([], [], []) if self.is_setup and isinstance(answer, Rows) else answer

    def judge(self, actual: Answer) -> Verdict:
        if self.answer is None:
            raise ValueError(f"Spark's answer is not recorded for: {self.sql}")
        return judge(self.sql, self.answer, actual, is_ordered(self.sql))

    def __str__(self) -> str:
        return f"{self.comments}{self.sql};\n{written(self.answer) if self.answer else ''}"


def written(answer: Answer) -> str:
    if isinstance(answer, Failure):
        return f"--! {answer.error_class}\n"
    columns = [f"{label} {name}" for label, name in zip(answer.labels, answer.types, strict=True)]
    lines = [("--:", columns)] + [("-->", row) for row in answer.rows]
    return "".join(f"{mark} {json.dumps(items, ensure_ascii=False)}\n" for mark, items in lines)


def _read_answer(text: str) -> Answer | None:
    if not text:
        return None
    if text.startswith("--!"):
        return Failure(text[3:].strip())
    columns, *rows = (json.loads(line[3:]) for line in text.removesuffix("\n").split("\n"))
    pairs = [column.rsplit(" ", 1) for column in columns]
    return Rows([label for label, _ in pairs], [name for _, name in pairs], rows)


def read(file: Path) -> list[Case]:
    text = file.read_text().rstrip() + "\n"
    matches = list(CASE.finditer(text))
    if not matches or matches[-1].end() != len(text):
        raise ValueError(f"{file} does not end with a statement and its semicolon")
    return [Case(found["comments"], found["sql"], _read_answer(found["answer"])) for found in matches]


def write(file: Path, cases: list[Case]) -> None:
    file.write_text("".join(map(str, cases)))


def record(cases: list[Case], spark: Session) -> Iterator[Case]:
    """Fills in the answers that are missing, and yields those cases."""
    for case in cases:
        if case.answer is None:
            case.answer = case.ask(spark)
            if isinstance(case.answer, Rows) and not is_ordered(case.sql):
                case.answer.rows.sort(key=repr)
            yield case
        elif case.is_setup:
            case.ask(spark)


def report(case: Case, actual: Answer) -> str:
    ours = f"--! {actual.message}\n" if isinstance(actual, Failure) else written(actual)
    spark = written(case.answer) if case.answer else ""
    return f"{case.judge(actual).upper()}: {case.sql};\nSpark:\n{spark[:2000]}Tailgate:\n{ours[:2000]}"
