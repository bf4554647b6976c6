"""The reverse proxy. A request meets these in turn:

- `server` takes it off HTTP and identifies the caller. `framing` is RFC 9110's part, and
  `load` turns overload away, and keeps a crowd of requests in step.
- `pipeline` is the path itself, and a `transit` is one request on it.
- `lookups` asks the backend whose an id is, and what a write would overwrite (`preserving`).
- `screening` gets a verdict for each item, with signals from `behaviour`; `work` runs it.
- `reach` lists what a delete of a whole subject would take, to find what is protected.
- `ids` stops a secret that is given as an id, and keeps redacted names out of the log.
- `vectors` embeds redacted text again; `holding` packs quarantined items for review.
- `recorder` commits the decision.
- `upstream` forwards what is left to a fronted API, over `connections`; `tunnel` does so for a
  WebSocket.
- `answers` screens the response, or `streams` its events. `withholding` takes stopped items out,
  and `paging` replaces a page that this has emptied.

Beside the path: `live` reloads the policy, `rows` lends the read side to the store's SQL,
`metrics` counts, and `settings` is the config's part.
"""
