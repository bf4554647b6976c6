"""Measurements, made side by side in one run. docs/performance.md holds the figures.

`python -m benchmarks` runs `screen`, `proxy`, `startup` and `shapes`. `peers` is what they
are compared with, `load`
drives a server, and `texts` supplies the input. The other modules are run by name.
"""
