"""More than one process: workers behind one port, and replicas on one PostgreSQL.

- `supervisor` keeps a number of `worker` processes running. They share `buckets` and `metrics`.
- `link` is the connection to Redis, which carries news at once and holds the replicas' `rates`.
- `safety` refuses set-ups that would run but be wrong.
- `moving` takes an embedded installation into PostgreSQL, `copying` one file of it at a time.
"""
