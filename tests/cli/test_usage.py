import re

import pytest


def commands(sh):
    return re.findall(r"^  ([a-z]+)  ", sh("riffle --help"), re.M)


def options(text):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.M)


def test_the_commands_are_listed_in_groups(sh):
    groups = dict(re.findall(r"^(\w.*):\n((?:  .*\n)+)", sh("riffle --help"), re.M))
    assert re.findall(r"^  (\w+)", groups["Put in order"], re.M) == ["sort", "merge"]


def test_help_has_a_commands_own_options_then_the_common_ones_and_each_once(sh):
    for command in commands(sh):
        short, full = (options(sh(f"riffle {command} {flag}")) for flag in ("-h", "--help"))
        assert full[: len(short)] == short and len(short) < len(full) == len(set(full))
    assert options(sh("riffle join -h"))[:5] == ["--on", "--how", "--output", "--to", "--select"]


def test_every_command_has_help_with_examples_that_fits_a_terminal(sh):
    assert {"sort", "merge", "concat", "split", "convert", "check"} <= set(commands(sh))
    for command in commands(sh):
        text = sh(f"riffle {command} --help")
        assert f"riffle {command} " in text.split("Examples:")[1]
        assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("srot", "Did you mean sort?"),
        ("concat --slect a", "Did you mean --select?"),
        ("concat --memory lots", "--memory"),
        ("concat --memory 1M", "16M"),
        ("concat --threads -1", "--threads"),
        ("concat --to cvs", '"csv"'),
        ("concat --quote ab", "--quote"),
        ("concat --union --common", "--common"),
        ("concat -o", "--output needs a value"),
        ("concat -o a -o b", "--output can be given only once"),
        (r"concat -d '\xff'", "ASCII"),
        ("cat", "Did you mean concat?"),
        ("orders.csv", "riffle view orders.csv"),
        ("merge", "riffle concat"),
        ("sort -k a -r", "-k COL:desc"),
        ("sort -k a -nr", "-k COL:number"),
        ("sort -k a -t,", "--delimiter"),
        ("split --lines=5", "--rows"),
        ("concat -o ''", "--output"),
        ("concat --where ''", "--where"),
    ],
)
def test_wrong_usage(sh, arguments, hint):
    sh.fails(f"riffle {arguments}", hint, status=2, stdin="a\n1\n")


def test_the_help_names_every_format(sh):
    listed = sh.fails("riffle convert --from none", status=2).err.split("The formats are")[1]
    for name in re.findall(r'"(\w+)"', listed):
        assert name in sh("riffle --help")


def test_an_output_without_its_flag(sh):
    sh.write("a.csv", "k\n1\n")
    sh.fails("riffle convert a.csv a.xlsx", "put -o before it")


def test_a_json_name_that_gets_no_json_is_refused(sh):
    sh.fails("riffle convert -o a.avro", "Avro", ".jsonl", status=2, stdin="k\n1\n")
    assert sh("riffle convert --to jsonl -o a.json; cat a.json", "k\n1\n") == '{"k":1}\n'


def test_messages_break_between_words_on_a_terminal_only(sh):
    sh.write("a.csv", "alpha,beta,gamma\n1,2,3\n")
    script = "riffle sort a.csv -k 'gama  ray'"
    screen = sh.on_terminal(script, columns=30, status=2)
    assert max(map(len, screen.splitlines())) <= 30
    assert screen.replace("\n  ", " ") == sh.fails(script, status=2).err


def test_a_terminal_gets_the_first_and_last_of_notes_that_are_alike(sh):
    for name in "abcde":
        sh.write(f"{name}.csv", f"Branch {name}\n\nk,v\n1,2\n")
    sh.write("f.csv", "Branch f\nMay\n\nk,v\n1,2\n")
    screen = sh.on_terminal("riffle check ?.csv", columns=200)
    assert re.findall(r"^note: (\w).csv", screen, re.M) == ["a", "f", "e"]
    assert "Likewise for 3 other inputs." in screen
    assert sh.run("riffle check ?.csv").err.count("note: ") == 6


def test_a_terminal_shows_a_change_in_spaces(sh):
    sh.write("a.csv", "k,v\n1,x\n2,y\n")
    sh.write("b.csv", "k,v\n1,x \n2,z\n")
    screen = sh.on_terminal("riffle diff a.csv b.csv -k k")
    assert '"x" → "x "' in screen and "y → z" in screen


def test_a_terminal_is_told_that_riffle_waits_for_it(sh):
    assert "Ctrl-D ends it" in sh.on_terminal("riffle sort -k a", typed=b"a\n1\n" + b"\x04" * 3)


def test_a_terminal_is_told_what_to_do_with_a_hive_script(sh):
    sh.write("a.csv", "k\n1\n")
    assert "Wrote load/a.hql and load/a.hive" in sh.on_terminal("riffle hive a.csv -o load")


def test_options_stand_anywhere(sh):
    sh.write("-a.csv", "k\n2\n1\n")
    sh.write("b.csv", "k\n0\n")
    assert sh("riffle --memory=16M sort b.csv -k k -- -a.csv") == "k\n0\n1\n2\n"
    assert (
        sh("riffle sort --null -1 -k k b.csv - --null '[x]'", "k\n-1\n[x]\n") == "k\n0\n-1\n[x]\n"
    )


def test_a_closed_pipe_is_silent(sh):
    sh.write("a.csv", "k\n" + "1234567\n" * 1_000_000)
    done = sh.run("riffle concat a.csv --rejects r.csv | head -n 1")
    assert (done.out, done.err, sh.files()) == ("k\n", "", ["a.csv"])


def test_a_terminal_gets_progress_and_counts(sh):
    # The bar waits for a second.
    slow = "{ echo k; yes 1234567 | head -300000; sleep 1.1; echo 1234567; }"
    screen = sh.on_terminal(f"{slow} | riffle concat -o o.csv > /dev/null")
    assert "MiB" in screen
    assert "\x1b" not in screen
    assert "300,001 records read, 300,001 written in " in screen


def test_no_library_is_loaded_from_the_current_folder(sh):
    for name in ["libriffle.so.0.2", "libc.so.6", "libm.so.6", "libzstd.so.1"]:
        sh.write(name, "not a library")
    assert sh("riffle --version").startswith("riffle ")


def test_a_delimiter_may_be_given_by_its_code(sh):
    assert sh(r"riffle convert -d '\001' --out-delimiter '\x1f'", "a\x01b\n") == "a\x1fb\n"
