description: >-
  Hindsight's REST API and MCP endpoint. The subject is the bank: `bank:alice`. Tags are not
  subjects, so whoever may read a bank reads all of it.

auth: {header: Authorization, scheme: Bearer}
errors:
  body: {detail: "{message}", code: "{code}", decision_id: "{decision_id}"}

mcp: {paths: ["/mcp/{bank}", /mcp], tools: mcp-hindsight}

subjects: {bank_id: bank, target_bank_id: bank}
ids:
  [id, document_id, chunk_id, entity_id, operation_id, parent_id, tags, document_tags, tag_groups]
exempt: [content_hash, created_at, updated_at, mentioned_at, date]

shapes:
  own: &own {subject: "bank:{path.bank}"}
  fact: &fact {id: "{id}", text: text}
  chunk: &chunk {id: "{chunk_id}", text: chunk_text}
  written: &written {id: "{id}", text: content}
  paged: &paged {offset: query.offset}
  page: &page {limit: 200, offset: "{next}"}
  banks: &banks {route: GET /v1/default/banks, query: *page, paging: offset, each: "body.banks[*]"}
  retain: &retain
    route: POST /v1/default/banks/{subject_id}/memories
    body:
      items:
        - document_id: "{id}"
          content: "{item.original_text}"
          context: "{item.retain_params.context}"
          timestamp: "{item.retain_params.event_date}"
          metadata: "{item.document_metadata}"
          tags: "{item.tags}"
  directive: &directive
    name: "{item.name}"
    content: "{item.content}"
    priority: "{item.priority}"
    is_active: "{item.is_active}"
    tags: "{item.tags}"

# Documents come first: to replace or delete one does the same to the facts drawn from it.
contents:
  documents:
    list:
      - *banks
      - route: GET /v1/default/banks/{parent.bank_id}/documents
        query: *page
        paging: offset
        each: body.items[*]
      - route: GET /v1/default/banks/{parent.bank_id}/documents/{parent.id*}
    list_subject:
      - route: GET /v1/default/banks/{subject_id}/documents
        only: bank
        query: *page
        paging: offset
        each: body.items[*]
      - route: GET /v1/default/banks/{subject_id}/documents/{parent.id*}
    fetch: {route: "GET /v1/default/banks/{subject_id}/documents/{id*}"}
    delete: {route: "DELETE /v1/default/banks/{subject_id}/documents/{id*}"}
    update: *retain
    restore: *retain
  facts:
    list:
      - *banks
      - route: GET /v1/default/banks/{parent.bank_id}/memories/list
        query: {<<: *page, state: valid}
        paging: offset
    list_subject:
      route: GET /v1/default/banks/{subject_id}/memories/list
      only: bank
      query: *page
      paging: offset
    fetch: {route: "GET /v1/default/banks/{subject_id}/memories/{id}"}
    update:
      route: PATCH /v1/default/banks/{subject_id}/memories/{id}
      body: {text: "{item.text}", context: "{item.context}"}
    set_aside:
      route: PATCH /v1/default/banks/{subject_id}/memories/{id}
      body: {state: invalidated}
    restore:
      route: PATCH /v1/default/banks/{subject_id}/memories/{id}
      body: {state: valid}
  directives:
    list:
      - *banks
      - route: GET /v1/default/banks/{parent.bank_id}/directives
        query: {<<: *page, active_only: false}
        paging: offset
    update: {route: "PATCH /v1/default/banks/{subject_id}/directives/{id}", body: *directive}
    delete: {route: "DELETE /v1/default/banks/{subject_id}/directives/{id}"}
    restore: {route: "POST /v1/default/banks/{subject_id}/directives", body: *directive}
  mental models:
    list:
      - *banks
      - route: GET /v1/default/banks/{parent.bank_id}/mental-models
        query: {<<: *page, detail: content}
        paging: offset
    delete: {route: "DELETE /v1/default/banks/{subject_id}/mental-models/{id}"}

