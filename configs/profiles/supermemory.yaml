description: >-
  Supermemory, as `supermemory` 5 speaks to it. The subject is `namespace:<namespace>`.

errors:
  body: {error: "{message}", details: "{code}", decision_id: "{decision_id}"}

ids: [id, ids, documentId, namespace, moveTo]
exempt: [date]

shapes:
  namespace: &namespace {subject: "namespace:{path.namespace}"}
  filed: &filed {id: "{id}", partition: "{metadata.partition}", key: "{metadata.key}"}
  document: &document {<<: *filed, text: content}
  memory: &memory {<<: *filed, text: memory}
  missing: &missing {status: 404, body: {error: Not found}}
  pages: &pages {query: {page: "{next}", limit: 100}, paging: page}
  namespaces: &namespaces {<<: *pages, route: GET /ns, each: "body.namespaces[*]"}
  by_id: &by_id {route: "GET /ns/{namespace}/document/{id}"}
  all_of_it: &all_of_it
    - {<<: *pages, route: "POST /ns/{namespace}/list/documents", body: {}}
    - {<<: *pages, route: "POST /ns/{namespace}/list/memories", body: {}}

contents:
  documents:
    list:
      - *namespaces
      - {<<: *pages, route: "POST /ns/{parent.namespace}/list/documents", body: {include: {content: true}}}
    list_subject:
      <<: *pages
      route: POST /ns/{subject_id}/list/documents
      body: {include: {content: true}}
      only: namespace
    update:
      route: PATCH /ns/{subject_id}/document/{id}
      body: {content: "{item.content}", metadata: "{item.metadata}"}
    delete: {route: "DELETE /ns/{subject_id}/document", body: {ids: ["{id}"]}}
    restore:
      route: POST /ns/{subject_id}/document
      body: {id: "{id}", content: "{item.content}", metadata: "{item.metadata}"}
  memories:
    list: [*namespaces, {<<: *pages, route: "POST /ns/{parent.namespace}/list/memories", body: {}}]
    list_subject: {<<: *pages, route: "POST /ns/{subject_id}/list/memories", body: {}, only: namespace}
    delete: {route: "DELETE /ns/{subject_id}/memories", body: {ids: ["{id}"]}}

erase:
  calls: {route: "DELETE /ns/{subject_id}", only: namespace}

routes:
  - route:
      - POST /ns/{namespace}/document
      - PATCH /ns/{namespace}/document/{id}
    operation: write
    reaches: *by_id
    request:
      <<: *namespace
      id: "{path.id}"
      items: {<<: *document, at: body}
    response: &queued {id: "{body.id}"}
    empty: &held {body: {id: "{quarantine_id}", status: queued}}

  - route: POST /ns/{namespace}/document/batch
    operation: write
    reaches: *by_id
    request: {<<: *namespace, items: {<<: *document, at: "body.documents[*]"}}
    empty: {body: {results: [], count: 0, failed: 0}}

  - route:
      - POST /ns/{namespace}/document/file
      - POST /ns/{namespace}/document/file/{id}
      - PATCH /ns/{namespace}/document/file/{id}
    operation: write
    reaches: *by_id
    request: {<<: *namespace, id: "{path.id}", text: body.file}
    response: *queued
    empty: *held

  - route: POST /ns/{namespace}/search
    operation: read
    request: *namespace
    response:
      items: {<<: *memory, at: "body.results[*]"}

  - route: POST /ns/{namespace}/profile
    operation: read
    request: *namespace
    response:
      items:
        - {<<: *memory, at: "body.profile.static[*]"}
        - {<<: *memory, at: "body.profile.dynamic[*]"}
        - {<<: *memory, at: "body.profile.buckets.*[*]"}

  - route: POST /ns/{namespace}/list/{type}
    operation: read
    request: *namespace
    response:
      items:
        - {<<: *document, at: "body.documents[*]"}
        - {<<: *document, at: "body.chunks[*]"}
        - {<<: *memory, at: "body.memories[*]"}
      count: body.pagination.totalItems

  - route: GET /ns/{namespace}/document/{id}
    operation: read
    request: *namespace
    response:
      items:
        - {<<: *document, at: body}
        - {<<: *document, at: "body.chunks[*]"}
        - {<<: *memory, at: "body.memories[*]"}
    empty: *missing

  - route: GET /ns/{namespace}/memories/{id}
    operation: read
    request: *namespace
    response:
      items: [{<<: *memory, at: body}, {<<: *memory, at: "body.included.related.*[*]"}]
    empty: *missing

  - &forget
    route: DELETE /ns/{namespace}/document
    operation: delete
    reaches: *by_id
    request: {<<: *namespace, items: {at: "body.ids[*]", id: "{.}"}}
    response: &forgotten
      items: {<<: *memory, at: "body.matches[*]"}
    empty: &none_forgotten {body: {count: 0, errors: [], matches: []}}

  - <<: *forget
    route: DELETE /ns/{namespace}/memories
    reaches: {route: "GET /ns/{namespace}/memories/{id}"}

  # The server chooses what matches, so it could be any of them.
  - route: DELETE /ns/{namespace}/memories/semantic
    operation: delete
    reaches: *all_of_it
    request: *namespace
    response: *forgotten
    empty: *none_forgotten

  - route: GET /ns
    operation: read
    unscoped: true
    response:
      items: {at: "body.namespaces[*]", subject: "namespace:{namespace}"}
      count: body.pagination.totalItems

  - route:
      - GET /ns/{namespace}
      - GET /ns/{namespace}/profile/buckets
      - GET /ns/{namespace}/connectors
      - GET /ns/{namespace}/connectors/{id}
      - POST /ns/{namespace}/list/documents/memory-counts
    operation: read
    request: *namespace

  - route: ["PATCH /ns/{namespace}", "PUT /ns/{namespace}/profile/buckets"]
    operation: write
    request: *namespace
    empty:
      body: {namespace: "{path.namespace}", system: {createdAt: "{now}", updatedAt: "{now}"}, buckets: {}}

  - route: DELETE /ns/{namespace}
    operation: delete
    reaches: *all_of_it
    request: {subject: ["namespace:{path.namespace}", "namespace:{query.moveTo}"]}

  - route: DELETE /ns/{namespace}/profile/buckets
    operation: delete
    request: *namespace

  - route: [GET /organization, GET /connectors]
    operation: read

  - route: POST /feedback
    operation: write
    empty: {body: {id: "{quarantine_id}", remaining: 0}}

  # A connector brings in text that never crosses the firewall.
  - route:
      - PATCH /organization
      - POST /ns/{namespace}/connectors
      - POST /ns/{namespace}/connectors/{id}/sync
      - PATCH /ns/{namespace}/connectors/{id}
      - DELETE /ns/{namespace}/connectors/{id}
    operation: admin
