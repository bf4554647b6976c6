"""The built-in memory store: a backend that enforces access itself.

The API:      api (types), routes, openapi, call, backend (the `Store`), settings
Authority:    access (scopes, row filters, masks), schema (triggers, row-level security),
              tenants (a database each), sql/ (an agent's SQL, on a private copy)
Integrity:    rows (what is stored, and its seal), heads (each scope's sealed sum), anchors,
              integrity (check, accept, reindex)
Writing:      commands (routes), writes (ADD, UPDATE, NOOP), claims, episodes, edit (one turn)
Reading:      queries (routes), search, views (looking back), reader (verified reads), index,
              terms, embeddings, cache
Upkeep:       housekeeping, maintenance, admin (erase, veto, sweep), metrics
"""
