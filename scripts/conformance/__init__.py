"""Holds Tailgate's answers to Spark's. `scripts/peer python -m conformance --help` lists the commands."""
