description: >-
  Zep Cloud, API version 2 (`zep-cloud` 3). The subject is `user:<user_id>`, for the user's threads
  too, or `graph:<graph_id>`. An edge, node or episode named by its UUID alone has no known owner.

auth: {header: Authorization, scheme: Api-Key}
errors:
  body: {message: "{message}", code: "{code}", decision_id: "{decision_id}"}

subjects: {user_id: user, graph_id: graph}
ids: [uuid, thread_id, document_id, message_uuids, cursor, uuid_cursor, next_cursor]
exempt: [created_at, updated_at, valid_at, invalid_at, expired_at]

calls:
  thread: {route: "GET /api/v2/threads/{thread}/messages", query: {lastn: 1}}

shapes:
  in_path: &in_path {subject: ["user:{path.user}", "graph:{path.graph}"]}
  in_query: &in_query {subject: ["user:{query.user_id}", "graph:{query.graph_id}"]}
  in_body: &in_body {subject: ["user:{body.user_id}", "graph:{body.graph_id}"]}
  edge: &edge {at: "body[*]", id: "{uuid}", text: fact}
  node: &node {at: "body[*]", id: "{uuid}", text: summary}
  episode: &episode {at: "body[*]", id: "{uuid}", text: content, partition: "{metadata.partition}"}
  results: &results
    passages: context
    items:
      - {<<: *edge, at: "body.edges[*]"}
      - {<<: *episode, at: "body.episodes[*]"}
      - {<<: *node, at: "body.nodes[*]"}
      - {<<: *node, at: "body.observations[*]"}
      - {<<: *node, at: "body.thread_summaries[*]"}
  held: &held {body: {}}
  # The client insists on these fields in an episode, an edge or a node.
  held_thing: &held_thing
    body:
      uuid: "{quarantine_id}"
      created_at: "{now}"
      content: ""
      name: ""
      fact: ""
      summary: ""
      source_node_uuid: ""
      target_node_uuid: ""
  missing: &missing {status: 404, body: {message: not found}}
  users: &users
    route: GET /api/v2/users-ordered
    query: {pageNumber: "{next}", pageSize: 100}
    paging: page
    each: body.users[*]
  graphs: &graphs {<<: *users, route: GET /api/v2/graph/list-all, each: "body.graphs[*]"}
  latest: &latest {query: {lastn: 1000}, most: 1000}
  by_uuid: &by_uuid {body: {limit: 100, uuid_cursor: "{next}"}, paging: last_id}
  episodes: &episodes
    delete: {route: "DELETE /api/v2/graph/episodes/{id}"}
    restore:
      route: POST /api/v2/graph
      body:
        "{subject_key}": "{subject_id}"
        data: "{item.content}"
        type: "{item.source}"
        created_at: "{item.created_at}"
        metadata: "{item.metadata}"
        document_id: "{item.document_id}"
        source_description: "{item.source_description}"
  edges: &edges
    update:
      route: PATCH /api/v2/graph/edge/{id}
      body: {fact: "{item.fact}", attributes: "{item.attributes}"}
    delete: {route: "DELETE /api/v2/graph/edge/{id}"}
  nodes: &nodes
    update:
      route: PATCH /api/v2/graph/node/{id}
      body: {name: "{item.name}", summary: "{item.summary}", attributes: "{item.attributes}"}
    delete: {route: "DELETE /api/v2/graph/node/{id}"}

contents:
  user episodes:
    <<: *episodes
    list: [*users, {<<: *latest, route: "GET /api/v2/graph/episodes/user/{parent.user_id}"}]
    list_subject: {<<: *latest, route: "GET /api/v2/graph/episodes/user/{subject_id}", only: user}
  user edges:
    <<: *edges
    list: [*users, {<<: *by_uuid, route: "POST /api/v2/graph/edge/user/{parent.user_id}"}]
    list_subject: {<<: *by_uuid, route: "POST /api/v2/graph/edge/user/{subject_id}", only: user}
  user nodes:
    <<: *nodes
    list: [*users, {<<: *by_uuid, route: "POST /api/v2/graph/node/user/{parent.user_id}"}]
    list_subject: {<<: *by_uuid, route: "POST /api/v2/graph/node/user/{subject_id}", only: user}
  graph episodes:
    <<: *episodes
    list: [*graphs, {<<: *latest, route: "GET /api/v2/graph/episodes/graph/{parent.graph_id}"}]
    list_subject: {<<: *latest, route: "GET /api/v2/graph/episodes/graph/{subject_id}", only: graph}
  graph edges:
    <<: *edges
    list: [*graphs, {<<: *by_uuid, route: "POST /api/v2/graph/edge/graph/{parent.graph_id}"}]
    list_subject: {<<: *by_uuid, route: "POST /api/v2/graph/edge/graph/{subject_id}", only: graph}
  graph nodes:
    <<: *nodes
    list: [*graphs, {<<: *by_uuid, route: "POST /api/v2/graph/node/graph/{parent.graph_id}"}]
    list_subject: {<<: *by_uuid, route: "POST /api/v2/graph/node/graph/{subject_id}", only: graph}

