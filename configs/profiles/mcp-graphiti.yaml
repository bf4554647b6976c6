description: >-
  Graphiti's MCP server. Tools that take an id alone, and calls that leave the group to the
  server's default, are for principals with unlimited scopes.
extends: mcp

subjects: {group_id: group, group_ids: group}
ids:
  [uuid, center_node_uuid, source_node_uuid, target_node_uuid, episode_uuids,
   previous_episode_uuids]
exempt: [created_at, valid_at, invalid_at, expired_at, reference_time, name_embedding, fact_embedding]

shapes:
  graph: &graph
    items:
      - {at: "body.nodes[*]", id: "{uuid}", text: summary}
      - {at: "body.facts[*]", id: "{uuid}", text: fact}
      - {at: "body.edges[*]", id: "{uuid}", text: fact}
      - {at: "body.episodes[*]", id: "{uuid}", text: content}
      # The same, where the server's SDK has wrapped a tool's answer.
      - {at: "body.result.nodes[*]", id: "{uuid}", text: summary}
      - {at: "body.result.facts[*]", id: "{uuid}", text: fact}
      - {at: "body.result.edges[*]", id: "{uuid}", text: fact}
      - {at: "body.result.episodes[*]", id: "{uuid}", text: content}

routes:
  - route: TOOL /add_memory
    operation: write
    # A UUID that the caller chooses could be that of something in another group.
    request:
      items: {at: body, text: episode_body, subject: "uuid:{uuid}"}

  - route: TOOL /add_triplet
    operation: write
    request:
      items: {at: body, text: fact, subject: ["uuid:{source_node_uuid}", "uuid:{target_node_uuid}"]}
    response: *graph

  - route: [TOOL /search_nodes, TOOL /search_memory_facts, TOOL /get_episodes]
    operation: read
    request: {subject: "group:{body.group_ids[*]}"}
    response: *graph

  - route: [TOOL /get_entity_edge, TOOL /get_episode_entities]
    operation: read
    response: *graph

  - route: [TOOL /delete_entity_edge, TOOL /delete_episode]
    operation: delete
    request: {id: "{body.uuid}"}

  - route: TOOL /get_status
    operation: read
    unscoped: true

  - route: TOOL /clear_graph
    operation: admin
    request: {subjects_in: body}
