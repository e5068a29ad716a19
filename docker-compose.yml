# A pool on one machine. docs/operations.md is its manual.
#
#   docker compose up -d --scale worker=4
#   docker compose run --rm -T submit < examples/hdu.txt
#   docker compose run --rm files cat http-token    # for http://127.0.0.1:8080

x-nats-image: &nats-image nats:2.15.3-alpine

x-pool: &pool
  NATS_URL: nats://${PUSHBOX_NATS_TOKEN:-}@nats:4222

x-pushbox: &pushbox
  build: .
  environment: *pool
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    nats: {condition: service_healthy}

x-daemon: &daemon
  restart: unless-stopped
  stop_grace_period: 1m # for the keeper's last commit
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-worker-health: &worker-health
  test: [CMD, worker, --probe, "http://127.0.0.1:8080/healthz"]
  interval: 5s
  start_period: 5m # after an unclean stop, the keeper checks its whole file

services:
  nats:
    <<: *daemon
    image: *nats-image
    environment:
      # The server parses the value, so the inner quotes keep it a string.
      PUSHBOX_NATS_TOKEN: '"${PUSHBOX_NATS_TOKEN:-}"'
    ports: ["127.0.0.1:${PUSHBOX_NATS_PORT:-4222}:4222"]
    volumes:
      - ./deploy/nats.conf:/etc/nats/nats-server.conf:ro
      - queue:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      start_period: 5m # it reads its streams back first

  keeper:
    <<: [*pushbox, *daemon]
    command: [worker, --keeper, "yes", --http, "0.0.0.0:8080", --http-token-file, /data/http-token]
    environment:
      <<: *pool
      PUSHBOX_HTTP_TOKEN: ${PUSHBOX_HTTP_TOKEN:-}
      TMPDIR: /data # for large request bodies; the rest of the container is read-only
    ports: ["127.0.0.1:${PUSHBOX_HTTP_PORT:-8080}:8080"]
    volumes: ["cache:/data"]
    healthcheck: *worker-health

  worker:
    <<: [*pushbox, *daemon]
    command: [worker, --keeper, "no", --http, "8080"]
    healthcheck: *worker-health

  # These two run only when they are named.

  submit:
    <<: *pushbox
    profiles: [tools]
    entrypoint: [submit]
    logging: {driver: none} # or Docker would store every record too

  # A shell in the keeper's volume, since the keeper's image has none.
  files:
    image: *nats-image
    profiles: [tools]
    command: [sh]
    user: "65532:65532"
    network_mode: none
    working_dir: /data
    volumes: ["cache:/data"]
    logging: {driver: none}

volumes:
  queue:
  cache:
