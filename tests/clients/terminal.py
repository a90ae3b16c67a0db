"""A real terminal, which interprets cursor movements and turns Ctrl-C into a signal."""

import re
import secrets
import subprocess
from contextlib import contextmanager

from harness.waiting import wait_for


class Terminal:
    def __init__(self):
        self._socket = f"tailgate-{secrets.token_hex(4)}"

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-L", self._socket, "-f", "/dev/null", *arguments]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    def screen(self):
        """What a person sees, and can scroll back to. Lines that wrapped are joined."""
        lines = self.tmux("capture-pane", "-p", "-J", "-S", "-").splitlines()
        return "\n".join(line.rstrip() for line in lines).rstrip()

    def expect(self, pattern):
        """Waits for a screen that shows `pattern`, and returns it."""
        found = wait_for(
            lambda: re.search(pattern, self.screen(), re.DOTALL), lambda: f"No {pattern!r} on:\n{self.screen()}"
        )
        return found.string

    def enter(self, line):
        self.tmux("send-keys", "-l", f"{line}\r")

    def press_ctrl_c(self):
        self.tmux("send-keys", "C-c")


@contextmanager
def opened(*command):
    terminal = Terminal()
    terminal.tmux("new-session", "-d", "-x", "120", "-y", "40", *command)
    try:
        yield terminal
    finally:
        terminal.tmux("kill-server")
