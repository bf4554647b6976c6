description: >-
  Any JSON API. Every route is unknown, so every string is screened both ways, arrays of objects
  are judged one object at a time, and only principals with unlimited scopes are served.

subjects: {user_id: user, agent_id: agent, session_id: session}
ids: [id, ids, uuid, key, memory_id, subject_id]
exempt: [embedding, embeddings, vector, vectors]
