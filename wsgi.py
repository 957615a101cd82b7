"""For `gunicorn wsgi:app`."""

from app.web.serving import worker_app

app = worker_app()
