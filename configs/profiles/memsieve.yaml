description: memsieve's built-in store.

foreign: missing

ids: [id, subject_type, subject_id, key, episode_id]
exempt: [created_at, updated_at]

calls:
  fetch: {route: "GET /v1/memories/{id}"}

shapes:
  memory: &memory
    id: "{id}"
    subject: "{subject_type}:{subject_id}"
    partition: "{partition}"
    key: "{key}"
    channel: "{channel}"
    episode: "{episode_id}"
    text: content
  held: &held {status: 202, body: {quarantine_id: "{quarantine_id}"}}

routes:
  - route: POST /v1/memories
    operation: write
    request:
      items: {<<: *memory, at: body}
    response:
      items: {<<: *memory, at: body}
    empty: *held

  - route: GET /v1/memories/{id}
    operation: read
    unscoped: true
    response:
      items: {<<: *memory, at: body}

  - route: PATCH /v1/memories/{id}
    operation: write
    lookup: fetch
    request:
      items: {<<: *memory, at: body, id: null}
      id: "{path.id}"
    response:
      items: {<<: *memory, at: body}
    empty: *held

  - route: DELETE /v1/memories/{id}
    operation: delete
    lookup: fetch
    request: {id: "{path.id}"}
    empty: *held

  - route: POST /v1/search
    operation: read
    request: {subject: "{body.subject_type}:{body.subject_id}"}
    response:
      items: {<<: *memory, at: "body.results[*]"}