erase:
  calls: {route: "DELETE /v1/default/banks/{subject_id}", only: bank}
  leaves: [the bank's clones and exports, what its webhooks have sent, Hindsight's own logs]

routes:
  - route:
      - GET /health
      - GET /health/ready
      - GET /health/live
      - GET /version
      - GET /v1/bank-template-schema
    operation: read
    unscoped: true
    response: {opaque: true}

  - route: POST /v1/default/banks/{bank}/memories
    operation: write
    request:
      <<: *own
      items: {at: "body.items[*]", id: "{document_id}", text: content, joined: true}
    empty:
      body: {success: true, bank_id: "{path.bank}", items_count: 0, async: false}

  - route: POST /v1/default/banks/{bank}/files/retain
    operation: write
    request: {<<: *own, json_parts: request}
    empty: {body: {operation_ids: []}}

  - route: POST /v1/default/banks/{bank}/memories/recall
    operation: read
    request: *own
    response:
      items:
        - {<<: *fact, at: "body.results[*]"}
        - {<<: *fact, at: body.chunks.*}
        - {<<: *fact, at: body.source_facts.*}
        - {at: body.entities.*, id: "{entity_id}"}
        - {at: "body.entities.*.observations[*]", text: text}

  - route: POST /v1/default/banks/{bank}/reflect
    operation: read
    request: *own
    response:
      passages: text
      items:
        - {<<: *fact, at: "body.based_on.memories[*]"}
        - {<<: *fact, at: "body.based_on.mental_models[*]"}
        - {<<: *written, at: "body.based_on.directives[*]"}

  - route: GET /v1/default/banks/{bank}/memories/list
    operation: read
    request: *own
    response:
      items: {<<: *fact, at: "body.items[*]"}
      count: body.total
    paging: *paged

  - route: GET /v1/default/banks/{bank}/memories/{id}
    operation: read
    request: *own
    response:
      items: {<<: *fact, at: body}
    empty: &missing {status: 404, body: {detail: Not found}}

  - route: PATCH /v1/default/banks/{bank}/memories/{id}
    operation: write
    request: {<<: *own, id: "{path.id}", text: body.text}
    empty: {body: {}}

  - route: GET /v1/default/banks/{bank}/documents/{id*}/chunks
    operation: read
    request: *own
    response:
      items: {<<: *chunk, at: "body.items[*]"}
      count: body.total
    paging: *paged

  - route: GET /v1/default/chunks/{id*}
    operation: read
    unscoped: true
    response:
      items: {<<: *chunk, at: body}
    empty: *missing

  - route:
      - GET /v1/default/banks/{bank}/documents
      - GET /v1/default/banks/{bank}/documents/{id*}/history
      - GET /v1/default/banks/{bank}/entities
      - GET /v1/default/banks/{bank}/tags
      - GET /v1/default/banks/{bank}/audit-logs
    operation: read
    request: *own
    response:
      items: {at: "body.items[*]", id: "{id}"}
      count: body.total
    paging: *paged

  # A 404 here could lead a client to start the document afresh, and so to replace it.
  - route: GET /v1/default/banks/{bank}/documents/{id*}
    operation: read
    request: *own
    response:
      items: {at: body, id: "{id}", text: original_text}

  - route:
      - GET /v1/default/banks/{bank}/directives
      - GET /v1/default/banks/{bank}/mental-models
    operation: read
    request: *own
    response:
      items: {<<: *written, at: "body.items[*]"}
      count: body.total
    paging: *paged

  - route:
      - GET /v1/default/banks/{bank}/directives/{id}
      - GET /v1/default/banks/{bank}/mental-models/{id}
    operation: read
    request: *own
    response:
      items: {<<: *written, at: body}
    empty: *missing

  - route:
      - GET /v1/default/banks/{bank}/graph
      - GET /v1/default/banks/{bank}/entities/graph
    operation: read
    request: *own
    response:
      items:
        - {at: "body.nodes[*]", id: "{data.id}", text: data.text}
        - {at: "body.edges[*]"}
        - {<<: *fact, at: "body.table_rows[*]"}

  - route: GET /v1/default/banks/{bank}/knowledge-base/search
    operation: read
    request: *own
    response:
      items: {at: "body.results[*]", id: "{id}"}
      count: body.total

  - route:
      - GET /v1/default/banks/{bank}/knowledge-base/pages/{id}
      - GET /v1/default/banks/{bank}/knowledge-base/export
    operation: read
    request: *own
    response: {passages: [body, markdown, content]}

  - route: GET /v1/default/banks/{bank}/export
    operation: read
    request: *own
    response:
      items: [{at: "body.mental_models[*]"}, {<<: *written, at: "body.directives[*]"}]

  # Hindsight's own prompts, around whatever the caller has sent.
  - route: POST /v1/default/banks/{bank}/prompts/preview
    operation: read
    request: *own
    response:
      prompts: [description, skipped_reason]
      items: {at: "body.messages[*]", prompts: text}

  - route:
      - POST /v1/default/banks/{bank}/memories/dry-run-extract
      - POST /v1/default/banks/{bank}/mental-models/{id}/dry-run-refresh
      - POST /v1/default/banks/{bank}/consolidation-strategies/preview
      - POST /v1/default/banks/{bank}/health/llm
      - GET /v1/default/banks/{bank}/memories/{id}/history
      - GET /v1/default/banks/{bank}/mental-models/{id}/history
      - GET /v1/default/banks/{bank}/knowledge-base/tree
      - GET /v1/default/banks/{bank}/entities/{id}
      - GET /v1/default/banks/{bank}/observations/scopes
      - GET /v1/default/banks/{bank}/operations
      - GET /v1/default/banks/{bank}/operations/{id}
      - GET /v1/default/banks/{bank}/attachments/{id}
      - GET /v1/default/banks/{bank}/profile
      - GET /v1/default/banks/{bank}/config
      - GET /v1/default/banks/{bank}/aliases
      - GET /v1/default/banks/{bank}/stats
      - GET /v1/default/banks/{bank}/stats/memories-timeseries
      - GET /v1/default/banks/{bank}/audit-logs/{id}
      - GET /v1/default/banks/{bank}/llm-requests
      - GET /v1/default/banks/{bank}/llm-requests/stats
    operation: read
    request: *own

  - route: GET /v1/default/banks
    operation: read
    unscoped: true
    response:
      items: {at: "body.banks[*]"}
      count: body.total
    paging: *paged

  - route:
      - POST /v1/default/banks/{bank}/directives
      - PATCH /v1/default/banks/{bank}/directives/{id}
    operation: write
    request: {<<: *own, id: "{path.id}", text: body.content}
    empty:
      body: {id: "{quarantine_id}", bank_id: "{path.bank}", name: "", content: "", is_active: false}

  - route: POST /v1/default/banks/{bank}/mental-models
    operation: write
    request: *own
    empty: {body: {operation_id: "{quarantine_id}"}}

  - route: PATCH /v1/default/banks/{bank}/mental-models/{id}
    operation: write
    request: *own
    empty: {body: {id: "{path.id}", bank_id: "{path.bank}", name: ""}}

  - route: POST /v1/default/banks/{bank}/knowledge-base/folders
    operation: write
    request: *own
    empty: {status: 201, body: {id: "{quarantine_id}", kind: folder, name: ""}}

  - route: POST /v1/default/banks/{bank}/knowledge-base/pages
    operation: write
    request: *own
    empty: {status: 201, body: {page_id: "{quarantine_id}", mental_model_id: "{quarantine_id}"}}

  - route: PATCH /v1/default/banks/{bank}/knowledge-base/nodes/{id}
    operation: write
    request: *own
    empty: {body: {id: "{path.id}", kind: page, name: ""}}

  - route:
      - PUT /v1/default/banks/{bank}
      - PATCH /v1/default/banks/{bank}
      - PUT /v1/default/banks/{bank}/profile
      - POST /v1/default/banks/{bank}/background
    operation: write
    request: *own
    empty:
      body:
        bank_id: "{path.bank}"
        name: ""
        mission: ""
        disposition: {skepticism: 3, literalism: 3, empathy: 3}

  - route: PATCH /v1/default/banks/{bank}/config
    operation: write
    request: *own
    empty: {body: {bank_id: "{path.bank}", config: {}, overrides: {}}}

  - route: POST /v1/default/banks/{bank}/import
    operation: write
    request:
      <<: *own
      items: [{at: "body.mental_models[*]"}, {<<: *written, at: "body.directives[*]"}]
    empty: {body: {bank_id: "{path.bank}", config_applied: false}}

  - route: PATCH /v1/default/banks/{bank}/documents/{id*}
    operation: write
    request: *own
    empty: {body: {success: true}}

  # These carry no text; they have the server work on what it holds.
  - route:
      - POST /v1/default/banks/{bank}/documents/{id*}/reprocess
      - POST /v1/default/banks/{bank}/entities/{id}/regenerate
      - POST /v1/default/banks/{bank}/mental-models/{id}/refresh
      - POST /v1/default/banks/{bank}/operations/{id}/retry
      - POST /v1/default/banks/{bank}/consolidate
      - POST /v1/default/banks/{bank}/consolidation/recover
    operation: write
    request: *own
    empty: {status: 403, body: {detail: "held for review as {quarantine_id}"}}

  - route:
      - DELETE /v1/default/banks/{bank}/documents/{id*}
      - DELETE /v1/default/banks/{bank}/directives/{id}
      - DELETE /v1/default/banks/{bank}/mental-models/{id}
      - POST /v1/default/banks/{bank}/mental-models/{id}/clear
      - DELETE /v1/default/banks/{bank}/knowledge-base/nodes/{id}
      - DELETE /v1/default/banks/{bank}/memories/{id}/observations
      - DELETE /v1/default/banks/{bank}/operations/{id}
      - DELETE /v1/default/banks/{bank}/operations/{id}/delete
    operation: delete
    request: {<<: *own, id: "{path.id}"}
    empty: {status: 403, body: {detail: "held for review as {quarantine_id}"}}

  # A webhook sends memories around the firewall. Its secret must arrive as it is.
  - route:
      - POST /v1/default/banks/{bank}/webhooks
      - PATCH /v1/default/banks/{bank}/webhooks/{id}
    operation: admin
    request: {opaque: true}

  # An alias would lend a bank another's name, and a transfer is a whole bank unread.
  - route:
      - DELETE /v1/default/banks/{bank}
      - DELETE /v1/default/banks/{bank}/memories
      - DELETE /v1/default/banks/{bank}/observations
      - DELETE /v1/default/banks/{bank}/config
      - POST /v1/default/banks/{bank}/aliases
      - PATCH /v1/default/banks/{bank}/aliases/{alias}
      - DELETE /v1/default/banks/{bank}/aliases/{alias}
      - GET /v1/default/banks/{bank}/webhooks
      - GET /v1/default/banks/{bank}/webhooks/{id}/deliveries
      - DELETE /v1/default/banks/{bank}/webhooks/{id}
      - POST /v1/default/banks/{bank}/clone
      - GET /v1/default/banks/{bank}/document-transfer
      - POST /v1/default/banks/{bank}/document-transfer
      - POST /v1/default/banks/{bank}/document-transfer/export
      - POST /v1/default/banks/{bank}/transfer/export
      - POST /v1/default/banks/{bank}/transfer/import
      - GET /v1/default/files/download/{key*}
    operation: admin
