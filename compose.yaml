services:
  segue:
    build: .
    restart: unless-stopped
    ports:
      - "${SEGUE_LISTEN:-127.0.0.1}:8000:8000"
    environment:
      SEGUE_DATABASE_URL: postgresql://segue@database/segue
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
      SEGUE_PUBLIC_URL: ${SEGUE_PUBLIC_URL:-}
      SPOTIPY_CLIENT_ID: ${SPOTIPY_CLIENT_ID:-}
      SPOTIPY_CLIENT_SECRET: ${SPOTIPY_CLIENT_SECRET:-}
    volumes:
      - home:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: segue
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "segue"]
      interval: 5s
      retries: 20

volumes:
  home:
  database:
