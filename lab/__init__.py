"""A disposable network with a real nginx in it, shared by the tests, the demo and the benchmark.

Start at `testbed.py`. Times are milliseconds on CLOCK_MONOTONIC, which every process shares.
"""
