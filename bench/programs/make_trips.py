"""Writes the matrix's table as EBCDIC records of trips.cpy. Usage: make_trips.py CSV TARGET"""

import csv
import sys


def record(row: list[str]) -> bytes:
    number, started, zone, vehicle, fare, riders, memo = row
    units = int(fare.replace(".", ""))
    return (
        bytes.fromhex(f"{int(number):013}f")
        + f"{started}{zone:8}{vehicle:10}".encode("cp037")
        + bytes.fromhex(f"{abs(units):07}{'d' if units < 0 else 'c'}")
        + f"{riders:1}{memo:33}".encode("cp037")
    )


if __name__ == "__main__":
    with open(sys.argv[1], newline="") as lines, open(sys.argv[2], "wb") as target:
        next(lines)
        target.writelines(map(record, csv.reader(lines)))
