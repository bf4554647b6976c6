description: The official MCP memory server, @modelcontextprotocol/server-memory. It has no subjects.
extends: mcp

mcp:
  server: memory-server
  # The server ignores an entity that exists, so an observation held apart from it would be lost.
  after_release:
    create_entities:
      route: TOOL /add_observations
      body:
        observations:
          - {entityName: "{item.entities[0].name}", contents: "{item.entities[0].observations}"}

# Names are the graph's keys: redacted, two entities would become one.
ids: [name, names, entityName, entityNames, from, to]

shapes:
  graph: &graph
    items:
      - {at: "body.entities[*]", text: name}
      - {at: "body.entities[*].observations[*]", text: .}
      - {at: "body.relations[*]", text: .}

routes:
  - route: [TOOL /create_entities, TOOL /create_relations]
    operation: write
    request: *graph
    response: *graph

  - route: TOOL /add_observations
    operation: write
    request:
      items:
        - {at: "body.observations[*]", text: entityName}
        - {at: "body.observations[*].contents[*]", text: .}
    response:
      items:
        - {at: "body.results[*]", text: entityName}
        - {at: "body.results[*].addedObservations[*]", text: .}

  - route: [TOOL /read_graph, TOOL /search_nodes, TOOL /open_nodes, RPC /resources/read]
    operation: read
    response: *graph

  - route: [TOOL /delete_entities, TOOL /delete_observations, TOOL /delete_relations]
    operation: delete
    request:
      items: [{at: "body.deletions[*]"}, {at: "body.relations[*]"}]
