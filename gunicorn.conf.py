"""Gunicorn's settings. Its access log stays off, because paths hold secret links."""

import ctypes
import platform
import time
from typing import Any

threads = 16  # per worker, so that waiting for an outside service holds up no other visitor
timeout = 120
control_socket_disable = True

if platform.libc_ver()[0] == "glibc":
    _libc = ctypes.CDLL(None)
    _libc.mallopt(-8, 1)  # M_ARENA_MAX: with a heap per thread, a worker would keep 500 MB of freed memory

    def pre_request(_worker: Any, request: Any) -> None:
        request.started = time.monotonic()

    def post_request(_worker: Any, request: Any) -> None:
        """Give back what a large group or upload has used."""
        if time.monotonic() - request.started > 0.4:
            _libc.malloc_trim(0)
