"""Gathers the licences of the conda packages whose code a riffle package holds."""

import json
import shutil
import sys
from pathlib import Path

from bundle import ENVIRONMENT

COMPILED_IN = {"cli11", "fast_float", "nanobind", "xxhash"}


def gather(libraries: set[str], folder: Path) -> None:
    """Makes a folder for each package that has one of the libraries, and an index of them."""
    paths = {f"lib/{name}" for name in libraries}
    index = ["Unchanged builds from conda-forge, apart from stripping and their install path.", ""]
    for record in sorted(ENVIRONMENT.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        name = package["name"]
        if name not in COMPILED_IN and paths.isdisjoint(package["files"]):
            continue
        index.append(f"{name} {package['version']} ({package['build']}): {package['license']}")
        installed = [ENVIRONMENT / f for f in package["files"] if f.startswith("share/licenses/")]
        cached = Path(package["extracted_package_dir"], "info/licenses")
        (folder / name).mkdir(parents=True)
        for file in installed:
            shutil.copyfile(file, folder / name / file.name)
        if cached.is_dir():
            shutil.copytree(cached, folder / name, dirs_exist_ok=True)
        elif not installed:
            sys.exit(f"conda's cache has lost the licence of {name}. Delete {ENVIRONMENT}.")
    (folder / "INDEX.txt").write_text("\n".join(index) + "\n")
