"""Everything that does I/O.

The path of a request, in the types of `exchange`:

gateway    the reverse proxy and its one pipeline; `mcp` brings MCP traffic onto it
identity   who is calling, and what they may touch
profiles   how each API is read
store      the built-in backend; `client` is its Python client
audit      the log of decisions

For operators:

incident   review, trace, revocation, erasure and sweeps
cli        the commands; `inputs` reads their files, and `doctor` and `demo` are the work of two
admin      the admin port and its API; `console` is its pages, and shares `wording` with `cli`

An installation:

config     describes it
service    puts it together
serving    runs it on its `ports`, alone or in a `cluster`
db         SQLite and PostgreSQL alike
host       its files, keys, certificates and logs
"""
