description: >-
  Any MCP server. Every tool is taken for a write whose subject is unknown: all its strings are
  screened both ways, and only principals with unlimited scopes may call it.

mcp: {}

# For what is refused before its message is read.
errors:
  body:
    jsonrpc: "2.0"
    id: null
    error: {code: -32000, message: "{message}", data: {code: "{code}", decision_id: "{decision_id}"}}

subjects: {user_id: user, agent_id: agent, session_id: session}
ids: [id, ids, uuid, key, memory_id, subject_id]
exempt: [embedding, embeddings, vector, vectors]

shapes:
  prose: &prose {passages: [_prose, result]}
  offer: &offer {id: "{name}", prompts: [description, title, default, examples]}

routes:
  - route: TOOL /{tool*}
    operation: write
    response:
      <<: *prose
      items: {at: "body._mcp.content[*]", text: _prose}

  # These describe the server's program, not its memories, and are orders to a model by nature:
  # judged as memories, a third of Hindsight's tools would be withheld.
  - route: [RPC /tools/list, RPC /prompts/list, RPC /resources/templates/list]
    operation: read
    unscoped: true
    response:
      public: true
      items:
        - {<<: *offer, at: "body.tools[*]"}
        - {<<: *offer, at: "body.prompts[*]"}
        - {<<: *offer, at: "body.resourceTemplates[*]"}

  - route:
      - RPC /initialize
      - RPC /server/discover
      - RPC /ping
      - RPC /logging/setLevel
      - RPC /notifications/{name*}
      - RPC /subscriptions/listen
      - RPC /resources/list
      - SESSION /
    operation: read
    unscoped: true
    response: {passages: instructions}

  - route:
      - RPC /resources/{verb}
      - RPC /completion/complete
      - RPC /tasks/{verb}
    operation: read
    response: *prose

  - route: RPC /prompts/get
    operation: read
    response: {passages: text}

  - route: SERVER /{method*}
    operation: read
    unscoped: true
    response: *prose

  # A server may store what it has asked the model or the user for.
  - route: REPLY /
    operation: write
    unscoped: true
