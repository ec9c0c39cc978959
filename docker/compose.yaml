# Two replicas behind HAProxy, sharing a PostgreSQL database. docs/install.md says how to start it.
name: trigon

x-replica: &replica
  build: ..
  restart: unless-stopped
  environment:
    TRIGON_STORE: postgresql://trigon@database/trigon
    TRIGON_INDEX_DIR: /var/lib/trigon/segments
    # A local volume has no size limit of its own, so this bounds the large bodies under way.
    TRIGON_MAX_SPOOL: 16G
    # libpq reads this itself, so the password needs no escaping for a URL.
    PGPASSWORD: ${DATABASE_PASSWORD:?set it to a password for the database}
    TRIGON_WRITE_TOKEN: ${TRIGON_WRITE_TOKEN:?set it to the token that writes must carry}
    TRIGON_READ_TOKEN: ${TRIGON_READ_TOKEN:-}
  depends_on:
    database:
      condition: service_healthy
  # Trigon takes its memory budget from this limit.
  mem_limit: 2g
  # Longer than --timeout, so that requests under way can finish.
  stop_grace_period: 70s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  replica-1:
    <<: *replica
    volumes:
      - segments-1:/var/lib/trigon
  replica-2:
    <<: *replica
    volumes:
      - segments-2:/var/lib/trigon

  proxy:
    image: haproxy:lts
    restart: unless-stopped
    environment:
      PROXY_ADDRESS: 0.0.0.0:8080
      REPLICA_1: replica-1:8080
      REPLICA_2: replica-2:8080
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    # Loopback only, since tokens cross this port in plain text. Add TLS before you widen it.
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      replica-1:
        condition: service_healthy
      replica-2:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: trigon
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    # Over TCP: the server that sets up a new database answers on the Unix socket, and then stops.
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=trigon]
      interval: 2s
      retries: 30

volumes:
  database:
  # These two are caches, which a replica fills again from the database.
  segments-1:
  segments-2:
