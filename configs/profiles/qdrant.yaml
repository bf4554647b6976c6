description: >-
  Qdrant's REST API; gRPC goes around it. The subject is the collection, by the name or alias that
  the caller uses: `collection:notes`. Clients embed before memsieve sees the text; to have writes
  redacted instead of refused, give the backend `embeddings`. No payload key is standard, so all
  of a payload's strings are then embedded together.

auth: {header: Api-Key}
errors:
  body: {status: {error: "{message}", code: "{code}", decision_id: "{decision_id}"}, time: 0}

# The first three reach into another collection. The rest are conventions in payloads.
subjects:
  with_lookup: collection
  lookup_from: collection
  init_from: collection
  user_id: user
  agent_id: agent
  run_id: run
ids: [id, ids, points, offset, shard_key, using, key, keys, group_by, field_name]
exempt: [vector, version]

shapes:
  own: &own {subject: "collection:{path.collection}"}
  point: &point {id: "{id}", text: payload, vector: vector}
  acknowledged: &acknowledged {operation_id: null, status: acknowledged}
  held: &held {body: {result: *acknowledged, status: ok, time: 0}}
  scroll: &scroll
    body: {limit: 200, offset: "{next}", with_payload: true, with_vector: true}
    paging: cursor
    next: body.result.next_page_offset
  upsert: &upsert
    route: PUT /collections/{subject_id}/points
    query: {wait: true}
    body:
      points: [{id: "{item.id}", vector: "{item.vector}", payload: "{item.payload}"}]

contents:
  points:
    list:
      - {route: GET /collections, each: "body.result.collections[*]"}
      - {<<: *scroll, route: "POST /collections/{parent.name}/points/scroll"}
    list_subject: {<<: *scroll, route: "POST /collections/{subject_id}/points/scroll", only: collection}
    fetch: {route: "GET /collections/{subject_id}/points/{id}"}
    update: *upsert
    restore: *upsert
    delete:
      route: POST /collections/{subject_id}/points/delete
      query: {wait: true}
      body: {points: ["{item.id}"]}

erase:
  calls:
    route: POST /collections/{subject_id}/points/delete
    only: collection
    query: {wait: true}
    body: {filter: {}}
  leaves:
    - snapshots, and Qdrant's write-ahead log until it is truncated
    - points that name the subject only in their payload

