"""Alembic's entry point. `app.database.Store` supplies the connection and the name of the version table."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
