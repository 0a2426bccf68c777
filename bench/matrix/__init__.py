"""The parts of bench/suites/matrix.py."""
