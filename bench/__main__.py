"""Times riffle beside other programs, on seeded data that is made on first use."""

import argparse
import importlib
import os
import pkgutil
import re
import sys
import tempfile
from pathlib import Path

from bench import data, suites
from bench.chart import chart
from bench.harness import Job, Runner
from bench.report import report


def all_jobs() -> dict[str, Job]:
    """Each module of bench.suites has a list of JOBS."""
    jobs = {}
    for module in pkgutil.iter_modules(suites.__path__):
        for job in importlib.import_module(f"bench.suites.{module.name}").JOBS:
            jobs[f"{module.name}: {job.name}"] = job
    return jobs


def commands(job: Job) -> str:
    programs = {"riffle": job.riffle, **job.peers, **job.floors, **job.overheads}
    return "".join([f"{job.name}\n", *(f"  {name}: {line}\n" for name, line in programs.items())])


def absolute(path: str) -> Path:
    return Path(path).absolute()


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for 'suite: job name'")
    parser.add_argument("--list", action="store_true", help="name the jobs and stop")
    parser.add_argument("--show", action="store_true", help="print their commands and stop")
    parser.add_argument("--prepare", action="store_true", help="make their data and stop")
    parser.add_argument("--runs", type=int, default=3, help="report the best of this many")
    parser.add_argument("--alone", action="store_true", help="time riffle only, and check nothing")
    parser.add_argument("--cores", type=int, help="let all programs use only this many")
    parser.add_argument("--avx2", action="store_true", help="keep riffle's kernels from AVX-512")
    parser.add_argument("--chart", type=absolute, help="draw the results in this SVG file")
    parser.add_argument("--data", type=absolute, default=Path(sys.prefix).parent / "bench-data")
    options = parser.parse_args()

    jobs = {name: job for name, job in all_jobs().items() if re.search(options.pattern, name)}
    if options.list:
        print("\n".join(jobs))
        return 0
    if options.show:
        print("\n".join(map(commands, jobs.values())))
        return 0
    options.data.mkdir(parents=True, exist_ok=True)
    for job in jobs.values():
        for name in job.inputs:
            data.ensure(name, options.data)
    if options.prepare:
        return 0
    if options.cores:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
    if options.avx2:
        os.environ.update(data.WITHOUT_AVX512)
    os.chdir(options.data)  # where checks find their data
    results = []
    with tempfile.TemporaryDirectory(dir=options.data) as scratch:
        runner = Runner(
            options.data, Path(scratch), options.runs, lambda line: print(line, file=sys.stderr)
        )
        for job in jobs.values():
            try:
                results.append(runner.run(job, with_peers=not options.alone))
            except RuntimeError as error:
                print(f"  FAILED: {error}", file=sys.stderr)
        print(report(results))
        if any("Polars" in result.peers for result in results):
            start = runner.best("Python", data.polars("")).seconds
            print(f"\nStarting Python and importing Polars took {start:.2g} s.")
    if options.chart:
        options.chart.write_text(chart([result for result in results if result.peers]))
    return 0 if sum(result.meets_targets for result in results) == len(jobs) else 1


sys.exit(main())
