"""Results as Markdown, ready for docs/performance.md."""

import math
from collections import defaultdict
from collections.abc import Iterable

from bench.harness import Result, Timing


def markdown(header: list[str], alignments: str, rows: Iterable[list[str]]) -> str:
    """`alignments` has an l or an r for each column. Columns that are empty are left out."""
    columns = zip(header, alignments, *rows, strict=True)
    kept = [(name, "--:" if side == "r" else "---", *cells) for name, side, *cells in columns]
    lines = zip(*(column for column in kept if any(column[2:])), strict=True)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def seconds(timing: Timing) -> str:
    return f"{'over ' if timing.was_stopped else ''}{timing.seconds:.3g} s"


def ratio(result: Result) -> str:
    """Rounded down, so that a miss never looks like its target."""
    if result.peers[result.fastest_peer].was_stopped:
        return f">{math.floor(round(result.speedup, 6))}"
    decimals = 0 if result.speedup >= 20 else 1 if result.speedup >= 1 else 2
    return f"{math.floor(result.speedup * 10**decimals) / 10**decimals:.{decimals}f}"


def verdict(result: Result) -> str:
    word = "met" if result.meets_targets else "**missed**"
    near = result.near(result.floors) or result.near(result.overheads)
    if result.has_speedup or not near:
        return word
    within = f"within {result.job.near_floor:g}x of {near[0]}"
    return within if result.meets_targets else f"{word}, {within}"


def row(result: Result) -> list[str]:
    job = result.job
    peer = times = ""
    if result.peers:
        peer = f"{result.fastest_peer} {seconds(result.peers[result.fastest_peer])}"
        times = f"{ratio(result)}x"
    costs = result.floors | result.overheads
    targets = [f"{job.speedup:.2g}x"] if job.speedup and result.peers else []
    targets += [f"{job.memory} MB"] if job.memory else []
    targets += result.remarks
    was_judged = targets or (job.near_floor and result.floors)
    return [
        job.name,
        seconds(result.riffle),
        f"{result.riffle.megabytes:.0f} MB",
        peer,
        times,
        ", ".join(f"{name} {timing.seconds:.2g} s" for name, timing in costs.items()),
        f"{', '.join(targets)}: {verdict(result)}".removeprefix(": ") if was_judged else "",
    ]


def table(results: list[Result]) -> str:
    header = ["Job", "riffle", "Memory", "Fastest peer", "Ratio", "Beside", "Target"]
    return markdown(header, "lrrlrll", map(row, results))


def grids(results: list[Result]) -> list[str]:
    """Ratios, in bold if under the target."""
    texts: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for result in results:
        if cell := result.job.cell:
            text = ratio(result) if result.has_speedup else f"**{ratio(result)}**"
            texts[cell.grid][cell.row][cell.column] = text
    tables = []
    for grid, rows in texts.items():
        columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
        lines = ([name, *(cells.get(c, "") for c in columns)] for name, cells in rows.items())
        tables.append(markdown([grid, *columns], "l" + "r" * len(columns), lines))
    return tables


def report(results: list[Result]) -> str:
    """A table of jobs, then any grids, then the cells that are under their target, worst first."""
    cells = [result for result in results if result.job.cell and result.peers]
    others = [result for result in results if not (result.job.cell and result.peers)]
    under = sorted((cell for cell in cells if not cell.has_speedup), key=lambda cell: cell.speedup)
    return "\n\n".join(filter(None, [table(others), *grids(cells), table(under)]))
