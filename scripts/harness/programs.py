"""Child processes whose output can be read while they run."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.waiting import wait_for


@dataclass(frozen=True)
class Program:
    process: subprocess.Popen[bytes]
    folder: Path

    @property
    def stdout(self) -> str:
        return (self.folder / "stdout").read_text(errors="replace")

    @property
    def stderr(self) -> str:
        return (self.folder / "stderr").read_text(errors="replace")

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    def expect(self, pattern: str) -> re.Match[str]:
        """Waits until the program has printed `pattern` on either stream."""

        def search() -> re.Match[str] | None:
            has_exited = self.process.poll() is not None
            found = re.search(pattern, self.output)
            if has_exited and not found:
                raise ChildProcessError(complaint())
            return found

        def complaint() -> str:
            return f"{self.process.args!r} did not print {pattern!r}:\n{self.output}"

        return wait_for(search, complaint)


@contextmanager
def started(*command: str | Path) -> Iterator[Program]:
    """Runs `command` until the block ends."""
    with TemporaryDirectory(prefix="tailgate-") as name:
        folder = Path(name)
        with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
            # A session of its own, or beeline would take over the terminal of whoever runs this.
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, start_new_session=True
            )
        try:
            yield Program(process, folder)
        finally:
            process.kill()
            process.wait()
