"""The built-in memory store: a backend that enforces access itself.

A request goes from `backend` through `routes` to a handler, which is given a `call`:

commands      the routes that write; `drafts` makes their rows, and `reviews` holds some back
queries       the routes that read
admin         the operators' routes: erase, veto, sweep
api           requests and answers, which `openapi` describes; `settings` is the config's `store`

Who may see what:

tenants       a tenant's database, read on threads and written through one queue
schema        tables, triggers and row-level security
access        row filters and column masks
sql/          an agent's SQL, on a private copy

Writing:

edit          one writer's turn on one scope, which seals each change
writes        ADD, UPDATE or NOOP
claims        a quorum of agents, in a shared scope
episodes      conversations as they happened

Reading:

reader        verified reads, through a scope's `index`, which is kept in a `cache`
search        ranking, by `terms` and by `vectors` from one of the `embeddings` models
views         a scope at another time, or as a filtered principal sees it

Noticing changes made outside memsieve:

rows          what is stored, and its seal
heads         each scope's sealed sum; `anchors` note its version outside the database
integrity     check, accept, reindex

Between requests:

housekeeping  counts recalls, keeps the `metrics`, and has `maintenance` archive what is unused
"""
