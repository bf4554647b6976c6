description: >-
  Cognee's server, with its access control on. The subject is `dataset:<name>`. A request that names
  a dataset by UUID, or a session, also takes the scope `dataset:<uuid>` or `session:<id>`.

auth: {header: X-Api-Key}
errors:
  body: {detail: "{message}", code: "{code}", decision_id: "{decision_id}"}

# The server takes most keys in both spellings. A session is not confined to a dataset, so its key
# is checked wherever it stands; each route says where its dataset is.
subjects: {session_id: session, sessionId: session, session_ids: session, sessionIds: session}
# email is a field of the user's account, not a memory.
ids:
  - id
  - dataset
  - datasets
  - dataset_id
  - datasetId
  - dataset_ids
  - datasetIds
  - data_id
  - dataId
  - dataset_name
  - datasetName
  - email
exempt: [createdAt, updatedAt, contentHash]

shapes:
  in_path: &in_path {subject: "dataset:{path.dataset}"}
  in_query: &in_query {subject: "dataset:{query.dataset_id}"}
  several: &several
    subject:
      - dataset:{body.datasets[*]}
      - dataset:{body.dataset_ids[*]}
      - dataset:{body.datasetIds[*]}
  held: &held {body: {status: held}}

# A listing gives each file's name but not its text, so there is nothing for a sweep to screen.
erase:
  calls: {route: POST /api/v1/forget, body: {dataset: "{subject_id}", clean_history: true}, only: dataset}
  leaves: sessions

routes:
  - route: POST /api/v1/add
    operation: write
    request: {subject: ["dataset:{body.datasetName}", "dataset:{body.datasetId}"], text: body.data}
    empty: &not_run
      body:
        status: PipelineRunStarted
        pipeline_run_id: 00000000-0000-0000-0000-000000000000
        dataset_id: 00000000-0000-0000-0000-000000000000
        dataset_name: "{body.datasetName}"

  - route: POST /api/v1/remember
    operation: write
    request:
      subject: ["dataset:{body.datasetName}", "dataset:{body.datasetId}"]
      text: body.data
    empty: *not_run

  - route: [POST /api/v1/remember/entry, POST /api/v1/skills]
    operation: write
    request:
      subject: ["dataset:{body.dataset_name}", "dataset:{body.dataset_id}"]
    empty: *held

  - route: PATCH /api/v1/update
    operation: write
    request: {<<: *in_query, id: "{query.data_id}", text: body.data}
    empty:
      body: {status: unchanged, data_id: "{query.data_id}", dataset_id: "{query.dataset_id}", duration_seconds: 0}

  - route: POST /api/v1/cognify
    operation: write
    request: *several
    empty: {body: {}}

  - route: [POST /api/v1/improve, POST /api/v1/memify]
    operation: write
    request:
      subject:
        - dataset:{body.dataset_name}
        - dataset:{body.datasetName}
        - dataset:{body.dataset_id}
        - dataset:{body.datasetId}
    empty: *held

  # A result is a string, an object or a list of either, depending on the type of search.
  - route: [POST /api/v1/search, POST /api/v1/recall]
    operation: read
    request: *several
    response:
      passages: [context_result, context]
      items:
        - {at: "body[*]", text: text, subject: "dataset:{dataset_name}"}
        - {at: "body[*].search_result[*]", id: "{id}", text: text}

  - route: POST /api/v1/forget
    operation: delete
    admin_if: body.everything
    request:
      subject: ["dataset:{body.dataset}", "dataset:{body.dataset_id}", "dataset:{body.datasetId}"]
    empty: *held

  - route: GET /api/v1/datasets
    operation: read
    unscoped: true
    response:
      items: {at: "body[*]", id: "{id}", subject: "dataset:{name}"}

  - route: POST /api/v1/datasets
    operation: write
    request: {subject: "dataset:{body.name}"}
    empty: *held

  - route: ["GET /api/v1/datasets/status", "GET /api/v1/datasets/status/{part}"]
    operation: read
    request: {repeated: dataset, subject: "dataset:{query.dataset[*]}"}

  - route: GET /api/v1/datasets/graph-summary
    operation: read
    request: {repeated: dataset_ids, subject: "dataset:{query.dataset_ids[*]}"}

  - route: GET /api/v1/datasets/{dataset}/data
    operation: read
    paging: {offset: query.offset}
    request: *in_path
    response:
      items: {at: "body[*]", id: "{id}"}

  - route: ["GET /api/v1/datasets/{dataset}/data/{id}/raw", "GET /api/v1/activity/export/{dataset}"]
    operation: read
    request: *in_path
    response: {passages: body}

  - route: GET /api/v1/datasets/{dataset}/graph
    operation: read
    request: *in_path
    response:
      items: [{at: "body.nodes[*]", id: "{id}"}, {at: "body.edges[*]"}]

  - route: ["GET /api/v1/datasets/{dataset}/{rest*}", "POST /api/v1/datasets/{dataset}/sparql"]
    operation: read
    request: *in_path

  - route: PUT /api/v1/datasets/{dataset}/schema
    operation: write
    request: *in_path
    empty: *held

  - route: ["DELETE /api/v1/datasets/{dataset}", "DELETE /api/v1/datasets/{dataset}/data/{id}"]
    operation: delete
    request: {<<: *in_path, id: "{path.id}"}
    empty: *held

  - route: [DELETE /api/v1/delete, "DELETE /api/v1/skills/{id}"]
    operation: delete
    request: *in_query
    empty: *held

  - route:
      - GET /api/v1/conflicts
      - GET /api/v1/skills
      - GET /api/v1/skills/{id}
      - GET /api/v1/proposals/{id}
      - GET /api/v1/schema/inventory
      - GET /api/v1/visualize
      - GET /api/v1/visualize/json
      - GET /api/v1/visualize/semantic
      - GET /api/v1/visualize/live-events
    operation: read
    request: *in_query

  - route: [GET /health, GET /health/detailed, GET /api/v1/users/me, GET /api/v1/auth/me]
    operation: read
    unscoped: true

  # Passwords and tokens would be redacted like any others.
  - route: [POST /api/v1/auth/login, POST /api/v1/auth/logout]
    operation: read
    request: {opaque: true}
    response: {opaque: true}

  # Histories and sessions cut across datasets, and so take unlimited scopes.
  - route:
      - GET /api/v1/search
      - GET /api/v1/recall
      - GET /api/v1/sessions
      - GET /api/v1/sessions/{rest*}
      - POST /api/v1/visualize/multi
    operation: read

  - route: ["DELETE /api/v1/sessions/{id}", DELETE /api/v1/search/history]
    operation: delete
    empty: *held

  - route:
      - DELETE /api/v1/datasets
      - POST /api/v1/settings
      - POST /api/v1/sync
      - POST /api/v1/auth/{rest*}
      - DELETE /api/v1/auth/{rest*}
      - POST /api/v1/permissions/{rest*}
      - DELETE /api/v1/permissions/{rest*}
      - PATCH /api/v1/users/{id}
      - DELETE /api/v1/users/{id}
      - POST /api/v1/agents/create
      - DELETE /api/v1/agents/{id}
      - POST /api/v1/integrations/{rest*}
      - PUT /api/v1/integrations/{rest*}
      - DELETE /api/v1/integrations/{rest*}
    operation: admin
