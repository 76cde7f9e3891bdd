"""Timings of every command and library entry point beside its peer. Run `python -m benchmarks`."""
