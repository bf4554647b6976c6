"""Everything that does I/O.

The path of a request, in the types of `exchange`:

- `gateway`: the reverse proxy and its one pipeline. `mcp` brings MCP traffic onto it.
- `identity`: who is calling, and what they may touch.
- `profiles`: how each API is read.
- `store`: the built-in backend. `client` is its Python client.
- `audit`: the log of decisions.

For operators, `incident` holds the operations, and `cli`, `admin` and `console` are their faces;
`inputs` reads their files, and `wording` is shared phrasing. `doctor` and `demo` are two commands.

An installation: `config` describes it, `service` puts it together, and `serving` runs it on its
`ports`, alone or in a `cluster`. Beneath are `db` (SQLite and PostgreSQL alike), `keyring`, `tls`,
`renewal` (files that are replaced while in use), `logs` and `heap`.
"""
