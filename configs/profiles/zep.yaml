description: >-
  Zep Cloud, API version 4. The subject is the graph, `graph:<uuid>`: a user and that user's threads
  count as the user's graph. Agent memory belongs to `agent:<uuid>`.

auth: {header: Authorization, scheme: Api-Key}
errors:
  body: {error: {message: "{message}", code: "{code}", request_id: "{decision_id}"}}

subjects: {graph_uuid: graph, graph_uuids: graph}
ids: [uuid, user_uuid, thread_uuid, user_id, thread_id, graph_id, document_id, cursor, next_cursor]
exempt: [created_at, updated_at, valid_at, invalid_at, expired_at, reference_time]

calls:
  thread: {route: "GET /api/v4/threads/{thread}"}
  user: {route: "GET /api/v4/users/{user}"}
  user_in_body: {route: "GET /api/v4/users/{item.body.user_uuid}"}

shapes:
  graph: &graph {subject: "graph:{path.graph}"}
  one_in_graph: &one_in_graph {<<: *graph, id: "{path.id}"}
  agent: &agent {subject: "agent:{path.agent}"}
  thing: &thing {at: "body.items[*]", id: "{uuid}"}
  episode: &episode {<<: *thing, text: content, partition: "{metadata.partition}"}
  page: &page {items: *thing, count: body.total_size}
  # The client's pager ends at the first empty page.
  paging: &paging {cursor: query.cursor, next: body.next_cursor}
  results: &results
    passages: [context, answer]
    items:
      - {at: "body.results.edges[*]", id: "{uuid}", text: fact}
      - {at: "body.results.episodes[*]", id: "{uuid}", text: content}
      - {at: "body.results.nodes[*]", id: "{uuid}", text: summary}
      - {at: "body.results.observations[*]", id: "{uuid}", text: summary}
      - {at: "body.results.thread_summaries[*]", id: "{uuid}", text: summary}
  # Every field of every answer to a write is optional.
  held: &held {body: {}}
  missing: &missing {status: 404, body: {error: {message: Not found, code: not_found}}}
  listing: &listing {query: {cursor: "{next}"}, paging: cursor, next: body.next_cursor}
  graphs: &graphs {<<: *listing, route: POST /api/v4/graphs/list, body: {}, each: "body.items[*]"}
  episodes: &episodes {<<: *listing, route: "POST /api/v4/graphs/{subject_id}/episodes/list", body: {}}

contents:
  episodes:
    list:
      - *graphs
      - {<<: *listing, route: "POST /api/v4/graphs/{parent.uuid}/episodes/list", body: {}}
    list_subject: {<<: *episodes, only: graph}
    delete: {route: "DELETE /api/v4/graphs/{subject_id}/episodes/{id}"}
    restore:
      route: POST /api/v4/graphs/{subject_id}/episodes
      body:
        data: "{item.content}"
        type: "{item.source}"
        metadata: "{item.metadata}"
        document_id: "{item.document_id}"
        reference_time: "{item.reference_time}"
        source_description: "{item.source_description}"
  edges:
    list:
      - *graphs
      - {<<: *listing, route: "POST /api/v4/graphs/{parent.uuid}/edges/list", body: {}}
    list_subject: {<<: *listing, route: "POST /api/v4/graphs/{subject_id}/edges/list", body: {}, only: graph}
    update:
      route: PATCH /api/v4/graphs/{subject_id}/edges/{id}
      body: {fact: "{item.fact}", attributes: "{item.attributes}"}
    delete: {route: "DELETE /api/v4/graphs/{subject_id}/edges/{id}"}
  nodes:
    list:
      - *graphs
      - {<<: *listing, route: "POST /api/v4/graphs/{parent.uuid}/nodes/list", body: {}}
    list_subject: {<<: *listing, route: "POST /api/v4/graphs/{subject_id}/nodes/list", body: {}, only: graph}
    update:
      route: PATCH /api/v4/graphs/{subject_id}/nodes/{id}
      body: {name: "{item.name}", summary: "{item.summary}", attributes: "{item.attributes}"}
    delete: {route: "DELETE /api/v4/graphs/{subject_id}/nodes/{id}"}

erase:
  calls:
    - {route: "DELETE /api/v4/graphs/{subject_id}", only: graph}
    - {route: "DELETE /api/v4/agents/{subject_id}", only: agent}
  leaves: the user's account and threads, until the user is deleted in Zep

