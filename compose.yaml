# Freshet with its PostgreSQL and Redis, on one machine. It needs a secret, in the environment or in .env:
#   echo "FRESHET_JWT_SECRET=$(openssl rand -hex 32)" >> .env
#   docker compose up
services:
  freshet:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 35s
    ports:
      - '127.0.0.1:4000:4000'
    environment:
      DATABASE_URL: postgresql://freshet:${POSTGRES_PASSWORD:-freshet}@postgres/freshet
      REDIS_URL: redis://redis
      FRESHET_JWT_SECRET: ${FRESHET_JWT_SECRET:?set it to 32 characters or more}
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  # Neither of these publishes a port: only Freshet reaches them.
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: freshet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-freshet}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the temporary server that sets up a new volume does not listen on.
      test: ['CMD', 'pg_isready', '--host=127.0.0.1', '--username=freshet']
      interval: 2s
      retries: 30

  # A cache: it needs no volume, and may evict anything.
  redis:
    image: valkey/valkey:8
    restart: unless-stopped
    command: ['valkey-server', '--save', '', '--maxmemory', '512mb', '--maxmemory-policy', 'allkeys-lru']

volumes:
  postgres:
