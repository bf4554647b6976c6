description: >-
  The Letta server. The subject is whatever a route names by id: `agent:<id>` covers an agent's
  blocks, passages and messages on its own routes. Blocks, archives, folders and conversations can
  be shared, so to name one by id takes `block:<id>` and so on. No route may change, detach or
  delete a block that is `read_only`. What an agent does inside the server is not seen; sweep it.

auth: {header: Authorization, scheme: Bearer}
errors:
  body: {detail: "{message}", code: "{code}", decision_id: "{decision_id}"}

subjects: {agent_id: agent, agent_ids: agent}
# Code and an agent's variables for its tools would not work once redacted.
ids:
  - id
  - label
  - tags
  - identifier_key
  - identifier_keys
  - source_code
  - secrets
  - tool_exec_environment_variables
  - env_vars
exempt: [embedding, created_at, updated_at, date, timestamp]
roles: {assistant_message: agent, reasoning_message: agent, tool_return_message: tool}

quotes:
  value: [<value>, </value>]
# The descriptions that blocks labelled `human` and `persona` get by default.
stock:
  - 59fb6517406d727a3ca85c0c9bbc58d8b68627d4d73a988fb8ca1e2285061788
  - 63f4741b4dc99ba7fe00ca3a6da25d02dd11b97ac4c54f6a1c463b3ff3a9b14c

calls:
  agent: {route: "GET /v1/agents/{agent}", query: {include: agent.blocks}}
  block: {route: "GET /v1/blocks/{block}"}
  labelled: {route: "GET /v1/agents/{agent}/core-memory/blocks/{label}"}
  conversation: {route: "GET /v1/conversations/{conversation}"}
  run: {route: "GET /v1/runs/{run}"}

shapes:
  # Letta does not check that a further id belongs to the agent, so each needs a scope of its own.
  own: &own
    subject:
      - "agent:{path.agent}"
      - "archive:{path.archive}"
      - "block:{path.block}"
      - "folder:{path.folder}"
      - "identity:{path.identity}"
      - "passage:{path.passage}"
      - "tool:{path.tool}"
      - "conversation:{query.conversation_id}"
      - "conversation:{body.conversation_id}"
      - "group:{query.group_id}"
      - "block:{body.block_ids[*]}"
      - "folder:{body.folder_ids[*]}"
      - "folder:{body.source_ids[*]}"
      - "identity:{body.identity_ids[*]}"
      - "message:{body.message_ids[*]}"
      - "tool:{body.tool_ids[*]}"
  after: &after {after: query.after}
  block: &block {id: "{id}", key: "{label}", text: value, read_only: read_only}
  passage: &passage {id: "{id}", text: text, vector: embedding}
  tool: &tool {id: "{id}", prompts: [name, description, source_code]}
  agent: &agent
    id: "{id}"
    subject: "agent:{id}"
    prompts: [system, prompt]
    read_only: blocks[*].read_only
  one_agent: &one_agent
    passages: value
    items:
      - {<<: *agent, at: body}
      - {<<: *block, at: "body.blocks[*]"}
      - {<<: *block, at: "body.memory.blocks[*]"}
      - {<<: *block, at: "body.memory.file_blocks[*]"}
      - {<<: *tool, at: "body.tools[*]"}
  one_block: &one_block
    passages: value
    items: {<<: *block, at: body}
  said: &said
    <<: *own
    prompts: [override_system, description]
    text: body.input
    items: {at: "body.messages[*]", text: content, channel: "{role}"}
  message: &message {id: "{id}", text: content, channel: "{message_type}"}
  history: &history
    passages: value
    items:
      - {at: "body[*]", id: "{id}", where: {message_type: system_message}, prompts: content}
      - {<<: *message, at: "body[*]"}
  transcript: &transcript {id: "{id}", where: {role: system}, prompts: [text, content]}
  no_reply: &no_reply
    body:
      messages: []
      stop_reason: {message_type: stop_reason, stop_reason: cancelled}
      usage: {message_type: usage_statistics, step_count: 0}
  no_block: &no_block {body: {id: "{quarantine_id}", label: "{body.label}", value: ""}}
  # For what a client goes on to use by its id, a made-up success would only fail later.
  held: &held {status: 403, body: {detail: "held for review as {quarantine_id}"}}
  page: &page {query: {limit: 50, after: "{next}"}, paging: last_id}
  agents: &agents {<<: *page, route: GET /v1/agents/, each: "body[*]"}
  edit: &edit
    route: PATCH /v1/blocks/{id}
    body: {value: "{item.value}", description: "{item.description}", metadata: "{item.metadata}"}

