"""Measurements of the whole product. docs/benchmarks.md has the commands and results."""
