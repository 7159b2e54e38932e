# docker compose up --build --detach --wait
# export CDGRS_KEY=$(docker compose exec -T gateway cat /secrets/cdgrs_admin_keys)
# docs/deployment.md has the rest.
name: cdgrs

x-locked-down: &locked-down
  user: "999"
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-settings: &settings
  CDGRS_LISTEN: 0.0.0.0:50051
  CDGRS_METRICS_LISTEN: 0.0.0.0:9100
  CDGRS_REDIS_URL: redis://redis:6379
  CDGRS_SECRETS_DIR: /secrets

x-domains: &domains  # Those that a cluster starts with. Any other joins by itself, with CDGRS_JOIN_AS.
  CDGRS_OPEN_ROSTER: "true"
  CDGRS_DOMAINS: >-
    {"restaurants": "dns:///restaurants:50051", "hotels": "dns:///hotels:50051",
    "attractions": "dns:///attractions:50051", "shopping": "dns:///shopping:50051"}

x-service: &service
  <<: *locked-down
  image: &image ${CDGRS_IMAGE:-cdgrs}
  pull_policy: never  # It is built once, for `secrets`.
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  volumes: ["secrets:/secrets:ro"]
  depends_on:
    secrets: {condition: service_completed_successfully}
  healthcheck:  # A service opens its port only once it is ready.
    test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/50051"]
    interval: 5s
    start_period: 10m

x-domain: &domain
  <<: *service
  command: [python, -m, cdgrs_domain]

x-trainer: &trainer
  <<: *service
  command: [python, -m, cdgrs_domain.training]

services:
  secrets:  # Generates the keys and Redis's password at the first start.
    <<: *locked-down
    image: *image
    pull_policy: never
    build:
      context: .
      network: ${BUILD_NETWORK:-default}
      args: [PYTHON_IMAGE, PIP_INDEX_URL]
    command: [python, -m, cdgrs_cli.cluster.keygen, /secrets]
    volumes: ["secrets:/secrets"]

  redis:
    <<: *locked-down
    image: ${REDIS_IMAGE:-redis:7.2}
    # Redis never deletes a copy of the data that it was writing when it died. It would outlive erasures.
    entrypoint: [sh, -c, 'rm -f /data/temp-* && exec "$$@"', sh]
    command: [redis-server, /secrets/redis.conf, --dir, /data, --appendonly, "yes", --appendfsync, always,
              --save, "", --crash-log-enabled, "no"]
    restart: unless-stopped
    volumes: ["secrets:/secrets:ro", "redis:/data"]
    depends_on:
      secrets: {condition: service_completed_successfully}

  restaurants:
    <<: *domain
    environment: {<<: *settings, CDGRS_DOMAIN: restaurants}

  restaurants-trainer:
    <<: *trainer
    environment: {<<: *settings, CDGRS_DOMAIN: restaurants}

  hotels:
    <<: *domain
    environment: {<<: *settings, CDGRS_DOMAIN: hotels}

  hotels-trainer:
    <<: *trainer
    environment: {<<: *settings, CDGRS_DOMAIN: hotels}

  attractions:
    <<: *domain
    environment: {<<: *settings, CDGRS_DOMAIN: attractions}

  attractions-trainer:
    <<: *trainer
    environment: {<<: *settings, CDGRS_DOMAIN: attractions}

  shopping:
    <<: *domain
    environment: {<<: *settings, CDGRS_DOMAIN: shopping}

  shopping-trainer:
    <<: *trainer
    environment: {<<: *settings, CDGRS_DOMAIN: shopping}

  aggregator:
    <<: *service
    command: [python, -m, cdgrs_aggregator]
    environment:
      <<: [*settings, *domains]
      CDGRS_TRAINERS: >-
        {"restaurants": "dns:///restaurants-trainer:50051", "hotels": "dns:///hotels-trainer:50051",
        "attractions": "dns:///attractions-trainer:50051", "shopping": "dns:///shopping-trainer:50051"}

  gateway:
    <<: *service
    command: [python, -m, cdgrs_gateway]
    environment:
      <<: [*settings, *domains]
      CDGRS_AGGREGATOR: dns:///aggregator:50051
      CDGRS_HTTP_LISTEN: 0.0.0.0:8080
    ports: ["127.0.0.1:${CDGRS_PORT:-50051}:50051", "127.0.0.1:${CDGRS_HTTP_PORT:-8080}:8080"]

volumes:
  secrets:
  redis:
