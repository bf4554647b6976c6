from benchmarks import proxy, screen

for benchmark in (screen, proxy):
    benchmark.main()
    print()
