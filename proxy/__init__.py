"""Everything that does I/O.

The path of a request:

- `gateway`: the reverse proxy and its one pipeline. `mcp` brings MCP traffic onto it.
- `identity`: who is calling, and what they may touch.
- `profiles`: how each API is read.
- `store`: the built-in backend. `client` is its Python client.
- `audit`: the log of decisions.

For operators: `incident` holds the operations; `cli`, `admin` and `console` are their faces.

Beneath: `db` (SQLite and PostgreSQL alike), `cluster` (workers and replicas), `inputs` (users'
files), `keyring`, `logs`, and `exchange` (requests, responses and refusals). `config` describes an
installation, `service` puts it together, and `serving` runs it.
"""
