# Put POSTGRES_PASSWORD (letters and digits) and any settings from docs/hosting.md in .env, then: docker compose up
x-deskbench: &deskbench
  build: .
  read_only: true
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://deskbench:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/deskbench
    CELERY_BROKER_URL: redis://redis/0
  volumes:
    - home:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *deskbench
    command: [deskbench, serve, --host, 0.0.0.0, --no-worker]
    ports:
      - "${DESKBENCH_LISTEN:-127.0.0.1:7860}:7860"

  worker:
    <<: *deskbench
    command: [deskbench, worker]
    healthcheck: {disable: true}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: deskbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, deskbench]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    # A message only wakes a worker, so Redis keeps nothing on disk.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  home:
  postgres:
