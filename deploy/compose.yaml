# Muster with PostgreSQL. docs/deploying.md says how to start it.
name: muster

services:
  muster:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      MUSTER_DATABASE_URL: postgresql://muster:${POSTGRES_PASSWORD:?put it in deploy/.env}@postgres:5432/muster
      # The names by which clients reach it, for its certificate.
      MUSTER_TLS_NAMES: ${MUSTER_TLS_NAMES:-muster}
      # Its URL as instances on other hosts reach it.
      MUSTER_METADATA_URL: ${MUSTER_METADATA_URL:-}
    ports:
      - ${PUBLISH_AT:-127.0.0.1}:8080:8080
      - ${PUBLISH_AT:-127.0.0.1}:50053:50053
    volumes:
      # It holds encryption.key, without which the database's secrets are lost.
      - data:/var/lib/muster
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 1m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: muster
      POSTGRES_DB: muster
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because while the image sets the database up, it answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, muster]
      interval: 2s
      retries: 60
    restart: unless-stopped

volumes:
  data:
  postgres:
