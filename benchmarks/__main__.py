import os

from benchmarks import proxy, screen, shapes, startup

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
for benchmark in (screen, proxy, startup, shapes):
    benchmark.main()
    print()