# Passages cannot be edited, so a sweep reports those that need redaction and leaves them.
contents:
  attached blocks:
    list: [*agents, {<<: *page, route: "GET /v1/agents/{parent.id}/core-memory/blocks"}]
    list_subject: {<<: *page, route: "GET /v1/agents/{subject_id}/core-memory/blocks", only: agent}
    fetch: {route: "GET /v1/blocks/{id}"}
    update: *edit
    set_aside: {route: "PATCH /v1/agents/{subject_id}/core-memory/blocks/detach/{id}"}
    restore: {route: "PATCH /v1/agents/{subject_id}/core-memory/blocks/attach/{id}"}
  blocks:
    list:
      route: GET /v1/blocks/
      query: {limit: 50, after: "{next}", connected_to_agents_count_eq: 0}
      paging: last_id
    list_subject: {route: "GET /v1/blocks/{subject_id}", only: block}
    update: *edit
    delete: {route: "DELETE /v1/blocks/{id}"}
  passages:
    list: [*agents, {<<: *page, route: "GET /v1/agents/{parent.id}/archival-memory"}]
    list_subject: {<<: *page, route: "GET /v1/agents/{subject_id}/archival-memory", only: agent}
    delete: {route: "DELETE /v1/agents/{subject_id}/archival-memory/{id}"}
    restore:
      route: POST /v1/archives/{item.archive_id}/passages
      body:
        text: "{item.text}"
        tags: "{item.tags}"
        metadata: "{item.metadata}"
        created_at: "{item.created_at}"

erase:
  leaves:
    - an agent's blocks, which others may share; erase each as block:<id>
    - the agent itself with its messages and files; delete it once its blocks are erased

