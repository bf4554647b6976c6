description: >-
  The open-source Redis Agent Memory Server. The subject is `user:<user_id>`, and the namespace is
  the partition.

errors:
  body: {detail: "{message}", code: "{code}", decision_id: "{decision_id}"}

subjects: {user_id: user}
ids: [id, session_id, sessions, namespace, memory_ids, pinned_ids, deleted_ids, extracted_from, view_id]
exempt: [memory_hash, created_at, updated_at, last_accessed, persisted_at, event_date, now]

calls:
  fetch: {route: "GET /v1/long-term-memory/{id}"}
  session:
    route: GET /v1/working-memory/{session}
    query: {user_id: "{item.body.user_id}", namespace: "{item.body.namespace}"}

shapes:
  memory: &memory
    at: body.memories[*]
    id: "{id}"
    text: text
    partition: "{namespace}"
    episode: "{session_id}"
    derived_from: extracted_from
  session: &session
    subjects_in: body
    partition: "{body.namespace}"
    passages: context
    items:
      - {at: "body.messages[*]", id: "{id}", text: content, channel: "{role}"}
      - *memory
  held: &held {body: {status: ok}}
  search: &search {route: POST /v1/long-term-memory/search, paging: offset, next: body.next_offset}

contents:
  memories:
    list: {<<: *search, body: {text: "", limit: 100, offset: "{next}"}}
    list_subject:
      <<: *search
      body: {text: "", limit: 100, offset: "{next}", user_id: {eq: "{subject_id}"}}
      only: user
    fetch: {route: "GET /v1/long-term-memory/{id}"}
    update:
      route: PATCH /v1/long-term-memory/{id}
      body: {text: "{item.text}", topics: "{item.topics}", entities: "{item.entities}"}
    delete: {route: DELETE /v1/long-term-memory, query: {memory_ids: "{id}"}}
    restore: {route: POST /v1/long-term-memory/, body: {memories: ["{item}"], deduplicate: false}}

erase:
  leaves: [working memory until it expires or is deleted, summary views until they run again]

routes:
  # Long-term memory. The caller chooses each id, and an existing one is overwritten.
  - route: POST /v1/long-term-memory/
    operation: write
    lookup: fetch
    if_new: "user:{user_id}"
    request: {items: *memory}
    empty: *held

  - route: POST /v1/long-term-memory/search
    operation: read
    paging:
      filler: {id: withheld, text: "[WITHHELD]", dist: 1}
      next: body.next_offset
    request: {subjects_in: body}
    response: {items: *memory, count: body.total}

  - route: GET /v1/long-term-memory/{id}
    operation: read
    unscoped: true
    response:
      items: {<<: *memory, at: body}
    empty: {status: 404, body: {detail: Memory not found}}

  - route: PATCH /v1/long-term-memory/{id}
    operation: write
    lookup: fetch
    request: {id: "{path.id}", text: body.text, partition: "{body.namespace}"}
    response:
      items: {<<: *memory, at: body}
    empty: {body: {id: "{path.id}", text: ""}}

  - route: DELETE /v1/long-term-memory
    operation: delete
    lookup: fetch
    request:
      repeated: memory_ids
      items: {at: "query.memory_ids[*]", id: "{.}"}
    empty: *held

  # These choose their own victims, past any check of single memories.
  - route: [POST /v1/long-term-memory/forget, POST /v1/long-term-memory/compact]
    operation: admin

  # Working memory. The client appends by reading all of it and writing all of it back.
  - route: PUT /v1/working-memory/{session}
    operation: write
    preserve: session
    request: {<<: *session, episode: "{path.session}"}
    response: *session
    empty:
      body:
        session_id: "{path.session}"
        user_id: "{body.user_id}"
        namespace: "{body.namespace}"
        messages: []
        memories: []

  - route: GET /v1/working-memory/{session}
    operation: read
    request: {subjects_in: query}
    response: *session

  - route: DELETE /v1/working-memory/{session}
    operation: delete
    reaches:
      route: GET /v1/working-memory/{session}
      query: {user_id: "{item.query.user_id}", namespace: "{item.query.namespace}"}
    request: {subjects_in: query, partition: "{query.namespace}"}
    empty: *held

  - route: GET /v1/working-memory/
    operation: read
    request: {subjects_in: query}

  # A search takes the session's user if it names none; a session never takes the search's.
  - route: POST /v1/memory/prompt
    operation: read
    request:
      subject: "user:{body.session.user_id}"
      items: [{at: body.session}, {at: body.long_term_search}]
    response:
      passages: text
      items:
        - {at: "body.messages[*]", text: content.text, channel: "{role}"}
        - {<<: *memory, at: "body.long_term_memories[*]"}

  # Summary views
  - route: GET /v1/summary-views/{view}/partitions
    operation: read
    unscoped: true
    response:
      passages: summary
      items: {at: "body[*]", subject: "user:{group.user_id}", text: summary}

  - route: POST /v1/summary-views/{view}/partitions/run
    operation: read
    request: {subjects_in: body.group}
    response: {passages: summary}

  - route: [GET /v1/summary-views, "GET /v1/summary-views/{view}", "GET /v1/tasks/{task}"]
    operation: read

  - route:
      - POST /v1/summary-views
      - POST /v1/summary-views/{view}/run
      - DELETE /v1/summary-views/{view}
    operation: admin

  - route: GET /v1/health
    operation: read
    unscoped: true