erase:
  calls:
    - {route: "DELETE /api/v2/users/{subject_id}", only: user}
    - {route: "DELETE /api/v2/graph/{subject_id}", only: graph}

routes:
  # Threads
  - route: ["POST /api/v2/threads/{thread}/messages", "POST /api/v2/threads/{thread}/messages-batch"]
    operation: write
    within: thread
    request:
      episode: "{path.thread}"
      items: {at: "body.messages[*]", text: content, channel: "{role}"}
    response: {passages: context}
    empty: {body: {message_uuids: []}}

  - route: GET /api/v2/threads/{thread}/messages
    operation: read
    unscoped: true
    response:
      subjects_in: body
      items: {<<: *episode, at: "body.messages[*]"}
      count: [body.row_count, body.total_count]

  - route:
      - GET /api/v2/threads/{thread}/context
      - GET /api/v2/threads/{thread}/episodes
      - GET /api/v2/threads/{thread}/summary
    operation: read
    within: thread
    response: {<<: *results, passages: [context, summary]}

  - route: DELETE /api/v2/threads/{thread}
    operation: delete
    within: thread
    empty: *held

  # Users and graphs
  - route: [POST /api/v2/users, POST /api/v2/threads]
    operation: write
    request: {subject: "user:{body.user_id}"}
    empty: *held

  - route: POST /api/v2/graph/create
    operation: write
    request: {subject: "graph:{body.graph_id}"}
    empty: *held

  - route: [GET /api/v2/threads, GET /api/v2/users-ordered, GET /api/v2/graph/list-all]
    operation: read
    unscoped: true
    response:
      items: [{at: "body.threads[*]"}, {at: "body.users[*]"}, {at: "body.graphs[*]"}]
      count: [body.row_count, body.response_count, body.total_count]

  - route:
      - GET /api/v2/users/{user}
      - GET /api/v2/users/{user}/{part}
      - GET /api/v2/graph/{graph}
      - GET /api/v2/graph/{graph}/warm
    operation: read
    request: *in_path
    response: {passages: summary}

  - route: ["PATCH /api/v2/users/{user}", "PATCH /api/v2/graph/{graph}"]
    operation: write
    request: *in_path
    empty: *held

  - route: DELETE /api/v2/users/{user}
    operation: delete
    reaches: {<<: *latest, route: "GET /api/v2/graph/episodes/user/{user}"}
    request: *in_path
    empty: *held

  - route: DELETE /api/v2/graph/{graph}
    operation: delete
    reaches: {<<: *latest, route: "GET /api/v2/graph/episodes/graph/{graph}"}
    request: *in_path
    empty: *held

  # What a graph holds
  - route: POST /api/v2/graph
    operation: write
    request: {<<: *in_body, text: body.data, partition: "{body.metadata.partition}"}
    response:
      items: {<<: *episode, at: body}
    empty: *held_thing

  - route: POST /api/v2/graph-batch
    operation: write
    request: {<<: *in_body, subjects_in: body, items: {at: "body.episodes[*]", text: data}}
    response: {items: *episode}
    empty: {body: []}

  - route: POST /api/v2/graph/nodes
    operation: write
    request: {<<: *in_body, subjects_in: body, items: {at: "body.nodes[*]", text: summary}}
    response: *results
    empty: {body: {nodes: []}}

  - route: POST /api/v2/graph/add-fact-triple
    operation: write
    request: {<<: *in_body, text: body.fact}
    response:
      items: {<<: *edge, at: body.edge}
    empty: *held

  - route: [POST /api/v2/graph/search, POST /api/v2/graph/subgraph, POST /api/v2/graph/patterns]
    operation: read
    request: *in_body
    response: *results

  - route: ["GET /api/v2/graph/episodes/user/{user}", "GET /api/v2/graph/episodes/graph/{graph}"]
    operation: read
    request: *in_path
    response: *results

  - route: GET /api/v2/graph/documents/{document}/episodes
    operation: read
    request: {subject: "graph:{query.graph_id}"}
    response: *results

  - route: ["POST /api/v2/graph/episodes/user/{user}", "POST /api/v2/graph/episodes/graph/{graph}"]
    operation: read
    request: *in_path
    response: {items: *episode}

  - route: ["POST /api/v2/graph/edge/user/{user}", "POST /api/v2/graph/edge/graph/{graph}"]
    operation: read
    paging: {after: body.uuid_cursor}
    request: *in_path
    response: {items: *edge}

  - route: ["POST /api/v2/graph/{kind}/user/{user}", "POST /api/v2/graph/{kind}/graph/{graph}"]
    operation: read
    paging: {after: body.uuid_cursor}
    request: *in_path
    response: {items: *node}

  - route:
      - GET /api/v2/custom-instructions
      - GET /api/v2/entity-types
      - GET /api/v2/projects/observation-steering
    operation: read
    request: *in_query

  - route: GET /api/v2/user-summary-instructions
    operation: read
    request: {subject: "user:{query.user_id}"}

  - route: [POST /api/v2/custom-instructions, PUT /api/v2/entity-types]
    operation: write
    request: &in_lists {subject: ["user:{body.user_ids[*]}", "graph:{body.graph_ids[*]}"]}
    empty: *held

  - route: DELETE /api/v2/custom-instructions
    operation: delete
    request: *in_lists
    empty: *held

  - route: POST /api/v2/user-summary-instructions
    operation: write
    request: &in_list {subject: "user:{body.user_ids[*]}"}
    empty: *held

  - route: DELETE /api/v2/user-summary-instructions
    operation: delete
    request: *in_list
    empty: *held

  - route: PUT /api/v2/projects/observation-steering
    operation: write
    request: *in_query
    empty: *held

  # The rest names no subject, and so takes unlimited scopes.
  - route: GET /api/v2/graph/edge/{id}
    operation: read
    response:
      items: {<<: *edge, at: body}
    empty: *missing

  - route: GET /api/v2/graph/episodes/{id}
    operation: read
    response:
      items: {<<: *episode, at: body}
    empty: *missing

  - route: GET /api/v2/graph/{kind}/{id}
    operation: read
    response:
      items: {<<: *node, at: body}
    empty: *missing

  - route: GET /api/v2/graph/node/{id}/entity-edges
    operation: read
    response: {items: *edge}

  - route:
      - POST /api/v2/graph/node/{id}/neighbors
      - GET /api/v2/{kind}
      - GET /api/v2/{kind}/{rest*}
    operation: read
    response: *results

  - route: PATCH /api/v2/graph/episodes/{id}
    operation: write
    reaches: &this_episode {route: "GET /api/v2/graph/episodes/{id}"}
    request: {id: "{path.id}", partition: "{body.metadata.partition}"}
    empty: *held_thing

  - route: DELETE /api/v2/graph/episodes/{id}
    operation: delete
    reaches: *this_episode
    request: {id: "{path.id}"}
    empty: *held

  - route: PATCH /api/v2/graph/{kind}/{id}
    operation: write
    request: {id: "{path.id}", text: body.fact}
    empty: *held_thing

  - route: PATCH /api/v2/messages/{id}
    operation: write
    request: {id: "{path.id}"}
    empty: {body: {content: "", role: norole}}

  - route: POST /api/v2/batches/{batch}/items
    operation: write
    request:
      subject: "batch:{path.batch}"
      items: {at: "body.items[*]", channel: "{role}"}
    empty: {body: []}

  - route:
      - POST /api/v2/batches
      - POST /api/v2/batches/{batch}/process
      - POST /api/v2/context-templates
      - PUT /api/v2/context-templates/{id}
    operation: write
    empty: *held

  - route:
      - DELETE /api/v2/graph/{kind}/{id}
      - DELETE /api/v2/batches/{id}
      - DELETE /api/v2/context-templates/{id}
    operation: delete
    request: {id: "{path.id}"}
    empty: *held

  - route:
      - POST /api/v2/graph/clone
      - PATCH /api/v2/projects/info
      - POST /api/v2/user-groups
      - POST /api/v2/user-groups/{rest*}
      - PATCH /api/v2/user-groups/{rest*}
      - DELETE /api/v2/user-groups/{rest*}
      - POST /api/v2/abac/{rest*}
      - DELETE /api/v2/abac/{rest*}
    operation: admin
