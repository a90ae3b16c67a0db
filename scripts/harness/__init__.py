"""What the client tests and the benchmarks share. `scripts/peer` puts it on Python's path."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PEER = ROOT / "scripts/peer"
CACHE = Path(os.environ["TAILGATE_CACHE"])
TARGET = Path(os.environ["CARGO_TARGET_DIR"])
