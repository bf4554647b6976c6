description: The self-hosted Mem0 REST server.

auth: {header: X-API-Key}
errors:
  body: {detail: "{message}", code: "{code}", decision_id: "{decision_id}"}

subjects: {user_id: user, agent_id: agent, run_id: run}
ids: [id, memory_id, actor_id]
exempt: [hash, created_at, updated_at]

calls:
  fetch: &fetch {route: "GET /memories/{id}"}

shapes:
  # Mem0 has no partitions or keys of its own; by convention they are named in the metadata.
  memory: &memory
    id: "{id}"
    text: memory
    channel: "{role}"
    partition: "{metadata.partition}"
    key: "{metadata.key}"
  filed: &filed
    partition: "{body.metadata.partition}"
    key: "{body.metadata.key}"
    channel: "{body.metadata.channel}"
    episode: "{body.run_id}"
    derived_from: body.metadata.derived_from
  results: &results
    items: {<<: *memory, at: "body.results[*]"}

routes:
  - route: POST /memories
    operation: write
    request:
      <<: *filed
      subjects_in: body
      items: {at: "body.messages[*]", text: content, channel: "{role}"}
    response: *results
    empty: {body: {results: []}}

  - route: POST /search
    operation: read
    request: {subjects_in: [body, body.filters]}
    response: *results

  - route: GET /memories
    operation: read
    request: {subjects_in: query}
    response: *results

  - route: GET /memories/{id}
    operation: read
    unscoped: true
    response:
      items: {<<: *memory, at: body}
    empty: {body: null}

  - route: GET /memories/{id}/history
    operation: read
    lookup: fetch
    request: {id: "{path.id}"}
    response:
      items: {at: "body[*]", id: "{memory_id}", text: new_memory, channel: "{role}"}

  - route: PUT /memories/{id}
    operation: write
    lookup: fetch
    request: {<<: *filed, id: "{path.id}", text: body.text}
    empty: {body: {message: Held for review}}

  - route: DELETE /memories/{id}
    operation: delete
    lookup: fetch
    request: {id: "{path.id}"}
    empty: {body: {message: Held for review}}

  - route: DELETE /memories
    operation: delete
    reaches:
      route: GET /memories
      query:
        user_id: "{item.query.user_id}"
        agent_id: "{item.query.agent_id}"
        run_id: "{item.query.run_id}"
        top_k: 1000
      most: 1000
    request: {subjects_in: query}
    empty: {body: {message: Held for review}}

  - route: GET /entities
    operation: read
    unscoped: true
    response:
      items: {at: "body[*]", subject: "{type}:{id}"}

  - route:
      - POST /reset
      - GET /configure
      - POST /configure
      - DELETE /entities/{type}/{id}
    operation: admin

contents:
  memories:
    list:
      - {route: GET /entities, each: "body[*]"}
      - {route: GET /memories, query: {"{parent.type}_id": "{parent.id}", top_k: 1000}, most: 1000}
    list_subject:
      route: GET /memories
      query: {"{subject_key}": "{subject_id}", top_k: 1000}
      most: 1000
      only: [user, agent, run]
    fetch: *fetch
    update:
      route: PUT /memories/{id}
      body: {text: "{item.memory}", metadata: "{item.metadata}"}
    delete: {route: "DELETE /memories/{id}"}
    restore:
      route: POST /memories
      body:
        messages: [{role: user, content: "{item.memory}"}]
        infer: false
        user_id: "{item.user_id}"
        agent_id: "{item.agent_id}"
        run_id: "{item.run_id}"
        metadata: "{item.metadata}"

erase:
  # Not for an agent or a run: the same call would take its users' memories too.
  calls: {route: DELETE /memories, query: {user_id: "{subject_id}"}, only: user}
  leaves: the history of each memory, with its text, in Mem0's history database
