"""A large archive, written from the format's description and modelled on a small real one."""

import json
import random
import struct
import time
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HEADER = struct.Struct("<4sIII")
MARKER = b"\xffTG\x01"
STATEMENTS_PER_SEGMENT = 30_000
DAYS = 29
USERS = 50


def frames(folder: Path) -> Iterator[tuple[dict[str, Any], bytes]]:
    """Each record's summary, and its detail as it is stored."""
    for segment in folder.iterdir():
        rest = segment.read_bytes()
        while rest:
            _, summary, detail, _ = HEADER.unpack_from(rest)
            body, rest = rest[HEADER.size + 4 :][: summary + detail], rest[HEADER.size + 4 + summary + detail :]
            yield json.loads(body[:summary]), body[summary:]


def frame(summary: dict[str, Any], detail: bytes) -> bytes:
    text = json.dumps(summary, separators=(",", ":")).encode()
    header = HEADER.pack(MARKER, len(text), len(detail), zlib.crc32(text + detail))
    return header + struct.pack("<I", zlib.crc32(header)) + text + detail


def multiply(model: Path, folders: list[Path], statements: int) -> list[str]:
    """Spreads copies over the folders and a month, each with its own text, user and times. Returns some of the ids."""
    models, choose, ids = list(frames(model)), random.Random(1), []
    span = DAYS * 86_400_000
    start = int(time.time() * 1000) - span
    for first in range(0, statements, STATEMENTS_PER_SEGMENT * len(folders)):
        numbers = range(first, min(first + STATEMENTS_PER_SEGMENT * len(folders), statements))
        for turn, folder in enumerate(folders):
            folder.mkdir(exist_ok=True)
            with (folder / f"{first:09}.v1.statements").open("wb") as segment:
                for number in numbers[turn :: len(folders)]:
                    summary, detail = choose.choice(models)
                    # One in a thousand is archived an hour after those that came with it.
                    elapsed = 3_600_000 if choose.random() < 0.001 else choose.expovariate(1 / 500)
                    ended = start + span * number // statements
                    created = ended - int(elapsed)
                    own = {
                        "id": str(uuid.UUID(int=created << 80 | 7 << 76 | 2 << 62 | choose.getrandbits(62))),
                        "sql": f"/* run {number} of {choose.getrandbits(64):x} */ {summary['sql']}",
                        "user": f"user{choose.randrange(USERS)}",
                        "createTime": created,
                        "completeTime": ended,
                        "elapsedMillis": elapsed,
                    }
                    segment.write(frame(summary | own, detail))
                    ids += [str(own["id"])] * (number % 997 == 0)
    return ids
