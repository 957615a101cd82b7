"""Gunicorn's settings. Its access log stays off, because paths hold secret links."""

import ctypes
import platform

threads = 16  # per worker, so that waiting for an outside service holds up no other visitor
timeout = 120
control_socket_disable = True

if platform.libc_ver()[0] == "glibc":
    ctypes.CDLL(None).mallopt(-8, 1)  # M_ARENA_MAX: with a heap per thread, a worker would keep 500 MB of freed memory
