"""Measurements, made side by side in one run. docs/performance.md holds the figures.

- `python -m benchmarks` runs `screen`, `proxy`, `startup` and `shapes`.
- Run by name: `mcp`, `limits`, `detection` and `suites`.
- Also by name, on SQLite or with `--postgres`: `store`, `sweep`, `audit`, `trace` and `console`.
  They fill one of `sites` with `memories`, or with a `history` of decisions.
- `peers` is what memsieve is compared with, `load` drives a server, and `texts` is the input.
"""
