"""Tables as lists of rows, for tests that compare riffle with a plain reference."""

import csv
import io


def to_csv(names, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([names, *rows])
    return text.getvalue()


def rows_of(text):
    """Without the header."""
    return list(csv.reader(io.StringIO(text)))[1:]


def random_resources(random):
    threads = random.choice([1, 2, 5])
    block = random.choice(["", "--block-size 300", "--block-size 4K"])
    return f"--threads {threads} {block} --memory {random.choice(['16M', '16M', '1G'])} --quiet"
