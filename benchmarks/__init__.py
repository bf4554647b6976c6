"""Measurements, made side by side in one run. docs/performance.md holds the figures.

- `python -m benchmarks` runs `screen`, `proxy`, `startup` and `shapes`.
- Run by name: `store`, `audit`, `trace`, `mcp`, `limits`, `detection` and `suites`.
- `peers` is what memsieve is compared with, `load` drives a server, and `texts` is the input.
"""
