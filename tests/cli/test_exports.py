"""What libriffle.so offers to other binaries. src/exports.cmake lists it."""

import re
import subprocess

import pytest
from conftest import BUILD, ROOT

LIBRARY = BUILD / "libriffle.so"
RELEASE = re.search(r"riffle VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
ABI = RELEASE.rpartition(".")[0]
PUBLIC, PRIVATE = f"RIFFLE_{ABI}", f"RIFFLE_PRIVATE_{RELEASE}"


def listing(*command):
    return subprocess.check_output(command, text=True)


def symbols(binary, *options):
    """Each one's type, mangled name and version."""
    return re.findall(r" (\w) ([^@\s]+)@*(\S*)$", listing("nm", *options, binary), re.M)


def name_of(symbol):
    """The function or class of riffle's to which a symbol belongs, or None."""
    found = re.match(r"_Z(?:T.)?NK?6riffle(?:5spark|6detail|7arrow_c)?(\d+)(.*)", symbol)
    return found and found[2][: int(found[1])]


def exported(version):
    return {
        name_of(name)
        for _, name, node in symbols(LIBRARY, "-D", "--defined-only")
        if node == version
    }


def declared():
    """The functions and classes at the top level of the public headers."""
    text = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h"))
    classes = re.findall(r"^(?:class|struct) (\w+) [:{]", text, re.M)
    return {*classes, *re.findall(r"^[\w\[][^(\n]* (\w+)\((?:[^;{]|\{\})*\)[ \w]*;", text, re.M)}


@pytest.fixture(autouse=True)
def only_plain_builds(sh):
    if sh.is_sanitized:
        pytest.skip("a sanitizer adds symbols of its own")


def test_the_library_and_its_symbols_have_versions():
    assert f"soname: [libriffle.so.{ABI}]" in listing("readelf", "--dynamic", LIBRARY)
    for kind, name, version in symbols(LIBRARY, "-D", "--defined-only"):
        assert kind == "A" or (name_of(name) and version in (PUBLIC, PRIVATE)), name


def test_what_is_public_is_what_the_headers_declare():
    # Only the object files tell what a source defines from what a header does.
    objects = (BUILD / "src/CMakeFiles/riffle.dir").rglob("*.o")
    defined = {name_of(name) for path in objects for kind, name, _ in symbols(path) if kind == "T"}
    assert {"sort", "Batch", "Packed"} <= declared() & defined <= exported(PUBLIC) <= declared()


def test_what_is_private_is_what_the_modules_need(sh):
    needed = set()
    for module in BUILD.glob("libriffle_*.so"):
        wanted = [(name, node) for _, name, node in symbols(module, "-Du") if "6riffle" in name]
        assert [name for name, node in wanted if not node] == []
        needed |= {name_of(name) for name, node in wanted if node == PRIVATE}
    assert needed
    if sh.has_parquet:
        assert exported(PRIVATE) == needed


def test_the_program_needs_nothing_private():
    assert PRIVATE not in listing("nm", "-Du", BUILD / "riffle")
