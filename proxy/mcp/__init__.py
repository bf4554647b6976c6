"""The Model Context Protocol, as one more way into the pipeline.

- `rpc`: JSON-RPC messages, read strictly.
- `bodies`: a message as the body that a profile reads, with a result's two copies made one.
- `maps`: the pipeline that reads by a tool map.
- `relay`: each message through that pipeline, whichever way it goes.
- `tools`: the built-in store as a server.
- Streamable HTTP: `endpoint` faces the client and `remote` the server; `mirrors` is the headers
  that repeat the body.
- stdio: `stdio` faces the client and `wrapper` the server; `desktop` runs the two.
- `release`: how a reviewer's process delivers a held call.
"""
