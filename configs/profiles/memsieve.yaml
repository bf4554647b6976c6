description: memsieve's built-in store.

foreign: missing

ids: [subject_type, subject_id, key, episode_id, inherit, supersedes, sql, token_budget, tokens]
# The store makes these itself, or refuses any value that is not a time, a number or a fixed word.
exempt:
  [id, valid_from, valid_to, recorded_at, as_of, known_at, version, score, confidence, event, state,
   partition, channel, role, agent, cursor, next]

calls:
  fetch: &fetch {route: "GET /v1/memories/{id}"}

shapes:
  memory: &memory
    id: "{id}"
    subject: "{subject_type}:{subject_id}"
    partition: "{partition}"
    key: "{key}"
    channel: "{channel}"
    episode: "{episode_id}"
    derived_from: metadata.derived_from
    text: content
  one: &one
    items: {<<: *memory, at: body}
  results: &results {<<: *memory, at: "body.results[*]"}
  sources: &sources {<<: *memory, at: "body.results[*].sources[*]"}
  turns: &turns {at: "body.turns[*]", channel: "{role}", text: content}
  in_body: &in_body {subject: "{body.subject_type}:{body.subject_id}"}
  in_query: &in_query {subject: "{query.subject_type}:{query.subject_id}"}
  held: &held {status: 202, body: {quarantine_id: "{quarantine_id}"}}

routes:
  - route: POST /v1/memories
    operation: write
    request: *one
    response: *one
    empty: *held

  - route: GET /v1/memories
    operation: read
    request: *in_query
    response: {items: *results}

  - route: GET /v1/memories/{id}
    operation: read
    unscoped: true
    response: *one

  - route: GET /v1/memories/{id}/history
    operation: read
    unscoped: true
    response: {items: *results}

  - route: PATCH /v1/memories/{id}
    operation: write
    lookup: fetch
    request:
      items: {at: body, channel: "{channel}", episode: "{episode_id}", text: content}
      id: "{path.id}"
    response: *one
    empty: *held

  - route: POST /v1/memories/{id}/restore
    operation: write
    lookup: fetch
    request: {id: "{path.id}"}
    response: *one
    empty: *held

  - route: DELETE /v1/memories/{id}
    operation: delete
    lookup: fetch
    request: {id: "{path.id}"}
    empty: *held

  - route: DELETE /v1/reflections
    operation: delete
    request: {<<: *in_query, partition: reflections}
    empty: *held

  - route: POST /v1/episodes
    operation: write
    request: {<<: *in_body, episode: "{body.episode_id}", items: *turns}
    empty: *held

  - route: GET /v1/episodes
    operation: read
    request: *in_query
    response: {<<: *in_body, episode: "{body.episode_id}", channel: "{body.channel}", items: *turns}

  - route: POST /v1/search
    operation: read
    request: *in_body
    response: {items: [*results, *sources]}

  - route: POST /v1/context
    operation: read
    request: *in_body
    response:
      items:
        - {<<: *memory, at: "body.purpose[*]"}
        - {<<: *memory, at: "body.rules[*]"}
        - *results
        - *sources

  # The rows were screened before the query saw them; the answer is screened again as a backstop.
  - route: POST /v1/sql
    operation: sql
    unscoped: true
    request: *in_body

  - route: GET /openapi.json
    operation: read
    unscoped: true
    response: {opaque: true}

  # The store answers these three only when memsieve itself asks, for an operator.
  - route: GET /v1/sweep
    operation: read
    unscoped: true
    response: {items: *results}

  - route: POST /v1/vetoes
    operation: admin
    request: *in_body

  - route: DELETE /v1/subjects
    operation: admin
    request: *in_query

contents:
  memories:
    list: &sweep
      route: GET /v1/sweep
      query: {cursor: "{next}", limit: 500}
      paging: cursor
      next: body.next
    list_subject: {<<: *sweep, query: {subject: "{subject}", cursor: "{next}", limit: 500}}
    fetch: *fetch
    update:
      route: PATCH /v1/memories/{id}
      body: {content: "{item.content}", metadata: "{item.metadata}", valid_from: "{item.valid_from}"}
    delete: {route: "DELETE /v1/memories/{id}"}
    restore:
      route: POST /v1/memories
      body:
        subject_type: "{subject_type}"
        subject_id: "{subject_id}"
        content: "{item.content}"
        partition: "{item.partition}"
        channel: "{item.channel}"
        key: "{item.key}"
        metadata: "{item.metadata}"
        episode_id: "{item.episode_id}"
        confidence: "{item.confidence}"
        extractor_version: "{item.extractor_version}"
        valid_from: "{item.valid_from}"
        valid_to: "{item.valid_to}"

erase:
  calls:
    route: DELETE /v1/subjects
    query: {subject_type: "{subject_type}", subject_id: "{subject_id}"}
  leaves_at: body.not_removed
