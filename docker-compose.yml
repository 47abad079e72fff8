# Neo4j with Browser, the web app and the scheduler, all reachable from this machine only.
# Copy .env.example to .env, choose a password, then: docker compose up --detach
# For your link to the web app: docker compose exec web graphrec access owner
name: graphrec

x-graphrec: &graphrec
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env # API keys, and the secrets that jobs name
      required: false
  environment:
    GRAPHREC_HOME: /data/home
    GRAPHREC_WEB_URL: ${GRAPHREC_WEB_URL:-}
    GRAPHREC_BROWSER_URL: http://localhost:7474/browser/?dbms=bolt://neo4j@localhost:7687
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_USERNAME: neo4j
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?choose a password in .env}
  volumes:
    - home:/data
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    neo4j:
      condition: service_healthy

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?choose a password in .env}
      # Inside the container it listens everywhere; only the published ports are loopback.
      NEO4J_server_default__listen__address: 0.0.0.0
      NEO4J_server_default__advertised__address: localhost
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: ${GRAPHREC_NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${GRAPHREC_NEO4J_PAGE_CACHE:-1g}
      # A large load writes gigabytes of logs, which are pruned only at a checkpoint.
      NEO4J_db_tx__log_rotation_retention__policy: 256M size
      NEO4J_db_checkpoint: volume
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 2m

  web:
    <<: *graphrec
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/healthz")
      interval: 30s
      timeout: 10s
      start_period: 30s

  scheduler:
    <<: *graphrec
    command: [job, daemon]
    stop_grace_period: 2m

volumes:
  neo4j:
  home:
