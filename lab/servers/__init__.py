"""Real servers of many kinds, which scripts/build-servers fetches or compiles.

Each is a `Server`, and is started by `Testbed.server`.
"""
