description: >-
  The LangGraph Store. The subject is the namespace's second label, as in ["memories", "alice"];
  for another convention, extend this profile.

auth: {header: X-Api-Key}
errors:
  body: {detail: "{message}", code: "{code}", decision_id: "{decision_id}"}

ids: [namespace, namespace_prefix, prefix, suffix, key, index]
exempt: [created_at, updated_at]

shapes:
  item: &item
    id: "{namespace}/{key}"
    subject: "user:{namespace[1]}"
    partition: "{namespace[0]}"
    subpartitions: namespace
    key: "{key}"
    episode: "{value.episode_id}"
    derived_from: value.derived_from
    text: value

routes:
  - route: PUT /store/items
    operation: write
    request:
      items: {<<: *item, at: body}
    empty: {status: 204}

  - route: DELETE /store/items
    operation: delete
    request:
      items: {<<: *item, at: body}
    empty: {status: 204}

  - route: GET /store/items
    operation: read
    request:
      split: {namespace: "."}
      subject: "user:{query.namespace[1]}"
    response:
      items: {<<: *item, at: body}
    empty: {body: null}

  - route: POST /store/items/search
    operation: read
    request: {subject: "user:{body.namespace_prefix[1]}"}
    response:
      items: {<<: *item, at: "body.items[*]"}

  - route: POST /store/namespaces
    operation: read
    unscoped: true
    response:
      items: {at: "body.namespaces[*]", subject: "user:{[1]}"}

  - route: [GET /ok, GET /info]
    operation: read
    unscoped: true

contents:
  items:
    list: &search
      route: POST /store/items/search
      body: {namespace_prefix: [], limit: 200, offset: "{next}"}
      paging: offset
    list_subject:
      - route: POST /store/namespaces
        body: {prefix: ["*", "{subject_id}"], max_depth: 2, limit: 200, offset: "{next}"}
        each: "body.namespaces[*]"
        paging: offset
      - {<<: *search, body: {namespace_prefix: "{parent}", limit: 200, offset: "{next}"}}
    fetch:
      route: GET /store/items
      id: "{namespace}/{key}"
      query: {namespace: "{namespace}", key: "{key}"}
    update: &put
      route: PUT /store/items
      body: {namespace: "{item.namespace}", key: "{item.key}", value: "{item.value}"}
    delete:
      route: DELETE /store/items
      body: {namespace: "{item.namespace}", key: "{item.key}"}
    restore: *put

erase:
  leaves: threads and their checkpoints, which are not part of the store
