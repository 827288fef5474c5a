# Put DYAK_URL, DYAK_SECRET_KEY, POSTGRES_PASSWORD and REDIS_PASSWORD in .env: see docs/deployment.md.

x-dyak: &dyak
  build: .
  init: true
  restart: unless-stopped
  volumes: ["office:/data"]
  environment:
    DYAK_URL: ${DYAK_URL:?the address that people will open, such as https://dyak.example.org}
    DYAK_SECRET_KEY: ${DYAK_SECRET_KEY:?generate one with openssl rand -hex 32}
    DYAK_DATABASE_URL: postgresql://dyak:${POSTGRES_PASSWORD:?generate one with openssl rand -hex 32}@postgres/dyak
    DYAK_REDIS_URL: redis://:${REDIS_PASSWORD:?generate one with openssl rand -hex 32}@redis/0
    DYAK_TIME_ZONE: ${DYAK_TIME_ZONE:-Europe/Moscow}
    DYAK_SMTP_URL: ${DYAK_SMTP_URL:-}
    DYAK_IMAP_URL: ${DYAK_IMAP_URL:-}
    DYAK_INBOX_FOLDER: ${DYAK_INBOX_FOLDER:-}
    DYAK_MAIL_FROM: ${DYAK_MAIL_FROM:-dyak@localhost}
    DYAK_WEB_PROCESSES: ${DYAK_WEB_PROCESSES:-}
    DYAK_MAX_FILE_MB: ${DYAK_MAX_FILE_MB:-100}
    DYAK_LDAP_URL: ${DYAK_LDAP_URL:-}
    DYAK_OIDC_URL: ${DYAK_OIDC_URL:-}
    DYAK_SSO_ROLES: ${DYAK_SSO_ROLES:-}
    # No value: these are set only if .env has them, as an empty one would name no certificates at all.
    LDAPTLS_CACERT:
    REQUESTS_CA_BUNDLE:
    SSL_CERT_FILE:
    DYAK_METRICS_TOKEN: ${DYAK_METRICS_TOKEN:-}
    DYAK_BACKUP_FOLDER: ${DYAK_BACKUP_FOLDER:-}
    DYAK_BACKUP_KEEP: ${DYAK_BACKUP_KEEP:-}
    # No colon: an empty value means no add-ons.
    DYAK_ADD_ONS: ${DYAK_ADD_ONS-recommender,rubrics}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-pulse: &pulse
  test: ["CMD", "dyak", "pulse"]
  interval: 60s
  timeout: 30s
  start_period: 60s

services:
  migrate:
    <<: *dyak
    command: ["migrate"]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *dyak
    command: ["serve", "--web-only", "--host", "0.0.0.0"]
    # For the reverse proxy on this machine, which adds HTTPS.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 15s
      start_period: 30s

  worker:
    <<: *dyak
    command: ["worker", "--queues", "office,files"]
    healthcheck: *pulse

  trainer:
    <<: *dyak
    command: ["worker", "--queues", "models"]

  scheduler:
    <<: *dyak
    command: ["scheduler"]
    healthcheck: *pulse

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    shm_size: 256mb
    command: ["postgres", "-c", "shared_buffers=512MB"]
    environment:
      POSTGRES_USER: dyak
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "dyak"]
      interval: 5s
      retries: 20

  # Redis needs no volume: jobs are rows in the database, and lost messages are sent again.
  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    command: ["redis-server", "--save", "", "--requirepass", "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 20

volumes:
  office:
  database:
