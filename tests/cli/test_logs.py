"""Log records."""

import random

import pytest

START = r"--record-start '^\[(?<n>\d+)\]'"


@pytest.mark.parametrize("how", [START, "--record-lines 3", f"{START} --drop-blank-lines", ""])
def test_the_result_does_not_depend_on_resources(sh, how):
    lines = ["[3] a\n", "[12] \udcff\r\n", '  at "x\n', "\n"]
    sh.write("a.log", "banner\n" + "".join(random.Random(2).choices(lines, k=200)) + "end")
    ways = ["--memory 16M", *(f"--block-size {n} --threads 2" for n in (1, 7, 100))]
    results = {sh(f"riffle convert -q a.log {how} {way}") for way in ways}
    results.add(sh(f"cat a.log | riffle convert -q --from lines {how} --block-size 7"))
    assert len(results) == 1
    if "blank" not in how:
        sh(f"riffle split a.log {how} --rows 7 -o p/ --block-size 50; cat p/* | cmp - a.log")


def test_a_line_end_is_added_only_before_another_record(sh):
    sh.write("a.log", "[2] b\n[10] c\n x")
    sh.write("b.log", "[1] a")
    assert sh(f"riffle merge a.log b.log {START} -k n") == "[1] a\n[2] b\n[10] c\n x"
    assert sh(f"riffle sort a.log {START} -k n:desc") == "[10] c\n x\n[2] b\n"
    sh(f"riffle split a.log b.log {START} --rows 2 -o 'p{{n}}.txt'")
    assert sh("cat p1.txt p2.txt") == "[2] b\n[10] c\n x\n[1] a"
    assert sh("riffle concat a.log --append -o b.log; cat b.log") == "[1] a\n[2] b\n[10] c\n x"


@pytest.mark.parametrize("options", ["", "--unique", "--block-size 1"])
def test_text_before_the_first_match_comes_first(sh, options):
    sh.write("a.log", "web\n\n[1] a\n[10] c\n")
    sh.write("b.log", "db\r\n[2] b\n")
    for job in ("merge -k n", "merge -k n:number", "sort -k n"):
        out = sh(f"riffle {job} a.log b.log {START} {options}")
        assert out == "web\n\ndb\r\n[1] a\n[2] b\n[10] c\n"
    assert sh(f"riffle sort a.log {START} -k n:desc {options}") == "web\n\n[10] c\n[1] a\n"
    assert sh(f"riffle check a.log {START} -k n") == "3\n"


def test_a_match_with_an_empty_group_comes_last(sh):
    sh.write("a.log", "[] a\n[1] b\n")
    assert sh(r"riffle sort a.log --record-start '^\[(?<n>\d*)\]' -k n") == "[1] b\n[] a\n"


def test_the_output_name_decides(sh):
    sh.write("a.log", "[1] a\n b\n")
    assert sh(f"riffle convert a.log {START}") == 'record,n\n"[1] a\n b",1\n'
    assert sh(f"riffle convert a.log {START} -o b.txt; cat b.txt") == "[1] a\n b\n"
    assert sh("riffle concat -o t.log; cat t.log", "a,b\n1,2\n") == "a,b\n1,2\n"


def test_limits_name_the_line(sh):
    sh.write("a.log", "[1]\n[2]\n" + "x\n" * 1000 + "a" * 40 + "!\n")
    sh.fails(f"riffle concat a.log {START} --max-record 1K", "line 2", "--max-record")
    sh.fails("riffle concat a.log --record-start '^(a|aa?)+$'", "line 1003", "gave up")


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_lines_may_end_with_cr_alone(sh, size):
    sh.write("a.log", "[2] b\r  at x\r[1] a")
    sort = f"riffle sort a.log {START} -k n --block-size {size}"
    assert sh(sort) == "[1] a\r[2] b\r  at x\r"
    assert sh(sort + " --line-end lf") == "[1] a\n[2] b\n  at x\n"
    assert sh("printf '1%%\\r9%%\\n' | riffle check --from lines") == "1\n"


def test_a_pattern_that_matches_nothing_gets_a_note(sh):
    sh.write("a.log", "one\ntwo\n")
    for size in (1, 100):
        job = f"riffle check a.log --record-start ^x --block-size {size}"
        assert sh(job, notes=["no line of a.log matches"]) == "1\n"


@pytest.mark.parametrize(
    "pattern",
    [r"^\[", "^ab", "^ab?", "^ab*c", "^ab{0,1}c", "^a|c", r"^a\.", "^a.", r"^a\d", "^aé?c", "^a$"],
)
def test_a_pattern_that_starts_with_plain_text_matches_as_any_other(sh, pattern):
    lines = ["[", "a", "ab", "abc", "ac", "c", "a.", "a1", "aéc", "", " ab"] * 2
    sh.write("a.log", "\n".join(lines))
    plain, wrapped = (
        sh(f"riffle convert a.log --record-start '{start}'")
        for start in (pattern, f"(?:{pattern})")
    )
    assert plain == wrapped
