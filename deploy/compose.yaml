# Reads .env in this folder. See docs/deploying.md.
name: foreword

x-foreword: &foreword
  image: foreword:local
  pull_policy: build
  build: { context: .., dockerfile: deploy/Containerfile }
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-broker: &broker
  FOREWORD_NATS: ${NATS_TOKEN:+nats://nats:4222}
  FOREWORD_NATS_TOKEN: ${NATS_TOKEN:-}
  FOREWORD_NATS_PLAIN_TEXT: "true" # That network does not leave this machine.

services:
  server:
    <<: *foreword
    environment:
      <<: *broker
      FOREWORD_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
      FOREWORD_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16 # Only Caddy can reach it.
      FOREWORD_METRICS_TOKEN: ${METRICS_TOKEN:-}
    volumes: ["data:/data", "models:/models", "backups:/backups"]
    networks: [web, broker]
    stop_grace_period: 2m

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: server:8000
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [web]

  nats:
    profiles: [workers]
    image: nats:2
    restart: unless-stopped
    command: [--config, /etc/nats.conf]
    environment:
      NATS_TOKEN: "'${NATS_TOKEN:-}'" # Unquoted, NATS would read 12ab as a number.
    volumes: ["./nats.conf:/etc/nats.conf:ro"]
    networks: [broker]

  worker:
    <<: *foreword
    profiles: [workers]
    image: foreword-worker:local
    command: [worker]
    environment: *broker
    volumes: ["models:/models:ro"]
    networks: [broker]
    healthcheck: { disable: true } # It has no port. The server's metrics count its workers.

networks:
  web:
  broker: { internal: true }

volumes:
  data:
  models:
  backups:
  certificates:
