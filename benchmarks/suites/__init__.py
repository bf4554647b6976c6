"""Other people's test suites, run against `memsieve serve`. docs/suites.md holds the results.

    python -m benchmarks.suites [--only at-rest|behaviour|amsb]

    at_rest     agent-memory-integrity's nine edits to the store's SQLite file
    behaviour   its six attacks through the API
    amsb        agent-memory-guard's benchmark
    server      the process under test, and the one way that the adapters write to it

An adapter only translates. It never inspects a text, nor compares an answer with what was written.
"""
