# One agent, whose memory is a self-hosted Mem0 server. docs/configuration.md has every key.
backends:
  - url: http://mem0:8000
    api: mem0-oss
    key_env: MEM0_API_KEY # Only memsieve holds it, so the agent cannot go around.

principals:
  - name: support-bot
    key_env: SUPPORT_BOT_KEY
    read: ["user:*"]
    write: ["user:*"]
