# Opens the pool of docker-compose.yml to other machines, and refuses to without
# a token. PUSHBOX_ADDRESS is one of this machine's own addresses.
#
#   docker compose -f docker-compose.yml -f deploy/open.yml up -d

services:
  nats:
    environment:
      PUSHBOX_NATS_TOKEN: '"${PUSHBOX_NATS_TOKEN:?set it to a long random token}"'
    ports: ["${PUSHBOX_ADDRESS:?set it to the address that other machines reach}:${PUSHBOX_NATS_PORT:-4222}:4222"]