# Every route is served under /latest as well as /v1.
routes:
  - route:
      - GET /{api}/health/
      - GET /{api}/ready/
      - GET /{api}/models/
      - GET /{api}/models/embedding
    operation: read
    unscoped: true
    response: {opaque: true}

  # Routes that span owners, and so need unlimited scopes. They would fit a later `{id}` too.
  - route:
      - GET /{api}/{things}/count
      - GET /{api}/{things}/metadata
      - GET /{api}/{things}/active
    operation: read

  - route: GET /{api}/agents/{agent}/core-memory/blocks/{label}
    operation: read
    request: *own
    response: *one_block

  - route: GET /{api}/blocks/{block}
    operation: read
    request: *own
    response: *one_block

  - route:
      - PATCH /{api}/agents/{agent}/core-memory/blocks/{label}
      - PATCH /{api}/_internal_agents/{agent}/core-memory/blocks/{label}
    operation: write
    lookup: labelled
    preserve: labelled
    request: {<<: *own, id: "{path.label}", key: "{path.label}", text: body.value}
    response: *one_block
    empty: *no_block

  - route: PATCH /{api}/blocks/{block}
    operation: write
    lookup: block
    preserve: block
    request: {<<: *own, id: "{path.block}", text: body.value}
    response: *one_block
    empty: *no_block

  - route:
      - DELETE /{api}/blocks/{block}
      - DELETE /{api}/_internal_blocks/{block}
    operation: delete
    lookup: block
    request: {<<: *own, id: "{path.block}"}
    empty: *held

  - route:
      - POST /{api}/blocks/
      - POST /{api}/_internal_blocks/
      - POST /{api}/_internal_templates/blocks
    operation: write
    request: {key: "{body.label}", text: body.value}
    response: *one_block
    empty: *no_block

  - route: POST /{api}/_internal_templates/blocks/batch
    operation: write
    request:
      items: {<<: *block, at: "body[*]"}
    empty: {body: []}

  - route: GET /{api}/agents/{agent}/core-memory/blocks
    operation: read
    request: *own
    response:
      passages: value
      items: {<<: *block, at: "body[*]"}
    paging: *after

  - route: GET /{api}/agents/{agent}/core-memory
    operation: read
    request: *own
    response:
      passages: value
      items: [{<<: *block, at: "body.blocks[*]"}, {<<: *block, at: "body.file_blocks[*]"}]

  - route:
      - GET /{api}/blocks/
      - GET /{api}/_internal_blocks/
      - GET /{api}/identities/{identity}/blocks
    operation: read
    unscoped: true
    response:
      passages: value
      items: {<<: *block, at: "body[*]", subject: "block:{id}"}
    paging: *after

  - route: PATCH /{api}/agents/{agent}/core-memory/blocks/detach/{block}
    operation: write
    lookup: block
    request: {<<: *own, id: "{path.block}"}
    response: *one_agent
    empty: *held

  - route: PATCH /{api}/groups/{group}/blocks/detach/{block}
    operation: write
    lookup: block
    request: {id: "{path.block}", subject: "group:{path.group}"}
    empty: *held

  # Held whole: a block released by itself would make a second agent.
  - route:
      - POST /{api}/agents/
      - POST /{api}/_internal_templates/agents
    operation: write
    request:
      prompts: [system, prompt]
      subject:
        - "agent:*"
        - "block:{body.block_ids[*]}"
        - "folder:{body.folder_ids[*]}"
        - "folder:{body.source_ids[*]}"
        - "identity:{body.identity_ids[*]}"
        - "tool:{body.tool_ids[*]}"
    response: *one_agent
    empty: *held

  # Its blocks get new ids, so it changes none that exists. It brings tools, so no scope fits.
  - route: POST /{api}/agents/import
    operation: write
    request:
      json_parts: file
      prompts: [system, prompt]
      items:
        - {<<: *transcript, at: "body.file.agents[*].messages[*]"}
        - {<<: *tool, at: "body.file.tools[*]"}
    empty: {body: {agent_ids: []}}

  - route: GET /{api}/agents/{agent}
    operation: read
    request: *own
    response: *one_agent

  # `block_ids` replaces the agent's blocks.
  - route: PATCH /{api}/agents/{agent}
    operation: write
    lookup: agent
    lookup_if: body.block_ids
    request: {<<: *own, id: "{path.agent}", prompts: [system, prompt]}
    response: *one_agent
    empty: *held

  # A tool can change any of its agent's blocks, and not all of Letta's own heed `read_only`.
  - route: POST /{api}/agents/{agent}/tools/{name}/run
    operation: write
    lookup: agent
    request: {<<: *own, id: "{path.agent}", text: body.args}
    empty: {body: {status: error, stderr: ["held for review as {quarantine_id}"]}}

  - route:
      - PATCH /{api}/agents/{agent}/core-memory/blocks/attach/{block}
      - PATCH /{api}/agents/{agent}/archives/{verb}/{archive}
      - PATCH /{api}/agents/{agent}/folders/{verb}/{folder}
      - PATCH /{api}/agents/{agent}/sources/{verb}/{folder}
      - PATCH /{api}/agents/{agent}/identities/{verb}/{identity}
      - PATCH /{api}/agents/{agent}/tools/approval/{name}
      - PATCH /{api}/agents/{agent}/tools/{verb}/{tool}
      - PATCH /{api}/agents/{agent}/reset-messages
    operation: write
    request: *own
    response: *one_agent
    empty: *held

  - route:
      - GET /{api}/agents/
      - GET /{api}/blocks/{block}/agents
      - GET /{api}/_internal_blocks/{block}/agents
      - GET /{api}/archives/{archive}/agents
      - GET /{api}/identities/{identity}/agents
    operation: read
    unscoped: true
    response:
      passages: value
      items:
        - {<<: *agent, at: "body[*]"}
        - {<<: *block, at: "body[*].blocks[*]"}
        - {<<: *block, at: "body[*].memory.blocks[*]"}
        - {<<: *block, at: "body[*].memory.file_blocks[*]"}
        - {<<: *tool, at: "body[*].tools[*]"}
    paging: *after

  - route: GET /{api}/agents/{agent}/context
    operation: read
    request: *own
    response:
      passages: [value, summary_memory]
      prompts: [system_prompt, core_memory, external_memory_summary, tool_usage_rules, directories]
      items:
        - {<<: *transcript, at: "body.messages[*]"}
        - {at: "body.messages[*]", id: "{id}", channel: "{role}"}
        - {<<: *tool, at: "body.functions_definitions[*]"}

  # The file renumbers its agents, so only the scope `agent:*` covers them.
  - route:
      - GET /{api}/agents/{agent}/export
      - POST /{api}/agents/{agent}/export
    operation: read
    request: {subject: ["agent:{path.agent}", "agent:*"]}
    response:
      passages: value
      items:
        - {at: "body.agents[*]", prompts: [system, prompt]}
        - {<<: *transcript, at: "body.agents[*].messages[*]"}
        - {at: "body.agents[*].messages[*]", channel: "{role}"}
        - {<<: *block, at: "body.blocks[*]"}
        - {<<: *tool, at: "body.tools[*]"}

  - route:
      - POST /{api}/agents/{agent}/recompile
      - POST /{api}/agents/{agent}/system-prompt/recompile
    operation: write
    request: *own
    response: &compiled {prompts: body, passages: value}
    empty: *held

  - route: POST /{api}/agents/{agent}/messages/preview-raw-payload
    operation: read
    request: *said
    response: &payload
      passages: value
      prompts: [system, instructions]
      items:
        - {<<: *transcript, at: "body.messages[*]"}
        - {<<: *tool, at: "body.tools[*]"}

  - route: POST /{api}/agents/{agent}/archival-memory
    operation: write
    request: {<<: *own, text: body.text}
    response: &passages
      items: {<<: *passage, at: "body[*]"}
    empty: {body: []}

  - route: POST /{api}/archives/{archive}/passages
    operation: write
    request: {<<: *own, text: body.text}
    response:
      items: {<<: *passage, at: body}
    empty: {body: {id: "{quarantine_id}", text: "", embedding: null, embedding_config: null}}

  - route: POST /{api}/archives/{archive}/passages/batch
    operation: write
    request:
      <<: *own
      items: {at: "body.passages[*]", text: text}
    response: *passages
    empty: {body: []}

  - route:
      - GET /{api}/agents/{agent}/archival-memory
      - GET /{api}/folders/{folder}/passages
      - GET /{api}/sources/{folder}/passages
    operation: read
    request: *own
    response: *passages
    paging: *after

  - route: GET /{api}/agents/{agent}/archival-memory/search
    operation: read
    request: *own
    response:
      items: {at: "body.results[*]", id: "{id}", text: content}
      count: body.count

  - route: POST /{api}/passages/search
    operation: read
    request: {subject: ["agent:{body.agent_id}", "archive:{body.archive_id}"]}
    response:
      items: {at: "body[*]", id: "{passage.id}", text: passage.text, vector: passage.embedding}

  # Only the archive's route checks whose passage it is.
  - route:
      - DELETE /{api}/agents/{agent}/archival-memory/{passage}
      - DELETE /{api}/archives/{archive}/passages/{id}
    operation: delete
    request: *own
    empty: *held

  - route:
      - POST /{api}/agents/{agent}/messages
      - POST /{api}/agents/{agent}/messages/stream
    operation: write
    request: *said
    response: &reply
      items: {<<: *message, at: "body.messages[*]"}
    empty: *no_reply

  - route:
      - POST /{api}/agents/{agent}/messages/async
      - POST /{api}/voice-beta/{agent}/chat/completions
    operation: write
    request: *said
    empty: {body: {id: "{quarantine_id}", agent_id: "{path.agent}", status: cancelled}}

  - route: POST /{api}/chat/completions
    operation: write
    request: {<<: *said, subject: "agent:{body.model}"}
    empty: {body: {id: "{quarantine_id}", object: chat.completion, model: "{body.model}", choices: []}}

  - route: POST /{api}/messages/batches
    operation: write
    request:
      items:
        - {at: "body.requests[*]"}
        - {at: "body.requests[*].messages[*]", text: content, channel: "{role}"}
    empty: *held

  - route: GET /{api}/agents/{agent}/messages
    operation: read
    request: *own
    response: *history
    paging: *after

  - route:
      - POST /{api}/agents/messages/search
      - POST /{api}/messages/search
    operation: read
    request: {subjects_in: body}

  - route: GET /{api}/runs/{run}/messages
    operation: read
    within: run
    response: *history
    paging: *after

  - route:
      - GET /{api}/runs/{run}
      - GET /{api}/conversations/{conversation}
    operation: read
    unscoped: true
    response:
      items: {at: body, id: "{id}"}

  - route:
      - GET /{api}/runs/
      - GET /{api}/conversations/
    operation: read
    unscoped: true
    response:
      items: {at: "body[*]", id: "{id}"}
    paging: *after

  - route:
      - GET /{api}/runs/{run}/{detail}
      - POST /{api}/runs/{run}/stream
    operation: read
    within: run

  - route: POST /{api}/conversations/
    operation: write
    request: {subjects_in: query}
    empty: *held

  - route: GET /{api}/conversations/{conversation}/messages
    operation: read
    within: conversation
    request: {subject: "group:{query.group_id}"}
    response: *history
    paging: *after

  - route: POST /{api}/conversations/{conversation}/messages
    operation: write
    within: conversation
    request: *said
    response: *reply
    empty: *no_reply

  - route: POST /{api}/conversations/{conversation}/messages/preview-raw-payload
    operation: read
    within: conversation
    response: *payload

  - route:
      - PATCH /{api}/conversations/{conversation}
      - DELETE /{api}/conversations/{conversation}
      - POST /{api}/conversations/{conversation}/fork
      - POST /{api}/conversations/{conversation}/cancel
      - POST /{api}/conversations/{conversation}/compact
      - POST /{api}/conversations/{conversation}/recompile
    operation: write
    within: conversation
    response: *compiled
    empty: *held

  - route:
      - GET /{api}/messages/
      - GET /{api}/messages/{message}
      - GET /{api}/groups/{group}/messages
      - GET /{api}/steps/{step}/messages
    operation: read
    response: *history
    paging: *after

  - route:
      - POST /{api}/folders/{folder}/upload
      - POST /{api}/sources/{folder}/upload
      - PATCH /{api}/folders/{folder}
      - PATCH /{api}/archives/{archive}
      - POST /{api}/agents/{agent}/generate
      - POST /{api}/agents/{agent}/summarize
      - PATCH /{api}/agents/{agent}/files/{rest*}
    operation: write
    request: {<<: *own, prompts: [system_prompt]}
    empty: *held

  - route: POST /{api}/agents/{agent}/messages/cancel
    operation: write
    request: {subject: ["agent:{path.agent}", "run:{body.run_ids[*]}"]}
    empty: *held

  - route:
      - GET /{api}/agents/{agent}/files
      - GET /{api}/agents/{agent}/folders
      - GET /{api}/agents/{agent}/sources
      - GET /{api}/agents/{agent}/groups
      - GET /{api}/archives/{archive}
      - GET /{api}/folders/{folder}
      - GET /{api}/folders/{folder}/files
      - GET /{api}/sources/{folder}/files
    operation: read
    request: *own

  - route: POST /{api}/archives/
    operation: write
    request: {subject: "archive:*"}
    empty: *held

  - route: GET /{api}/archives/
    operation: read
    unscoped: true
    response:
      items: {at: "body[*]", id: "{id}", subject: "archive:{id}"}
    paging: *after

  - route:
      - GET /{api}/agents/{agent}/tools
      - GET /{api}/tools/
    operation: read
    request: *own
    response: &tools
      items: {<<: *tool, at: "body[*]"}
    paging: *after

  - route: POST /{api}/tools/search
    operation: read
    response: *tools

  - route: GET /{api}/tools/{tool}
    operation: read
    request: *own
    response: &one_tool
      items: {<<: *tool, at: body}

  - route:
      - POST /{api}/tools/
      - PUT /{api}/tools/
      - PATCH /{api}/tools/{tool}
    operation: write
    request: {prompts: [name, description, source_code]}
    response: *one_tool
    empty: *held

  - route: POST /{api}/tools/add-base-tools
    operation: write
    response: *tools
    empty: *held

  # These carry credentials, which must arrive as they are.
  - route:
      - POST /{api}/providers
      - POST /{api}/providers/{rest*}
      - PATCH /{api}/providers/{rest*}
      - POST /{api}/sandbox-config
      - POST /{api}/sandbox-config/{rest*}
      - PATCH /{api}/sandbox-config/{rest*}
      - POST /{api}/mcp-servers
      - PATCH /{api}/mcp-servers/{id}
      - PUT /{api}/tools/mcp/servers
      - PATCH /{api}/tools/mcp/servers/{name}
      - POST /{api}/tools/mcp/servers/test
      - POST /{api}/tools/mcp/servers/connect
    operation: admin
    request: {opaque: true}

  # Besides what destroys: code that runs in the server, and git, can change any block.
  - route:
      - DELETE /{api}/agents/{agent}
      - DELETE /{api}/archives/{archive}
      - DELETE /{api}/folders/{folder}
      - DELETE /{api}/sources/{folder}
      - DELETE /{api}/groups/{group}
      - DELETE /{api}/providers/{id}
      - DELETE /{api}/_internal_templates/deployment/{id}
      - POST /{api}/tools/run
      - GET /{api}/git/{rest*}
      - POST /{api}/git/{rest*}
      - PUT /{api}/git/{rest*}
      - PATCH /{api}/git/{rest*}
      - DELETE /{api}/git/{rest*}
      - GET /{api}/admin/{rest*}
      - POST /{api}/admin/{rest*}
      - PUT /{api}/admin/{rest*}
      - PATCH /{api}/admin/{rest*}
      - DELETE /{api}/admin/{rest*}
    operation: admin
