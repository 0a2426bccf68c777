"""Some jobs of the other suites again, as on a machine with no AVX-512 and on one with one core."""

import shlex
from dataclasses import replace

from bench.data import WITHOUT_AVX512
from bench.harness import Job
from bench.suites import core, excel, filters, records, typed

NAMES = {
    "sort by an integer",
    "merge 16 sorted files",
    "concat 100 files",
    "split by a column, 200 groups",
    "fixed width to CSV",
    "CSV to typed JSON Lines",
    "JSON Lines to CSV",
    "filter on two columns and select three",
    "xlsx to CSV",
    "CSV to xlsx",
}


def elsewhere(job: Job) -> Job:
    again = f"bash -c {shlex.quote(job.riffle)}"
    settings = shlex.join(f"{name}={value}" for name, value in WITHOUT_AVX512.items())
    others = {"AVX2": f"env {settings} {again}", "one core": f"taskset -c 0 {again}"}
    return replace(job, peers={}, speedup=None, memory=None, floors=others)


JOBS = [
    elsewhere(job)
    for suite in (core, records, typed, filters, excel)
    for job in suite.JOBS
    if job.name in NAMES
]
