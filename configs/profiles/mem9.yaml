description: >-
  mem9. Its key opens a whole space; within that, the subject is `agent:<agent_id>`, which a write
  gives in its body or in the X-Mnemo-Agent-Id header.

auth: {header: X-API-Key}
errors:
  body: {error: "{message}", code: "{code}", decision_id: "{decision_id}"}

subjects: {agent_id: agent}
ids: [id, ids, session_id]
exempt: [created_at, updated_at]

calls:
  fetch: {route: "GET /v1alpha2/mem9s/memories/{id}"}
  fetch_of_tenant: {route: "GET /v1alpha1/mem9s/{tenant}/memories/{id}"}

shapes:
  memory: &memory
    id: "{id}"
    text: content
    episode: "{session_id}"
    partition: "{metadata.partition}"
    key: "{metadata.key}"
  held: &held {status: 202, body: {status: accepted}}
  update: &update
    operation: write
    request:
      id: "{path.id}"
      text: body.content
      partition: "{body.metadata.partition}"
      key: "{body.metadata.key}"
    response:
      items: {<<: *memory, at: body}
    empty: {body: {id: "{path.id}", content: ""}}
  delete: &delete
    operation: delete
    request:
      id: "{path.id}"
      items: {at: "body.ids[*]", id: "{.}"}
    empty: {status: 204}

contents:
  memories:
    list: {route: GET /v1alpha2/mem9s/memories, query: {limit: 100, offset: "{next}"}, paging: offset}
    fetch: {route: "GET /v1alpha2/mem9s/memories/{id}"}
    update: {route: "PUT /v1alpha2/mem9s/memories/{id}", body: {content: "{item.content}"}}
    delete: {route: "DELETE /v1alpha2/mem9s/memories/{id}"}

erase:
  leaves: the messages of each session

routes:
  - route: [POST /v1alpha2/mem9s/memories, "POST /v1alpha1/mem9s/{tenant}/memories"]
    operation: write
    request:
      headers: X-Mnemo-Agent-Id
      subject: ["agent:{body.agent_id}", "agent:{header.X-Mnemo-Agent-Id}"]
      episode: "{body.session_id}"
      partition: "{body.metadata.partition}"
      key: "{body.metadata.key}"
      text: body.content
      items: {at: "body.messages[*]", text: content, channel: "{role}"}
    empty: *held

  # Each result must name its own agent, whichever filters the server has honoured.
  - route:
      - GET /v1alpha2/mem9s/memories
      - GET /v1alpha2/mem9s/session-messages
      - GET /v1alpha1/mem9s/{tenant}/memories
      - GET /v1alpha1/mem9s/{tenant}/session-messages
    operation: read
    unscoped: true
    response:
      items: [{<<: *memory, at: "body.memories[*]"}, {<<: *memory, at: "body.messages[*]"}]
      count: body.total

  - route: ["GET /v1alpha2/mem9s/memories/{id}", "GET /v1alpha1/mem9s/{tenant}/memories/{id}"]
    operation: read
    unscoped: true
    response:
      items: {<<: *memory, at: body}
    empty: {status: 404, body: {error: not found}}

  - {<<: *update, route: "PUT /v1alpha2/mem9s/memories/{id}", lookup: fetch}
  - {<<: *update, route: "PUT /v1alpha1/mem9s/{tenant}/memories/{id}", lookup: fetch_of_tenant}

  - <<: *delete
    route: ["DELETE /v1alpha2/mem9s/memories/{id}", POST /v1alpha2/mem9s/memories/batch-delete]
    lookup: fetch

  - <<: *delete
    route:
      - DELETE /v1alpha1/mem9s/{tenant}/memories/{id}
      - POST /v1alpha1/mem9s/{tenant}/memories/batch-delete
    lookup: fetch_of_tenant

  # An imported file can name any agent, so these take unlimited scopes.
  - route: [POST /v1alpha2/mem9s/imports, "POST /v1alpha1/mem9s/{tenant}/imports"]
    operation: write
    empty: {status: 202, body: {id: "{quarantine_id}", status: pending}}

  - route:
      - GET /v1alpha2/mem9s/imports
      - GET /v1alpha2/mem9s/imports/{id}
      - GET /v1alpha1/mem9s/{tenant}/imports
      - GET /v1alpha1/mem9s/{tenant}/imports/{id}
    operation: read
