description: The hosted Mem0 platform, which the `mem0ai` package's MemoryClient speaks to.

auth: {header: Authorization, scheme: Token}
errors:
  body: {detail: "{message}", code: "{code}", decision_id: "{decision_id}"}

subjects: {user_id: user, agent_id: agent, app_id: app, run_id: run}
# user_email is the account that the key belongs to; the client reads it as it starts.
ids: [id, memory_id, event_id, org_id, project_id, user_email]
exempt: [hash, created_at, updated_at, embedding, embeddings]

calls:
  fetch: &fetch {route: "GET /v1/memories/{id}/"}

shapes:
  # Mem0 has no partitions or keys of its own; by convention they are named in the metadata.
  memory: &memory
    id: "{id}"
    text: memory
    partition: "{metadata.partition}"
    key: "{metadata.key}"
  filed: &filed
    partition: "{body.metadata.partition}"
    key: "{body.metadata.key}"
    channel: "{body.metadata.channel}"
    episode: "{body.run_id}"
    derived_from: body.metadata.derived_from
  # Older versions of a route answer with a bare list.
  results: &results
    items:
      - {<<: *memory, at: "body.results[*]"}
      - {<<: *memory, at: "body[*]"}
    <<: &paged {count: body.count, links: [body.next, body.previous]}
  held: &held {body: {message: Held for review}}

routes:
  - route: GET /v1/ping/
    operation: read
    unscoped: true

  - route: [POST /v3/memories/add/, POST /v1/memories/]
    operation: write
    request:
      <<: *filed
      subjects_in: body
      items: {at: "body.messages[*]", text: content, channel: "{role}"}
    response:
      items: {at: "body.results[*]", id: "{id}", text: data.memory}
    empty: {body: {message: Held for review, status: PENDING, results: []}}

  - route:
      - POST /v3/memories/search/
      - POST /v2/memories/search/
      - POST /v3/memories/
      - POST /v2/memories/
    operation: read
    request: {filter: body.filters}
    response: *results

  - route: POST /v1/memories/search/
    operation: read
    request: {subjects_in: body}
    response: *results

  - route: GET /v1/memories/
    operation: read
    request: {subjects_in: query}
    response: *results

  - route: GET /v1/memories/{id}/
    operation: read
    unscoped: true
    response:
      items: {<<: *memory, at: body}
    empty: {status: 404, body: {detail: Memory not found}}

  - route: GET /v1/memories/{id}/history/
    operation: read
    lookup: fetch
    request: {id: "{path.id}"}
    response:
      items: {at: "body[*]", id: "{memory_id}", text: new_memory}

  - route: PUT /v1/memories/{id}/
    operation: write
    lookup: fetch
    request: {<<: *filed, id: "{path.id}", text: body.text}
    empty: *held

  - route: PUT /v1/batch/
    operation: write
    lookup: fetch
    request:
      items: {<<: *memory, at: "body.memories[*]", id: "{memory_id}", text: text}
    empty: *held

  - route: DELETE /v1/batch/
    operation: delete
    lookup: fetch
    request:
      items: {at: "body.memories[*]", id: "{memory_id}"}
    empty: *held

  - route: DELETE /v1/memories/{id}/
    operation: delete
    lookup: fetch
    admin_if: query.delete_linked
    request: {id: "{path.id}"}
    empty: *held

  - route: POST /v1/feedback/
    operation: write
    lookup: fetch
    request: {id: "{body.memory_id}"}
    empty: *held

  - route: DELETE /v1/memories/
    operation: delete
    reaches:
      route: POST /v3/memories/
      query: {page: "{next}", page_size: 100}
      body:
        filters:
          user_id: "{item.query.user_id}"
          agent_id: "{item.query.agent_id}"
          app_id: "{item.query.app_id}"
          run_id: "{item.query.run_id}"
      paging: page
      next: body.next
    request: {subjects_in: query}
    empty: *held

  - route: [POST /v1/exports/, POST /v1/summary/]
    operation: read
    request: {filter: body.filters}

  # An export can be asked for by its id, whatever the filters say, so no subject can be checked.
  - route: POST /v1/exports/get/
    operation: read

  - route: ["GET /v1/event/{id}/", GET /v1/events/]
    operation: read
    response: {<<: *paged, items: {at: "body.results[*]", id: "{id}"}}

  - route: GET /v1/entities/
    operation: read
    unscoped: true
    response: {<<: *paged, items: {at: "body.results[*]", subject: "{type}:{name}"}}

  - route: GET /v2/entities/{type}/{name}/profile/
    operation: read
    request: {subject: "{path.type}:{path.name}"}

  - route: [GET /v2/profiles/settings/, "GET /v2/profiles/jobs/{id}/", "GET /api/v1/{rest*}"]
    operation: read

  # Among the project's settings are webhooks, which would send every memory around the firewall.
  - route:
      - DELETE /v2/entities/{type}/{name}/
      - POST /v2/profiles/settings/
      - POST /v2/profiles/jobs/
      - POST /api/v1/{rest*}
      - PUT /api/v1/{rest*}
      - PATCH /api/v1/{rest*}
      - DELETE /api/v1/{rest*}
    operation: admin

contents:
  memories:
    list:
      - &pages
        route: GET /v1/entities/
        each: "body.results[*]"
        query: {page: "{next}", page_size: 100}
        paging: page
        next: body.next
      - &listed
        <<: *pages
        route: POST /v3/memories/
        each: null
        body: {filters: {"{parent.type}_id": "{parent.name}"}}
    list_subject:
      <<: *listed
      body: {filters: {"{subject_key}": "{subject_id}"}}
      only: [user, agent, app, run]
    fetch: *fetch
    update:
      route: PUT /v1/memories/{id}/
      body: {text: "{item.memory}", metadata: "{item.metadata}"}
    delete: {route: "DELETE /v1/memories/{id}/"}
    restore:
      route: POST /v3/memories/add/
      body:
        messages: [{role: user, content: "{item.memory}"}]
        infer: false
        user_id: "{item.user_id}"
        agent_id: "{item.agent_id}"
        app_id: "{item.app_id}"
        run_id: "{item.run_id}"
        metadata: "{item.metadata}"

erase:
  # Not for an agent, an app or a run: the same call would take its users' memories too.
  calls: {route: "DELETE /v2/entities/user/{subject_id}/", only: user}
  leaves: whatever Mem0 keeps of each memory's history, its events and its exports
