description: >-
  Chroma's v2 API. The subject is the collection, by its id: `collection:<uuid>`. Records are
  addressed by that id alone, so a tenant or a database in the path confines nothing.
  Clients embed before memsieve sees the text; to have writes redacted instead of refused, give
  the backend `embeddings`.

auth: {header: X-Chroma-Token}
# The client raises the class that `error` names.
errors:
  kinds: {403: AuthorizationError, 404: NotFoundError, 429: RateLimitError, default: ChromaError}
  body: {error: "{kind}", message: "{message}", code: "{code}", decision_id: "{decision_id}"}

# The last three are conventions in metadata. Naming them keeps filters on them working.
subjects: {input_collection_id: collection, user_id: user, agent_id: agent, run_id: run}
ids: [id, ids, name, new_name, tenant, database, databases, include]
exempt: [embedding, query_embeddings]

calls:
  named: {route: "GET /api/v2/tenants/{tenant}/databases/{database}/collections/{id}"}

shapes:
  own: &own {subject: "collection:{path.collection}"}
  record: &record {id: "{id}", text: document, vector: embedding}
  records: &records
    <<: *record
    columns:
      id: body.ids
      document: body.documents
      metadata: body.metadatas
      embedding: body.embeddings
      uri: body.uris
  collection: &collection {id: "{id}", subject: "collection:{id}"}
  by_id: &by_id
    ids: ["{id}"]
  whole: &whole
    <<: *by_id
    documents: ["{item.document}"]
    metadatas: ["{item.metadata}"]
    embeddings: ["{item.embedding}"]
    uris: ["{item.uri}"]
  page: &page
    limit: 200
    offset: "{next}"
    include: [documents, metadatas, embeddings, uris]

# Chroma cannot list its tenants. For another than the default one, extend this profile.
contents:
  records:
    list:
      - route: GET /api/v2/tenants/default_tenant/databases
        each: body[*]
      - route: GET /api/v2/tenants/default_tenant/databases/{parent.name}/collections
        query: {limit: 100, offset: "{next}"}
        paging: offset
        each: body[*]
      - route: POST /api/v2/tenants/default_tenant/databases/{parent.database}/collections/{parent.id}/get
        body: *page
        paging: offset
    fetch:
      route: POST /api/v2/tenants/default_tenant/databases/default_database/collections/{subject_id}/get
      body: *by_id
    update:
      route: POST /api/v2/tenants/default_tenant/databases/{parent.database}/collections/{parent.id}/update
      body: *whole
    delete:
      route: POST /api/v2/tenants/default_tenant/databases/{parent.database}/collections/{parent.id}/delete
      body: *by_id
    restore:
      route: POST /api/v2/tenants/default_tenant/databases/{parent.database}/collections/{parent.id}/add
      body: *whole

erase:
  leaves:
    - the collection's name and metadata, its forks, and Chroma's write-ahead log until it is pruned
    - records that name the subject only in their metadata

routes:
  - route:
      - GET /api/v2/heartbeat
      - GET /api/v2/healthcheck
      - GET /api/v2/version
      - GET /api/v2/pre-flight-checks
      - GET /api/v2/auth/identity
      - GET /api/v2/tenants/{tenant}
      - GET /api/v2/tenants/{tenant}/databases/{database}
    operation: read
    unscoped: true
    response: {opaque: true}

  - route: POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/add
    operation: write
    request: {<<: *own, items: *records}
    empty: {status: 201, body: {}}

  - route:
      - POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/upsert
      - POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/update
    operation: write
    request: {<<: *own, items: *records}
    empty: {body: {}}

  - route: POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/delete
    operation: delete
    request: *own
    empty: {body: {deleted: 0}}

  - route: POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/get
    operation: read
    request: *own
    response: {items: *records}
    paging: {offset: body.offset}

  - route:
      - POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/query
      - POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/search
    operation: read
    request: *own
    response:
      items:
        <<: *record
        columns:
          id: body.ids[*]
          document: body.documents[*]
          metadata: body.metadatas[*]
          embedding: body.embeddings[*]
          uri: body.uris[*]
          distance: body.distances[*]
          score: body.scores[*]

  - route:
      - GET /api/v2/tenants/{tenant}/databases/{database}/collections/by-id/{name}
      - GET /api/v2/tenants/{tenant}/databases/{database}/collections/{name}
      - GET /api/v2/collections/{name}
    operation: read
    unscoped: true
    response:
      items: {<<: *collection, at: body}

  - route:
      - GET /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/count
      - GET /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/fork_count
      - GET /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/indexing_status
      - GET /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/functions/{name}
    operation: read
    request: *own

  - route: GET /api/v2/tenants/{tenant}/databases/{database}/collections
    operation: read
    unscoped: true
    response:
      items: {<<: *collection, at: "body[*]"}
    paging: {offset: query.offset}

  # With limited scopes, this is `get_or_create_collection` of one that exists.
  - route: POST /api/v2/tenants/{tenant}/databases/{database}/collections
    operation: write
    lookup: named
    request: {id: "{body.name}"}
    empty: &held
      status: 403
      body: {error: AuthorizationError, message: "held for review as {quarantine_id}"}

  - route: PUT /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}
    operation: write
    request: *own
    empty: {body: {}}

  # These name no collection, or make a new one, and so need unlimited scopes.
  - route:
      - GET /api/v2/tenants/{tenant}/databases
      - GET /api/v2/tenants/{tenant}/databases/{database}/collections_count
    operation: read

  - route:
      - POST /api/v2/tenants
      - POST /api/v2/tenants/{tenant}/databases
      - POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/fork
    operation: write
    empty: *held

  # An attached function writes inside the server.
  - route:
      - POST /api/v2/reset
      - PATCH /api/v2/tenants/{tenant}
      - DELETE /api/v2/tenants/{tenant}/databases/{database}
      - DELETE /api/v2/tenants/{tenant}/databases/{database}/collections/{name}
      - POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/functions/attach
      - POST /api/v2/tenants/{tenant}/databases/{database}/collections/{collection}/attached_functions/{name}/detach
    operation: admin
