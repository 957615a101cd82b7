"""Gunicorn's settings. There is no access log, because paths hold secret links."""

threads = 16  # per worker, so that waiting for an outside service holds up no other visitor
timeout = 120
control_socket_disable = True
