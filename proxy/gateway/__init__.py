"""The reverse proxy. A request meets these in turn:

- `server` takes it off HTTP (`framing` is RFC 9110's part) and identifies the caller.
- `pipeline` is the path itself; a `transit` is one request on it, and becomes the log's row.
- `ownership` checks a bare id against its memory's owner.
- `screening` gets a verdict for each item, with signals from `behaviour`.
- `withholding` takes stopped items out, and packs them for the quarantine.
- `upstream` forwards what is left to a fronted API.

Beside the path: `live` reloads the policy, `rows` lends the read side to the store's SQL,
`metrics` counts, and `settings` is the config's part.
"""
