"""gzip, zstd, bzip2 and xz, in and out."""

import bz2
import gzip
import lzma
import random
import struct
import zlib

import pytest

SETTINGS = [
    "--block-size 7",
    "--block-size 100",
    "--block-size 3000000",
    "--threads 1",
    "--threads 5",
    "--memory 16M",
]
each = pytest.mark.parametrize("ext", ["gz", "zst", "bz2", "xz"])
quick_ones = pytest.mark.parametrize("ext", ["gz", "zst"])


def table(rows, seed=1):
    rng = random.Random(seed)
    lines = (f'{n},{rng.random()},"g, {rng.randrange(5)}"\n' for n in range(rows))
    return "n,x,group\n" + "".join(lines)


def stored(sh, name):
    return (sh.folder / name).read_bytes()


def test_gzip_is_one_member_that_zlib_reads(sh):
    text = table(40_000)
    sh.write("a.csv", text)
    sh("riffle convert a.csv -o b.CSV.GZ")
    member = zlib.decompressobj(31)
    assert member.decompress(stored(sh, "b.CSV.GZ")).decode() == text
    assert member.eof
    assert not member.unused_data
    assert len(stored(sh, "b.CSV.GZ")) < 1.15 * len(gzip.compress(text.encode(), 6))


def test_zstd_is_shared_with_another_program(sh):
    pa = pytest.importorskip("pyarrow")
    text = table(40_000)
    sh.write("a.csv.zst", pa.compress(text.encode(), "zstd", asbytes=True))
    sh("riffle convert a.csv.zst -o b.csv.zst")
    assert pa.input_stream(sh.folder / "b.csv.zst").read().decode() == text


@pytest.mark.parametrize(("ext", "codec"), [("bz2", bz2), ("xz", lzma)])
def test_bzip2_and_xz_are_shared_with_another_program(sh, ext, codec):
    text = table(20_000)
    sh.write("a", codec.compress(text.encode()))
    sh(f"riffle convert -o b.csv.{ext} < a")
    assert codec.decompress(stored(sh, f"b.csv.{ext}")).decode() == text


def test_a_bzip2_block_of_long_runs(sh):
    text = "k,v\n" + f"1,{'x' * 5000}\n" * 2000
    sh.write("a.csv.bz2", bz2.compress(text.encode()))
    assert sh("riffle convert a.csv.bz2") == text


@pytest.mark.parametrize("setting", ["--threads 1", "--threads 5", "--memory 16M"])
def test_bzip2_blocks_start_at_any_bit(sh, setting):
    text = table(90_000)
    data = text.encode()
    sh.write("a.bz2", bz2.compress(data[:-9], 1) + bz2.compress(b"") + bz2.compress(data[-9:]))
    assert sh(f"riffle convert a.bz2 {setting}") == text
    assert sh(f"cat a.bz2 | riffle convert --to jsonl {setting} | wc -l") == "90000\n"


def test_a_bzip2_block_that_spells_the_mark_of_another(sh):
    # A block starts with a bit for each byte value that it uses.
    mark = 0x314159265359
    letters = "".join(chr(0x40 + i) for i in range(48) if mark >> (47 - i) & 1)
    text = f"{letters}\n{letters[::-1]}\n"
    packed = bz2.compress(text.encode())
    assert f"{int.from_bytes(packed):b}".count(f"{mark:048b}") == 2
    sh.write("a.csv.bz2", packed * 3)
    assert sh("riffle convert a.csv.bz2 --from lines --to lines") == text * 3


