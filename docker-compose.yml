# Citewell as separate services.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose up --detach --scale worker=2
#   docker compose logs prepare     # the link that creates the first workspace
#
# Every setting in docs/configuration.md can go in .env.
name: citewell

x-citewell: &citewell
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://citewell:${POSTGRES_PASSWORD}@postgres/citewell
    REDIS_URL: redis://:${POSTGRES_PASSWORD}@redis
  volumes:
    - data:/data
    - models:/downloads/models
  depends_on:
    prepare: { condition: service_completed_successfully }

services:
  prepare:
    <<: *citewell
    command: [prepare]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  web:
    <<: *citewell
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8000/readyz")
      start_period: 60s

  worker:
    <<: *citewell
    command: [worker]

  scheduler:
    <<: *citewell
    command: [scheduler]

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    command:
      - --shared_buffers=1GB
      - --jit=off
      - --random_page_cost=1.1
      - --work_mem=16MB
      - --max_connections=200
      - --default_toast_compression=lz4
      - --autovacuum_naptime=10s
      # Statements and an error's detail can hold the text of a document.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    shm_size: 1gb
    environment:
      POSTGRES_USER: citewell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password in .env, as the top of docker-compose.yml shows}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=citewell]
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${POSTGRES_PASSWORD}"]

volumes:
  data:
  models:
  postgres:
