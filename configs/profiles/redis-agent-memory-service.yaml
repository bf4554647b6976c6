description: >-
  Redis's hosted Agent Memory service. The subject is `user:<ownerId>`, in whichever store. A session
  belongs to the actor of its first event.

# The client fails to parse an error whose type is not the one that goes with its status.
errors:
  kinds:
    400: /errors/invalid-data
    401: /errors/authentication-failed
    403: /errors/insufficient-permissions
    404: /errors/resource-not-found
    408: /errors/timeout
    413: /errors/payload-too-large
    429: /errors/too-many-requests
    default: /errors/unexpected-error
  body: {type: "{kind}", title: "{code}", status: "{status}", detail: "{message}", instance: "{decision_id}"}

subjects: {ownerId: user, filterOwnerId: user}
ids:
  - id
  - memoryIds
  - sessionId
  - eventId
  - actorId
  - namespace
  - namespaceRef
  - created
  - deleted
  - moved
  - pageToken
  - nextPageToken
exempt: [createdAt, updatedAt, systemTimestamp]

calls:
  fetch: {route: "GET /v1/stores/{store}/long-term-memory/{id}"}
  session: {route: "GET /v1/stores/{store}/session-memory/{id}"}

shapes:
  memory: &memory
    id: "{id}"
    text: text
    partition: "{namespace}"
    subpartitions: namespaceRef.name
    episode: "{sessionId}"
  event: &event {id: "{eventId}", text: content, channel: "{role}"}
  by_ids: &by_ids
    items: {at: "body.memoryIds[*]", id: "{.}"}
  missing: &missing {status: 404, body: {type: /errors/resource-not-found, title: Not found, status: 404}}

erase:
  leaves: "everything in Redis: the service cannot list its stores, so extend this profile with `contents`"

routes:
  - route: POST /v1/stores/{store}/long-term-memory
    operation: write
    lookup: fetch
    if_new: "user:{ownerId}"
    request:
      items: {<<: *memory, at: "body.memories[*]"}
    empty: {status: 201, body: {created: []}}

  # With `filterOp: any` the owner in a filter confines nothing, so each result must name its own.
  - route: POST /v1/stores/{store}/long-term-memory/search
    operation: read
    unscoped: true
    paging: {cursor: body.pageToken, next: body.nextPageToken}
    response:
      items: {<<: *memory, at: "body.items[*]"}

  - route: GET /v1/stores/{store}/long-term-memory/{id}
    operation: read
    unscoped: true
    response:
      items: {<<: *memory, at: body}
    empty: *missing

  - route:
      - PATCH /v1/stores/{store}/long-term-memory/{id}
      - PATCH /v1/stores/{store}/long-term-memory/{id}/fields
    operation: write
    lookup: fetch
    request: {id: "{path.id}", text: body.text, partition: "{body.namespace}"}
    response:
      items: {<<: *memory, at: body}
    empty: {body: {id: "{path.id}", text: "", createdAt: "{now}", updatedAt: "{now}"}}

  - route: POST /v1/stores/{store}/long-term-memory/move
    operation: write
    lookup: fetch
    request: *by_ids
    empty: {body: {moved: []}}

  - route: DELETE /v1/stores/{store}/long-term-memory
    operation: delete
    lookup: fetch
    request: *by_ids
    empty: {body: {deleted: []}}

  - route: POST /v1/stores/{store}/session-memory/events
    operation: write
    lookup: session
    if_new: "user:{body.actorId}"
    request:
      id: "{body.sessionId}"
      episode: "{body.sessionId}"
      text: body.content
      channel: "{body.role}"
      partition: "{body.namespace}"
    response:
      items: {<<: *event, at: body.event}
    empty:
      status: 201
      body:
        event:
          eventId: "{quarantine_id}"
          actorId: "{body.actorId}"
          # With a second hole, it is "" and not null where the request names no session.
          sessionId: "{body.sessionId}{none}"
          role: "{body.role}"
          content: []
          createdAt: "{now}"
          systemTimestamp: "{now}"

  - route: GET /v1/stores/{store}/session-memory/{id}
    operation: read
    unscoped: true
    response:
      subjects_in: body
      partition: "{body.namespace}"
      subpartitions: body.namespaceRef.name
      items: {<<: *event, at: "body.events[*]"}

  - route: GET /v1/stores/{store}/session-memory/{id}/events/{event}
    operation: read
    within: session
    response:
      items: {<<: *event, at: body.event}
    empty: *missing

  - route:
      - DELETE /v1/stores/{store}/session-memory/{id}
      - DELETE /v1/stores/{store}/session-memory/{id}/events/{event}
    operation: delete
    within: session
    reaches: {route: "GET /v1/stores/{store}/session-memory/{id}"}
    empty: {status: 204}

  - route: GET /v1/stores/{store}/session-memory
    operation: read
    request: {subject: "user:{query.filterOwnerId}"}

  - route: ["GET /v1/stores/{store}/namespaces", "GET /v1/stores/{store}/namespaces/{id}"]
    operation: read
    unscoped: true
    response:
      items: [{at: "body.items[*]"}, {at: body.namespace}]

  - route: POST /v1/stores/{store}/namespaces
    operation: write
    request: {subject: "user:{body.ownerId}", partition: "{body.name}"}
    empty: {status: 403, body: {type: /errors/insufficient-permissions, title: Held for review, status: 403}}

  - route: ["PATCH /v1/stores/{store}/namespaces/{id}", "DELETE /v1/stores/{store}/namespaces/{id}"]
    operation: admin

  - route: [GET /health, "GET /v1/stores/{store}/health"]
    operation: read
    unscoped: true