def test_a_bzip2_stream_that_lacks_a_block(sh):
    packed = bz2.compress(table(20_000).encode(), 1)
    bits = f"{int.from_bytes(packed):0{8 * len(packed)}b}"
    mark = f"{0x314159265359:048b}"
    parts = bits.split(mark)
    bits = mark.join(parts[:2] + parts[3:])
    bits += "0" * (-len(bits) % 8)
    sh.write("a.csv.bz2", int(bits, 2).to_bytes(len(bits) // 8))
    sh.fails("riffle convert a.csv.bz2 --from lines -o a.txt", "is damaged")


def test_other_jobs_do_not_load_bzip2_and_xz(sh):
    loaded = "LD_DEBUG=files riffle convert -o a.csv.{} 2>&1 | grep -c 'libbz2\\|liblzma' || true"
    assert sh(loaded.format("gz"), "k\n1\n") == "0\n"
    assert sh(loaded.format("xz"), "k\n1\n") != "0\n"


@each
def test_bytes_do_not_depend_on_resources(sh, ext):
    text = table(40_000)
    sh.write("a.csv", text)
    sh(f"riffle convert < a.csv -o expected.csv.{ext}")
    for setting in SETTINGS:
        sh(f"riffle convert a.csv -o b.csv.{ext} {setting}")
        assert stored(sh, f"b.csv.{ext}") == stored(sh, f"expected.csv.{ext}"), setting
        assert sh(f"riffle convert b.csv.{ext} {setting}") == text, setting


@quick_ones
def test_bytes_that_do_not_compress(sh, ext):
    noise = b"k\n" + random.Random(2).randbytes(1_200_000).translate(None, b'\0\r\n",') + b"\n"
    sh.write("a.csv", noise)
    sh(f"riffle concat -d , a.csv -o b.csv.{ext}; riffle concat -d , b.csv.{ext} -o c.csv")
    assert stored(sh, "c.csv") == noise


@each
def test_members_are_one_stream(sh, ext):
    sh(f"printf 'k\\n1\\n' | riffle convert -o a.csv.{ext}; riffle convert -o none.csv.{ext}")
    sh(f"printf 'k\\n2\\n' | riffle convert --no-out-header -o b.csv.{ext}")
    sh(f"cat none.csv.{ext} a.csv.{ext} none.csv.{ext} b.csv.{ext} > c.csv.{ext}")
    assert sh(f"riffle convert c.csv.{ext}") == "k\n1\n2\n"
    assert sh(f"riffle convert none.csv.{ext}") == ""


def test_gzip_with_long_header_fields_and_padding(sh):
    header = b"\x1f\x8b\x08\x1e\0\0\0\0\0\x03" + struct.pack("<H", 65_535) + bytes(65_535)
    header += b"n" * 70_000 + b"\0comment\0"
    header += struct.pack("<H", zlib.crc32(header) & 0xFFFF)
    sh.write("a.csv.gz", header + gzip.compress(b"k\n1\n")[10:] + bytes(100_000))
    assert sh("riffle convert a.csv.gz") == "k\n1\n"


@each
def test_every_cut_is_an_error(sh, ext):
    sh(f"riffle convert -o a.csv.{ext}", "k,v\n1,a\n2,b\n")
    whole = stored(sh, f"a.csv.{ext}")
    for size in [*range(len(whole)), *range(len(whole) + 1, 2 * len(whole))]:
        sh.write(f"cut.csv.{ext}", (whole * 2)[:size])
        sh.fails(f"riffle convert cut.csv.{ext} -o b.csv", f"cut.csv.{ext} is cut short")
    assert "b.csv" not in sh.files()


@each
def test_late_damage_is_an_error_even_with_rejects(sh, ext):
    sh(f"riffle convert -o a.csv.{ext}", table(60_000))
    whole = stored(sh, f"a.csv.{ext}")
    for place in [len(whole) * 3 // 4, len(whole) - 6, len(whole) - 1]:
        sh.write(f"b.csv.{ext}", whole[:place] + bytes([whole[place] ^ 0x84]) + whole[place + 1 :])
        sh.fails(f"riffle convert b.csv.{ext} -o c.csv --rejects r.csv", f"b.csv.{ext} is damaged")
    sh.write(f"b.csv.{ext}", whole + b"more,rows,of,text\n")
    sh.fails(f"riffle check b.csv.{ext}", "is damaged" if ext == "xz" else "something follows")
    assert sh.files() == [f"a.csv.{ext}", f"b.csv.{ext}"]


@quick_ones
def test_first_error_does_not_depend_on_resources(sh, ext):
    sh(f"riffle convert -o a.csv.{ext}", table(60_000))
    sh.write(f"b.csv.{ext}", stored(sh, f"a.csv.{ext}")[:-9000])
    runs = [sh.fails(f"riffle convert b.csv.{ext} {s}", "cut short") for s in SETTINGS]
    assert all(run == runs[0] for run in runs)


@each
def test_plain_file_with_a_compressed_name(sh, ext):
    sh.write(f"a.csv.{ext}", "k,v\n1,a\n")
    assert sh(f"riffle convert a.csv.{ext}") == "k,v\n1,a\n"
    sh.write(f"a.csv.{ext}", bytes(64))
    sh.fails(f"riffle convert a.csv.{ext}", f"a.csv.{ext} is not", "rename it")


def test_data_that_is_compressed_twice(sh):
    sh.fails("echo k | gzip | gzip | riffle convert --from lines", "compressed twice")


@each
def test_append_and_named_pipe(sh, ext):
    sh(f"riffle convert -o a.tsv.{ext}", "k,v\n1,a\n")
    sh(f"riffle convert -o a.tsv.{ext} --append", "v,k\nb,2\n")
    out = sh(
        f"mkfifo p.tsv.{ext}; cat a.tsv.{ext} > p.tsv.{ext} & riffle sort p.tsv.{ext} -k k:desc"
    )
    assert out == "k\tv\n2\tb\n1\ta\n"


@quick_ones
def test_split_pieces_are_whole(sh, ext):
    text = table(100_000)
    sh.write("a.csv", text)
    # Each piece ends just after a chunk that an earlier turn is still compressing.
    sh(f"riffle split a.csv --size 530K -o 'p/{{n}}.csv.{ext}' --threads 6 --block-size 4000")
    assert sh("riffle concat p") == text


@quick_ones
def test_thousands_of_pieces_in_little_memory(sh, ext):
    text = table(2000)
    sh.write("a.csv", text)
    sh(f"ulimit -n 64; riffle split a.csv --by n -o 'p/{{n}}.csv.{ext}' --memory 16M")
    assert sh("ulimit -n 64; riffle merge p -k n --memory 16M") == text
