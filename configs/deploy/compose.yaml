# memsieve on PostgreSQL and Redis. Put the five secrets named below in a .env file beside this
# one, each from `openssl rand -hex 32`, and run: docker compose up --build
name: memsieve

services:
  memsieve:
    build:
      context: ../..
      dockerfile: configs/deploy/Dockerfile
    environment:
      MEMSIEVE_CONFIG: /etc/memsieve/memsieve.yaml
      MEMSIEVE_DATABASE: postgresql://memsieve:${DATABASE_PASSWORD:?}@postgres/memsieve
      MEMSIEVE_REDIS: redis://redis:6379/0
      MEMSIEVE_MASTER_KEY: ${MEMSIEVE_MASTER_KEY:?}
      MEMSIEVE_ADMIN_TOKEN: ${MEMSIEVE_ADMIN_TOKEN:?}
      AGENT_KEY: ${AGENT_KEY:?}
    ports: ["127.0.0.1:8750:8750", "127.0.0.1:8751:8751"]
    volumes:
      - data:/data
      - ./memsieve.yaml:/etc/memsieve/memsieve.yaml:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 70s
    restart: unless-stopped
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}

  postgres:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    configs:
      - {source: role, target: /docker-entrypoint-initdb.d/memsieve.sql}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --save, ""] # Nothing in it needs to last.
    restart: unless-stopped

configs:
  # Not the superuser, whom row-level security would not bind.
  role:
    content: |
      CREATE ROLE memsieve LOGIN PASSWORD '${DATABASE_PASSWORD:?}';
      CREATE DATABASE memsieve OWNER memsieve ENCODING 'UTF8';

volumes:
  data:
  postgres:
