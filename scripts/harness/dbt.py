"""The dbt project of `examples/dbt`, run from a copy."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import PEER, ROOT
from harness.servers import Server


@dataclass(frozen=True)
class Project:
    folder: Path
    server: Server

    def run(self, *arguments: str) -> str:
        """Returns the debug log of this command, which has each statement and its time."""
        log = self.folder / "logs/dbt.log"
        log.unlink(missing_ok=True)
        environment = {**os.environ, "DBT_PORT": str(self.server.port)}
        command = [str(PEER), "dbt", "--no-use-colors", *arguments]
        ended = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        if ended.returncode != 0:
            raise ChildProcessError(f"dbt {' '.join(arguments)} failed:\n{ended.stdout}{ended.stderr}")
        return log.read_text()


def copy(folder: Path, server: Server) -> Project:
    leftovers = shutil.ignore_patterns("logs", "target")
    shutil.copytree(ROOT / "examples/dbt", folder, ignore=leftovers, dirs_exist_ok=True)
    return Project(folder, server)
