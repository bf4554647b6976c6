description: >-
  Graphiti's REST server. The subject is `group:<group_id>`. A UUID that the caller chooses could be
  another group's, so it also takes a scope `uuid:<uuid>`, such as `uuid:alice-*`.

errors:
  body: {detail: "{message}", code: "{code}", decision_id: "{decision_id}"}

subjects: {group_id: group, group_ids: group}
ids: [uuid, center_node_uuid, source_node_uuid, target_node_uuid, episodes, entity_edges]
exempt: [timestamp, created_at, valid_at, invalid_at, expired_at, name_embedding]

shapes:
  fact: &fact {at: "body.facts[*]", id: "{uuid}", text: fact}
  held: &held {body: {message: Held for review, success: true}}

# The server cannot list its groups, so only one subject at a time can be listed.
contents:
  episodes:
    list_subject: {route: "GET /episodes/{subject_id}", query: {last_n: 10000}, most: 10000, only: group}
    delete: {route: "DELETE /episode/{id}"}

erase:
  calls: {route: "DELETE /group/{subject_id}", only: group}
  leaves: messages that are still in the server's queue

routes:
  - route: POST /messages
    operation: write
    request:
      subjects_in: body
      subject: "uuid:{body.messages[*].uuid}"
      items: {at: "body.messages[*]", id: "{uuid}", text: content, channel: "{role_type}"}
    empty: {<<: *held, status: 202}

  - route: POST /entity-node
    operation: write
    request: {subjects_in: body, subject: "uuid:{body.uuid}", id: "{body.uuid}", text: body.summary}
    empty:
      status: 201
      body: {uuid: "{body.uuid}", group_id: "{body.group_id}", name: "", summary: "", labels: []}

  # Without group_ids, the server searches every group.
  - route: POST /search
    operation: read
    request: {subject: "group:{body.group_ids[*]}"}
    response: {items: *fact}

  - route: POST /get-memory
    operation: read
    request: {subject: "group:{body.group_id}"}
    response: {items: *fact}

  - route: GET /episodes/{group}
    operation: read
    request: {subject: "group:{path.group}"}
    response:
      items: {at: "body[*]", id: "{uuid}", text: content}

  - route: DELETE /group/{group}
    operation: delete
    request: {subject: "group:{path.group}"}
    empty: *held

  # A fact does not say whose it is, so these two take unlimited scopes.
  - route: GET /entity-edge/{id}
    operation: read
    response:
      items: {<<: *fact, at: body}
    empty: {status: 404, body: {detail: Not Found}}

  - route: ["DELETE /entity-edge/{id}", "DELETE /episode/{id}"]
    operation: delete
    request: {id: "{path.id}"}
    empty: *held

  - route: POST /clear
    operation: admin

  - route: GET /healthcheck
    operation: read
    unscoped: true
