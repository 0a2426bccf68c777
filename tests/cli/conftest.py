"""Runs the real program, as a user would, in a scratch folder."""

import contextlib
import os
import pty
import subprocess
import termios
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RIFFLE_BUILD", ROOT / "build"))


@dataclass
class Done:
    status: int
    out: str
    err: str


class Shell:
    """Text is UTF-8, with other bytes as surrogate escapes; line ends are never translated."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}

    @property
    def has_parquet(self):
        return any(BUILD.glob("*parquet*.so"))

    @property
    def is_sanitized(self):
        return BUILD.name.endswith("san")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else _encode(content))

    def read(self, name):
        return _decode((self.folder / name).read_bytes())

    def files(self, folder="."):
        """Every file under the folder, hidden ones too."""
        root = self.folder / folder
        return sorted(str(p.relative_to(root)) for p in root.rglob("*") if not p.is_dir())

    def run(self, script, stdin=""):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.env,
            input=stdin if isinstance(stdin, bytes) else _encode(stdin),
            capture_output=True,
            timeout=300,
        )
        return Done(done.returncode, _decode(done.stdout), _decode(done.stderr))

    def __call__(self, script, stdin="", notes=()):
        """The stdout of a script that succeeds, and says nothing on stderr but the given notes."""
        done = self.run(script, stdin)
        assert done.status == 0, done.err
        assert bool(done.err) == bool(notes), done.err
        assert all(line.startswith("note: ") for line in done.err.splitlines()), done.err
        for text in notes:
            assert text in done.err
        return done.out

    def fails(self, script, *texts, status=1, stdin=""):
        """Checks a script's exit status, and that its stderr holds the texts."""
        done = self.run(script, stdin)
        assert done.status == status, done.err
        for text in texts:
            assert text in done.err
        return done

    def on_terminal(self, script, columns=80, typed=b"", status=0):
        """All that a script sends to a colour terminal of that width. Checks its exit status."""
        screen, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, columns))
        os.write(screen, typed)
        env = {name: value for name, value in self.env.items() if name != "NO_COLOR"}
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
        shown = b""
        job = ["timeout", "60", "bash", "-c", script]
        with subprocess.Popen(
            job, cwd=self.folder, env=env | {"TERM": "xterm"}, **streams
        ) as process:
            os.close(terminal)
            with contextlib.suppress(OSError):  # how Linux says that the other end has closed
                while chunk := os.read(screen, 1 << 16):
                    shown += chunk
        os.close(screen)
        assert process.returncode == status, shown
        return _decode(shown).replace("\r\n", "\n")


def _encode(text):
    return text.encode(errors="surrogateescape")


def _decode(data):
    return data.decode(errors="surrogateescape")


@pytest.fixture
def sh(tmp_path):
    return Shell(tmp_path)