routes:
  # Threads
  - route: POST /api/v4/threads/{thread}/messages
    operation: write
    within: thread
    request:
      episode: "{path.thread}"
      items: {at: "body.messages[*]", text: content, channel: "{role}"}
    response:
      passages: context
      items: {at: "body.messages[*]", id: "{uuid}", text: content}
    empty: {body: {messages: []}}

  - route: ["GET /api/v4/threads/{thread}/messages", "GET /api/v4/threads/{thread}/episodes"]
    operation: read
    within: thread
    paging: *paging
    response: {<<: *page, items: {<<: *thing, text: content}}

  - route: GET /api/v4/threads/{thread}/messages/{id}
    operation: read
    within: thread
    response:
      items: {at: body, id: "{uuid}", text: content}
    empty: *missing

  - route: PATCH /api/v4/threads/{thread}/messages/{id}
    operation: write
    within: thread
    request: {id: "{path.id}"}
    empty: *held

  - route: ["GET /api/v4/threads/{thread}/context", "GET /api/v4/threads/{thread}/summary"]
    operation: read
    within: thread
    response: {passages: [context, summary]}

  - route: POST /api/v4/threads
    operation: write
    within: user_in_body
    empty: *held

  - route: DELETE /api/v4/threads/{thread}
    operation: delete
    within: thread
    empty: *held

  # Users
  - route: GET /api/v4/users/{user}/node
    operation: read
    within: user
    response: {passages: summary}

  - route: ["GET /api/v4/users/{user}/summary-instructions", "GET /api/v4/users/{user}/user-groups"]
    operation: read
    within: user

  - route: ["PATCH /api/v4/users/{user}", "PUT /api/v4/users/{user}/summary-instructions"]
    operation: write
    within: user
    empty: *held

  - route: DELETE /api/v4/users/{user}
    operation: delete
    within: user
    reaches: *episodes
    empty: *held

  # Threads, users and graphs each say whose they are.
  - route:
      - GET /api/v4/threads/{thread}
      - POST /api/v4/threads/lookup
      - GET /api/v4/users/{user}
      - POST /api/v4/users/lookup
    operation: read
    unscoped: true
    response:
      items: {at: body, id: "{uuid}"}

  - route: [GET /api/v4/threads, POST /api/v4/users/list]
    operation: read
    unscoped: true
    paging: *paging
    response: *page

  - route: POST /api/v4/graphs/lookup
    operation: read
    unscoped: true
    response:
      items: {at: body, id: "{uuid}", subject: "graph:{uuid}"}

  - route: POST /api/v4/graphs/list
    operation: read
    unscoped: true
    paging: *paging
    response: {<<: *page, items: {<<: *thing, subject: "graph:{uuid}"}}

  # Graphs
  - route: POST /api/v4/graphs/{graph}/episodes
    operation: write
    request: {<<: *graph, text: body.data, partition: "{body.metadata.partition}"}
    response:
      items: {at: body.episode, id: "{uuid}", text: content}
    empty: *held

  - route: POST /api/v4/graphs/{graph}/edges
    operation: write
    request: {<<: *graph, items: {at: "body.edges[*]", text: fact}}
    response:
      items: {at: "body.edges[*]", id: "{uuid}", text: fact}
    empty: {body: {edges: []}}

  - route: POST /api/v4/graphs/{graph}/nodes
    operation: write
    request: {<<: *graph, items: {at: "body.nodes[*]", text: summary}}
    response:
      items: {at: "body.nodes[*]", id: "{uuid}", text: summary}
    empty: {body: {nodes: []}}

  - route:
      - POST /api/v4/graphs/{graph}/edges/list
      - POST /api/v4/graphs/{graph}/hyperedges/list
      - POST /api/v4/graphs/{graph}/search/edges
    operation: read
    paging: *paging
    request: *graph
    response: {<<: *page, items: {<<: *thing, text: fact}}

  - route:
      - POST /api/v4/graphs/{graph}/episodes/list
      - POST /api/v4/graphs/{graph}/search/episodes
      - GET /api/v4/graphs/{graph}/documents/{document}/episodes
    operation: read
    paging: *paging
    request: *graph
    response: {<<: *page, items: *episode}

  - route:
      - POST /api/v4/graphs/{graph}/{kind}/list
      - POST /api/v4/graphs/{graph}/search/{kind}
      - POST /api/v4/graphs/{graph}/nodes/{id}/neighbors
      - POST /api/v4/graphs/{graph}/content-policy/events/list
      - GET /api/v4/graphs/{graph}/episodes/{id}/ingestion-traces
    operation: read
    paging: *paging
    request: *graph
    response: {<<: *page, items: {<<: *thing, text: summary}}

  - route: POST /api/v4/graphs/{graph}/context
    operation: read
    request: *graph
    response: *results

  - route: POST /api/v4/graphs/query
    operation: read
    request: {subject: "graph:{body.graph_uuids[*]}"}
    response: *results

  - route: POST /api/v4/graphs/{graph}/subgraph
    operation: read
    request: *graph
    response:
      items:
        - {at: "body.edges[*]", id: "{uuid}", text: fact}
        - {at: "body.nodes[*]", id: "{uuid}", text: summary}

  - route: ["GET /api/v4/graphs/{graph}/edges/{id}", "GET /api/v4/graphs/{graph}/hyperedges/{id}"]
    operation: read
    request: *graph
    response:
      items: {at: body, id: "{uuid}", text: fact}
    empty: *missing

  - route: GET /api/v4/graphs/{graph}/episodes/{id}
    operation: read
    request: *graph
    response:
      items: {<<: *episode, at: body}
    empty: *missing

  - route: GET /api/v4/graphs/{graph}/{kind}/{id}
    operation: read
    request: *graph
    response:
      items: {at: body, id: "{uuid}", text: summary}
    empty: *missing

  - route:
      - GET /api/v4/graphs/{graph}
      - GET /api/v4/graphs/{graph}/{setting}
      - GET /api/v4/graphs/{graph}/episodes/{id}/debug-logs
      - POST /api/v4/graphs/{graph}/warm
    operation: read
    request: *graph

  - route: PATCH /api/v4/graphs/{graph}/episodes/{id}
    operation: write
    reaches: &this_episode {route: "GET /api/v4/graphs/{graph}/episodes/{id}"}
    request: {<<: *one_in_graph, partition: "{body.metadata.partition}"}
    empty: *held

  - route:
      - POST /api/v4/graphs/{graph}/hyperedges
      - POST /api/v4/graphs/{graph}/hyperedges/{id}/edges
      - PATCH /api/v4/graphs/{graph}
      - PATCH /api/v4/graphs/{graph}/{kind}/{id}
      - PUT /api/v4/graphs/{graph}/{setting}
    operation: write
    request: {<<: *one_in_graph, text: body.fact}
    empty: *held

  - route: DELETE /api/v4/graphs/{graph}
    operation: delete
    reaches: *episodes
    request: *graph
    empty: *held

  - route: DELETE /api/v4/graphs/{graph}/episodes/{id}
    operation: delete
    reaches: *this_episode
    request: *one_in_graph
    empty: *held

  - route:
      - DELETE /api/v4/graphs/{graph}/{kind}/{id}
      - DELETE /api/v4/graphs/{graph}/hyperedges/{hyperedge}/edges/{id}
    operation: delete
    request: *one_in_graph
    empty: *held

  # Agent memory: traces of past tasks, and the skills that are learnt from them.
  - route: ["DELETE /api/v4/agents/{agent}/trace-imports/{id}", "POST /api/v4/agents/{agent}/trace-imports"]
    operation: admin

  - route: POST /api/v4/agents/list
    operation: read
    unscoped: true
    paging: *paging
    response: {<<: *page, items: {<<: *thing, subject: "agent:{uuid}"}}

  - route:
      - POST /api/v4/agents/{agent}/{kind}/list
      - POST /api/v4/agents/{agent}/skills/search
      - GET /api/v4/agents/{agent}/traces/{trace}/events
    operation: read
    paging: *paging
    request: *agent
    response: *page

  - route:
      - GET /api/v4/agents/{agent}
      - GET /api/v4/agents/{agent}/{rest*}
      - POST /api/v4/agents/{agent}/context
      - POST /api/v4/agents/{agent}/skills/{skill}/versions/compare
    operation: read
    request: *agent
    response: {passages: context}

  - route: POST /api/v4/agents/{agent}/traces/{trace}/events
    operation: write
    request: {<<: *agent, episode: "{path.trace}", text: body.content, channel: agent}
    empty: *held

  - route:
      - POST /api/v4/agents/{agent}/{rest*}
      - PUT /api/v4/agents/{agent}/{rest*}
      - PATCH /api/v4/agents/{agent}
      - PATCH /api/v4/agents/{agent}/{rest*}
    operation: write
    request: *agent
    empty: *held

  - route: ["DELETE /api/v4/agents/{agent}", "DELETE /api/v4/agents/{agent}/{rest*}"]
    operation: delete
    request: *agent
    empty: *held

  # The rest belongs to the project and names no subject, so it takes unlimited scopes.
  - route: POST /api/v4/batches/{batch}/items
    operation: write
    request:
      subject: "batch:{path.batch}"
      items: {at: "body.items[*]", channel: "{role}"}
    empty: {body: {items: []}}

  - route:
      - POST /api/v4/lookup
      - POST /api/v4/{kind}/list
      - POST /api/v4/user-groups/{group}/{kind}/list
      - GET /api/v4/{kind}
      - GET /api/v4/{kind}/{rest*}
    operation: read
    paging: *paging
    response: *page

  - route:
      - POST /api/v4/users
      - POST /api/v4/graphs
      - POST /api/v4/agents
      - POST /api/v4/batches
      - POST /api/v4/batches/{batch}/process
      - POST /api/v4/context-templates
      - PUT /api/v4/context-templates/{id}
      - PUT /api/v4/project/instructions
      - PUT /api/v4/project/observation-steering
      - PUT /api/v4/project/ontology
      - PUT /api/v4/project/user-summary-instructions
    operation: write
    empty: *held

  - route: ["DELETE /api/v4/batches/{batch}", "DELETE /api/v4/context-templates/{id}"]
    operation: delete
    empty: {status: 204}

  - route:
      - POST /api/v4/graphs/{graph}/clone
      - POST /api/v4/debug-logs/enable
      - PATCH /api/v4/project
      - PUT /api/v4/project/content-policy
      - POST /api/v4/user-groups
      - POST /api/v4/user-groups/{rest*}
      - PATCH /api/v4/user-groups/{rest*}
      - DELETE /api/v4/user-groups/{rest*}
      - POST /api/v4/trace-connections
      - POST /api/v4/trace-connections/{rest*}
      - PATCH /api/v4/trace-connections/{rest*}
      - DELETE /api/v4/trace-connections/{rest*}
    operation: admin
