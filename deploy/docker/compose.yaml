# Copy public.env.example and secret.env.example to names without ".example", fill them in, and run:
#   docker compose run --rm referee doctor && docker compose up -d
name: island-referee

x-common: &common
  image: island-referee
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["referee:/var/lib/referee"]

services:
  referee:
    <<: *common
    build: { context: ../.., dockerfile: deploy/docker/Dockerfile }
    command: [run]
    env_file: [public.env, secret.env]
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, referee, status, --check]
      interval: 5m
      start_period: 1m

  site:
    <<: *common
    pull_policy: never
    depends_on: [referee]
    user: referee-site
    command: [site]
    env_file: [public.env]
    environment:
      # Inside the container. The port is published on loopback only, for a proxy such as deploy/nginx.conf's.
      REFEREE_SITE__HOST: 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]

volumes:
  referee:
