"""Benchmarks. Each executable in this folder runs one."""
