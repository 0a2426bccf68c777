"""Packs the Python package, with the program and its libraries inside, as a wheel."""

import base64
import hashlib
import re
import shutil
import struct
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DYNAMIC_SYMBOLS = 11  # ELF's type of section
UNIQUE, WEAK = 10, 2  # and two bindings of a symbol


def keep_apart(path: Path, names: dict[bytes, bytes]) -> None:
    """Has a binary use libraries under new names of the same length, and share no symbol.

    A process loads one library of each name, and pyarrow has a libarrow of its own. Unique symbols,
    which the C++ runtime has, would be shared even between libraries of different names.
    """
    data = bytearray(path.read_bytes())
    table, entry_size, count = struct.unpack_from("<Q10xHH", data, 40)
    sections = [
        struct.unpack_from("<4xI16xQQI", data, table + i * entry_size) for i in range(count)
    ]
    [(_, start, size, link)] = [section for section in sections if section[0] == DYNAMIC_SYMBOLS]
    for info in range(start + 4, start + size, 24):
        if data[info] >> 4 == UNIQUE:
            data[info] = WEAK << 4 | data[info] & 15
    _, start, size, _ = sections[link]
    strings = bytes(data[start : start + size]).split(b"\0")
    data[start : start + size] = b"\0".join(names.get(text, text) for text in strings)
    path.write_bytes(data)


def add_program(tree: Path, package: Path) -> None:
    # Only a linker needs the name with no version, and a wheel cannot hold a link.
    unversioned = shutil.ignore_patterns("libriffle.so")
    shutil.copytree(tree / "lib/riffle", package / "lib/riffle", ignore=unversioned)
    (package / "bin").mkdir()
    shutil.copy(tree / "bin/riffle", package / "bin")
    libraries = list(package.glob("lib/riffle/**/*.so*"))
    # A thread's stack is unwound by one libgcc_s, and any system's is new enough.
    private = [path for path in libraries if not re.match("libriffle|libgcc_s", path.name)]
    names = {path.name.encode(): b"rfl" + path.name.encode()[3:] for path in private}
    for binary in [*libraries, package / "bin/riffle", *package.glob("*.so")]:
        keep_apart(binary, names)
    for path in private:
        path.rename(path.with_name(names[path.name.encode()].decode()))


def add_metadata(tree: Path, version: str, tag: str, folder: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    shutil.copytree(tree / "share/doc/riffle/licences", folder / "licenses/third-party")
    shutil.copy(ROOT / "LICENSE", folder / "licenses")
    (folder / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: riffle\nVersion: {version}\n"
        f"Summary: {project['description']}\nRequires-Python: {project['requires-python']}\n"
    )
    (folder / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: riffle\nRoot-Is-Purelib: false\nTag: {tag}\n"
    )
    scripts = "".join(f"{name} = {call}\n" for name, call in project["scripts"].items())
    (folder / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}")


def make_wheel(package: Path, tree: Path, values: dict[str, str], level: int, dist: Path) -> None:
    """`package` is the installed Python package, alone in its folder, and `tree` all the rest."""
    root = package.parent
    name = f"riffle-{values['version']}"
    tag = f"cp312-abi3-manylinux_{values['glibc'].replace('.', '_')}_x86_64"
    add_program(tree, package)
    add_metadata(tree, values["version"], tag, root / f"{name}.dist-info")
    record = ""
    target = dist / f"{name}-{tag}.whl"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as wheel:
        for path in sorted(path for path in root.rglob("*") if path.is_file()):
            digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
            member = path.relative_to(root)
            wheel.write(path, member)
            record += f'"{member}",sha256={digest.rstrip("=")},{path.stat().st_size}\n'
        wheel.writestr(f"{name}.dist-info/RECORD", f"{record}{name}.dist-info/RECORD,,\n")
