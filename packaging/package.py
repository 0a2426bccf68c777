"""Packs a build as a wheel, and as an .rpm, a .deb and a .tar.gz that hold one installed tree."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from string import Template

import licences
from python_wheel import make_wheel

HERE = Path(__file__).parent
GLIBC = "2.28"
DESCRIPTION = "It reads and writes CSV, fixed width, logs, Excel, JSON Lines and Parquet."


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def install(build: Path, tree: Path) -> None:
    run("cmake", "--install", build, "--prefix", tree, "--strip")
    libraries = {path.name for path in tree.glob("lib/riffle/**/*.so*")}
    licences.gather(libraries, tree / "share/doc/riffle/licences")
    run("gzip", "-9", "--no-name", *tree.glob("share/man/man1/*"))
    run("chmod", "-R", "u+w,go-w,a+rX", tree)


def fields(build: Path, tree: Path) -> dict[str, str]:
    """What the templates ask for."""
    project = dict(
        re.findall(r"CMAKE_PROJECT_(\w+):STATIC=(.*)", (build / "CMakeCache.txt").read_text())
    )
    return {
        "version": project["VERSION"],
        "summary": project["DESCRIPTION"],
        "description": DESCRIPTION,
        "glibc": GLIBC,
        "tree": str(tree),
        "kilobytes": str(sum(path.lstat().st_size for path in tree.rglob("*")) // 1024),
    }


def fill(template: str, values: dict[str, str], target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(Template((HERE / template).read_text()).substitute(values))


def make_tar(tree: Path, values: dict[str, str], level: int, dist: Path) -> None:
    name = f"riffle-{values['version']}"
    options = ["--sort=name", "--owner=0", "--group=0", f"--transform=s,^{tree.name},{name},S"]
    target = dist / f"{name}-linux-x86_64.tar.gz"
    run("tar", "-cf", target, "-I", f"gzip -{level}", *options, "-C", tree.parent, tree.name)


def make_rpm(tree: Path, values: dict[str, str], level: int, dist: Path) -> None:
    work = tree.parent / "rpm"
    fill("riffle.spec.in", values, work / "riffle.spec")
    macros = {
        "_topdir": work,
        "_dbpath": work / "database",
        "_rpmdir": dist,
        "_rpmfilename": "%%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm",
        "_buildhost": "localhost",
        "_binary_payload": f"w{level}T{os.cpu_count()}.xzdio",
    }
    defines = [f"--define={name} {value}" for name, value in macros.items()]
    run("rpmbuild", "-bb", "--quiet", *defines, work / "riffle.spec")


def make_deb(tree: Path, values: dict[str, str], level: int, dist: Path) -> None:
    root = tree.parent / "deb"
    shutil.copytree(tree, root / "usr", symlinks=True, copy_function=os.link)
    share = root / "usr/share"
    (share / "zsh/site-functions").rename(share / "zsh/vendor-completions")
    shutil.copy(share / "doc/riffle/LICENSE", share / "doc/riffle/copyright")
    fill("control.in", values, root / "DEBIAN/control")
    run("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build", root, dist)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--dist", type=Path, default=Path("dist"))
    parser.add_argument("--level", type=int, default=6, help="of compression, from 1 to 9")
    options = parser.parse_args()
    os.umask(0o022)
    dist = options.dist.resolve()
    dist.mkdir(exist_ok=True)
    for old in dist.glob("riffle[-_][0-9]*"):
        if old.name.endswith((".rpm", ".deb", ".tar.gz", ".whl")):
            old.unlink()
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "tree")
        install(options.build, tree)
        values = fields(options.build, tree)
        for make in (make_tar, make_rpm, make_deb):
            make(tree, values, options.level, dist)
        if (options.build / "python/riffle/_core.abi3.so").exists():
            python = Path(scratch, "wheel/riffle")
            run(
                "cmake",
                "--install",
                options.build,
                "--component=python",
                "--prefix",
                python,
                "--strip",
            )
            make_wheel(python, tree, values, options.level, dist)
        else:
            print("There is no wheel, as the build has no package for Python 3.12 or later.")
    for package in sorted(dist.iterdir()):
        print(f"{package.stat().st_size / 1e6:5.1f} MB  {options.dist / package.name}")


if __name__ == "__main__":
    main()
