description: Hindsight's MCP tools, at /mcp/{bank}/ or, with a bank_id in each call, at /mcp/.
extends: mcp

mcp: {paths: ["/mcp/{bank}", /mcp]}

subjects: {bank_id: bank}
ids:
  [id, memory_id, document_id, chunk_id, operation_id, mental_model_id, directive_id, node_id,
   page_id, parent_id, source_fact_ids, tags]
exempt: [timestamp, query_timestamp, mentioned_at, occurred_start, occurred_end, created_at, updated_at]

shapes:
  # X-Bank-Id does not count: a session may keep the bank that it began with.
  bank: &bank {subject: "bank:{path.bank}", subjects_in: body}
  fact: &fact {id: "{id}", text: text}

routes:
  - route: ["TOOL /{bank}/retain", "TOOL /{bank}/sync_retain", TOOL /retain, TOOL /sync_retain]
    operation: write
    request: {<<: *bank, items: {at: body, text: content}}

  - route: ["TOOL /{bank}/update_memory", TOOL /update_memory]
    operation: write
    request: {<<: *bank, items: {at: body, id: "{memory_id}", text: text}}

  - route: ["TOOL /{bank}/create_directive", TOOL /create_directive]
    operation: write
    request: {<<: *bank, items: {at: body, text: content}}

  - route: ["TOOL /{bank}/recall", TOOL /recall]
    operation: read
    request: *bank
    response:
      items:
        - {<<: *fact, at: "body.results[*]"}
        - {<<: *fact, at: body.source_facts.*}
        - {at: body.chunks.*, text: text}
        - {at: body.entities.*}

  - route: ["TOOL /{bank}/list_memories", TOOL /list_memories]
    operation: read
    request: *bank
    response: {items: {<<: *fact, at: "body.items[*]"}, count: body.total}

  - route: ["TOOL /{bank}/get_memory", TOOL /get_memory]
    operation: read
    request: *bank
    response: {items: {<<: *fact, at: body}}

  - route: TOOL /list_banks
    operation: read
    unscoped: true
    response: {items: {at: "body.banks[*]"}, count: body.total}

  - route:
      - TOOL /{bank}/reflect
      - TOOL /{bank}/get_{thing}
      - TOOL /{bank}/list_{things}
      - TOOL /{bank}/search_knowledge_base
      - TOOL /reflect
      - TOOL /get_{thing}
      - TOOL /list_{things}
      - TOOL /search_knowledge_base
    operation: read
    request: *bank
    response: {passages: [text, content, original_text, markdown], count: body.total}

  - route:
      - TOOL /{bank}/delete_bank
      - TOOL /{bank}/clear_memories
      - TOOL /{bank}/update_bank
      - TOOL /delete_bank
      - TOOL /clear_memories
      - TOOL /update_bank
    operation: admin
    request: *bank

  - route:
      - TOOL /{bank}/delete_{thing}
      - TOOL /{bank}/clear_mental_model
      - TOOL /{bank}/invalidate_memory
      - TOOL /delete_{thing}
      - TOOL /clear_mental_model
      - TOOL /invalidate_memory
    operation: delete
    request: *bank

  - route:
      - TOOL /{bank}/create_{thing}
      - TOOL /{bank}/update_{thing}
      - TOOL /{bank}/refresh_mental_model
      - TOOL /{bank}/cancel_operation
      - TOOL /create_{thing}
      - TOOL /update_{thing}
      - TOOL /refresh_mental_model
      - TOOL /cancel_operation
    operation: write
    request: *bank
