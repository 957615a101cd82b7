"""For `gunicorn wsgi:app`."""

from app.web.serving import self_preparing_app

app = self_preparing_app()