routes:
  - route: [GET /, GET /healthz, GET /livez, GET /readyz]
    operation: read
    unscoped: true
    response: {opaque: true}

  - route: PUT /collections/{collection}/points
    operation: write
    request:
      <<: *own
      items:
        - {<<: *point, at: "body.points[*]"}
        - <<: *point
          columns: {id: body.batch.ids, vector: body.batch.vectors, payload: body.batch.payloads}
    empty: *held

  - route:
      - POST /collections/{collection}/points/payload
      - PUT /collections/{collection}/points/payload
    operation: write
    request: {<<: *own, text: body.payload}
    empty: *held

  - route: PUT /collections/{collection}/points/vectors
    operation: write
    request:
      <<: *own
      items: {at: "body.points[*]", id: "{id}"}
    empty: *held

  - route: POST /collections/{collection}/points/batch
    operation: write
    request:
      <<: *own
      items:
        - {at: "body.operations[*]"}
        - {<<: *point, at: "body.operations[*].upsert.points[*]"}
        - <<: *point
          columns:
            id: body.operations[*].upsert.batch.ids
            vector: body.operations[*].upsert.batch.vectors
            payload: body.operations[*].upsert.batch.payloads
        - {at: "body.operations[*].update_vectors.points[*]", id: "{id}"}
        # Items, so that `ids` holds for the points that they name.
        - {at: "body.operations[*].set_payload", text: payload}
        - {at: "body.operations[*].overwrite_payload", text: payload}
        - {at: "body.operations[*].delete"}
        - {at: "body.operations[*].delete_payload"}
        - {at: "body.operations[*].clear_payload"}
        - {at: "body.operations[*].delete_vectors"}
    empty: {body: {result: [*acknowledged], status: ok, time: 0}}

  - route:
      - POST /collections/{collection}/points/delete
      - POST /collections/{collection}/points/payload/delete
      - POST /collections/{collection}/points/payload/clear
      - POST /collections/{collection}/points/vectors/delete
    operation: delete
    request: *own
    empty: *held

  - route: GET /collections/{collection}/points/{id}
    operation: read
    request: *own
    response:
      items: {<<: *point, at: body.result}
    empty: {status: 404, body: {status: {error: "Not found: no such point"}, time: 0}}

  # The client has dropped search, recommend and discover, which older ones still call.
  - route:
      - POST /collections/{collection}/points
      - POST /collections/{collection}/points/search
      - POST /collections/{collection}/points/recommend
      - POST /collections/{collection}/points/discover
    operation: read
    request: *own
    response:
      items: {<<: *point, at: "body.result[*]"}

  - route:
      - POST /collections/{collection}/points/search/batch
      - POST /collections/{collection}/points/recommend/batch
      - POST /collections/{collection}/points/discover/batch
    operation: read
    request: *own
    response:
      items: {<<: *point, at: "body.result[*][*]"}

  - route:
      - POST /collections/{collection}/points/query
      - POST /collections/{collection}/points/scroll
    operation: read
    request: *own
    response:
      items: {<<: *point, at: "body.result.points[*]"}

  - route: POST /collections/{collection}/points/query/batch
    operation: read
    request: *own
    response:
      items: {<<: *point, at: "body.result[*].points[*]"}

  - route:
      - POST /collections/{collection}/points/query/groups
      - POST /collections/{collection}/points/search/groups
      - POST /collections/{collection}/points/recommend/groups
    operation: read
    request: *own
    response:
      items:
        - {at: "body.result.groups[*]", text: lookup.payload, vector: lookup.vector}
        - {<<: *point, at: "body.result.groups[*].hits[*]"}

  - route:
      - POST /collections/{collection}/facet
      - POST /collections/{collection}/points/count
      - POST /collections/{collection}/points/search/matrix/pairs
      - POST /collections/{collection}/points/search/matrix/offsets
      - GET /collections/{collection}
      - GET /collections/{collection}/exists
      - GET /collections/{collection}/aliases
      - GET /collections/{collection}/cluster
      - GET /collections/{collection}/optimizations
      - GET /collections/{collection}/shards
    operation: read
    request: *own

  - route: GET /collections
    operation: read
    unscoped: true
    response:
      items: {at: "body.result.collections[*]", subject: "collection:{name}"}

  - route: GET /aliases
    operation: read
    unscoped: true
    response:
      items: {at: "body.result.aliases[*]", subject: "collection:{collection_name}"}

  - route:
      - PUT /collections/{collection}
      - PATCH /collections/{collection}
    operation: write
    request: *own
    empty: {body: {result: false, status: ok, time: 0}}

  - route:
      - PUT /collections/{collection}/index
      - PUT /collections/{collection}/vectors/{name}
      - DELETE /collections/{collection}/index/{name}
    operation: write
    request: *own
    empty: *held

  # An alias would lend a collection another's name, and a snapshot is a whole collection unread.
  - route:
      - POST /collections/aliases
      - DELETE /collections/{collection}
      - DELETE /collections/{collection}/vectors/{name}
      - POST /collections/{collection}/cluster
      - PUT /collections/{collection}/shards
      - GET /collections/{collection}/shards/{rest*}
      - POST /collections/{collection}/shards/{rest*}
      - PUT /collections/{collection}/shards/{rest*}
      - DELETE /collections/{collection}/shards/{rest*}
      - GET /collections/{collection}/snapshots
      - POST /collections/{collection}/snapshots
      - GET /collections/{collection}/snapshots/{name}
      - DELETE /collections/{collection}/snapshots/{name}
      - POST /collections/{collection}/snapshots/upload
      - PUT /collections/{collection}/snapshots/recover
      - GET /snapshots
      - POST /snapshots
      - GET /snapshots/{name}
      - DELETE /snapshots/{name}
      - POST /cluster/{rest*}
      - PUT /cluster/{rest*}
      - DELETE /cluster/{rest*}
      - PUT /quotas
      - DELETE /issues
    operation: admin
