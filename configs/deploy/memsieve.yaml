# The config of compose.yaml: the built-in store, for one principal.
listen: 0.0.0.0:8750
admin_listen: 0.0.0.0:8751

principals:
  - name: agent
    key_env: AGENT_KEY
    read: ["user:*", "shared:*"]
    write: ["user:*"]
