"""Runs a job with riffle and with each peer, checks riffle's result, and times them."""

import math
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

MEGABYTE = 1_000_000
TIME_LIMIT = 900  # seconds for one run of one program
TIMED_OUT = 124  # the exit status of timeout(1)
LONG_RUN = 8  # seconds
LEAST_PATIENCE = 0.5  # seconds
FAR_BEHIND = 1.3  # times the fastest peer so far

# Raises, or in bash fails, unless the output in $OUT is right. It shares no code with riffle.
Check = str | Callable[[Path], None]


@dataclass(frozen=True)
class Cell:
    """A job's place in a grid of ratios."""

    grid: str
    row: str
    column: str


@dataclass(frozen=True)
class Job:
    """Commands are bash. They run in the data folder, and write only under $OUT, a new folder.

    A command that times itself leaves its time in $OUT/seconds.
    """

    name: str
    inputs: list[str]  # the data sets that it reads
    riffle: str
    peers: dict[str, str]  # the likely winner first, so that the others can be stopped early
    check: Check  # a line that it prints after "remark: " goes into the table
    speedup: float | None = None  # the target, over the fastest peer
    memory: int | None = None  # the target, in megabytes
    # What no program could beat, such as cp or a codec alone. These are not peers.
    floors: dict[str, str] = field(default_factory=dict)
    near_floor: float = 0  # a time within this factor of a floor meets the target too
    # Costs of riffle's own making, such as loading Arrow. They explain a miss, but it stays one.
    overheads: dict[str, str] = field(default_factory=dict)
    peer_check: Check | None = None  # that each peer did the same job
    give_up_at: float = math.inf  # the ratio past which a peer is not waited for
    cell: Cell | None = None


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    was_stopped: bool = False  # so it would have taken longer


@dataclass(frozen=True)
class Result:
    job: Job
    riffle: Timing
    peers: dict[str, Timing] = field(default_factory=dict)
    floors: dict[str, Timing] = field(default_factory=dict)
    overheads: dict[str, Timing] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=lambda name: self.peers[name].seconds)

    @property
    def speedup(self) -> float:
        return self.peers[self.fastest_peer].seconds / self.riffle.seconds

    @property
    def has_speedup(self) -> bool:
        return self.speedup >= (self.job.speedup or 0) if self.peers else not self.job.near_floor

    def near(self, costs: dict[str, Timing]) -> list[str]:
        """Those of the floors or overheads that account for most of riffle's time."""
        least = self.riffle.seconds / self.job.near_floor if self.job.near_floor else math.inf
        return [name for name, timing in costs.items() if timing.seconds >= least]

    @property
    def meets_targets(self) -> bool:
        is_fast = self.has_speedup or bool(self.near(self.floors))
        return is_fast and self.riffle.megabytes <= (self.job.memory or math.inf)


class Runner:
    def __init__(self, data: Path, scratch: Path, runs: int, log: Callable[[str], None]) -> None:
        self.data = data
        self.out = scratch / "out"
        self.peak = scratch / "peak"
        self.runs = runs
        self.log = log
        self.known: dict[str, Timing] = {}  # by command, as jobs may share a peer

    def _bash(self, command: str, *prefix: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*prefix, "bash", "-euo", "pipefail", "-c", command],
            cwd=self.data,
            env={**os.environ, "OUT": str(self.out), "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    def _once(self, command: str, patience: float = math.inf) -> Timing:
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()
        limit = ["timeout", str(min(patience, TIME_LIMIT))]
        # GNU time measures from a small process: a child of this one would inherit its peak.
        measure = ["time", "--format=%M", f"--output={self.peak}"]
        start = time.perf_counter()
        done = self._bash(command, *limit, *measure)
        seconds = time.perf_counter() - start
        if done.returncode == TIMED_OUT and patience < TIME_LIMIT:
            return Timing(patience, 0, was_stopped=True)
        if done.returncode != 0:
            raise RuntimeError(f"exit {done.returncode} from {command}\n{done.stderr[-500:]}")
        if (own_time := self.out / "seconds").exists():
            seconds = float(own_time.read_text())
        return Timing(seconds, int(self.peak.read_text()) * 1024 / MEGABYTE)

    def _logged(self, name: str, timings: list[Timing]) -> Timing:
        best = min(timings, key=lambda timing: timing.seconds)
        best = replace(best, megabytes=max(timing.megabytes for timing in timings))
        end = "stopped" if best.was_stopped else f"{best.megabytes:4.0f} MB"
        self.log(f"  {name:10} {best.seconds:7.3f} s    {end}")
        return best

    def best(self, name: str, command: str) -> Timing:
        return self._logged(name, [self._once(command) for _ in range(self.runs)])

    def _check(self, check: Check, who: str) -> list[str]:
        """Gives the check's remarks."""
        if callable(check):
            try:
                check(self.out)
            except Exception as error:
                raise RuntimeError(f"wrong output from {who}\n{error}") from error
            return []
        checked = self._bash(check)
        if checked.returncode != 0:
            raise RuntimeError(f"wrong output from {who}\n{checked.stdout}{checked.stderr}")
        return re.findall("^remark: (.*)", checked.stdout, re.MULTILINE)

    def _peer(self, job: Job, name: str, to_beat: float, patience: float) -> Timing:
        command = job.peers[name]
        known = self.known.get(command)
        # One that was stopped is tried again only if it may now run for much longer.
        if known and not (known.was_stopped and patience > 2 * known.seconds):
            return self._logged(name, [known])
        first = self._once(command, patience)
        timings = [first]
        if not first.was_stopped and job.peer_check:
            self._check(job.peer_check, name)
        # A peer that is far behind would not win a second run, and noise is lost in a long one.
        if not first.was_stopped and first.seconds < min(FAR_BEHIND * to_beat, LONG_RUN):
            timings += [self._once(command) for _ in range(self.runs - 1)]
        self.known[command] = self._logged(name, timings)
        return self.known[command]

    def _peers(self, job: Job, riffle: Timing) -> dict[str, Timing]:
        peers: dict[str, Timing] = {}
        for name in job.peers:
            fastest = min((timing.seconds for timing in peers.values()), default=math.inf)
            patience = math.inf
            if job.give_up_at < math.inf:
                hopeless = min(job.give_up_at * riffle.seconds, FAR_BEHIND * fastest)
                patience = max(hopeless, LEAST_PATIENCE)
            peers[name] = self._peer(job, name, fastest, patience)
        return peers

    def run(self, job: Job, with_peers: bool) -> Result:
        self.log(job.name)
        result = Result(job, self.best("riffle", job.riffle))
        if not with_peers:
            return result
        remarks = self._check(job.check, "riffle")
        result = replace(result, remarks=remarks, peers=self._peers(job, result.riffle))
        if job.near_floor and result.has_speedup:
            return result
        floors, overheads = (
            {name: self.best(name, command) for name, command in costs.items()}
            for costs in (job.floors, job.overheads)
        )
        return replace(result, floors=floors, overheads=overheads)
