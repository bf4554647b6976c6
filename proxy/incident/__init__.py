"""Incident response. Each operation is written here once; the CLI and the admin port are its faces.

Kept for the gateway, which asks on every request:
    quarantine   items held for review, and the states that make a release happen once
    sanctions    frozen principals, revoked memories and released texts, on a `sanction_chain`

Operations, each an async function of a `Service`:
    review       list, show and reject held items; `releasing` performs their writes
    trace        follow a memory's spread, from its `origins`, over the log's `memories`,
                 weighing the `overlap` of the `texts` that backends hold, and past `rewrites`
    revocation   plan, revoke, undo and freeze
    erasure      remove a subject everywhere, and give a receipt
    sweep        screen what a backend holds, resuming from its `bookmarks`

Beneath them:
    acts         who acts, and why
    holdings     a backend's contents, reached by its profile
    duties       a server's background work: the `webhook`, scheduled sweeps, and noting its
                 `whereabouts` for commands; `settings` is their part of the config
"""
