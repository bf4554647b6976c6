"""The built-in memory store: a backend that enforces access itself.

The API:      api (types), routes, openapi, backend (the `Store`), settings
Authority:    access (scopes, row filters, masks), schema (triggers, row-level security),
              tenants (a database each), sql/ (an agent's SQL, on a private copy)
Integrity:    rows (what is stored, and its seal), ledger (a scope's sealed head), anchors
Writing:      writes (ADD, UPDATE, DELETE, NOOP), claims, episodes, commands (their routes)
Reading:      terms, index, scope (verified reads), embeddings, search, context, queries (routes)
Upkeep:       housekeeping, maintenance, integrity (check, accept), erasure, metrics
"""
