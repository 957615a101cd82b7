"""An address for this site that works from someone else's phone."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from flask import request

from app.web.context import site


def address_for_guests(path: str) -> tuple[str, bool]:
    """The full address of `path`, and whether other devices can reach it."""
    if public := site().settings.public_url:
        return public.rstrip("/") + path, True
    visited = urlsplit(request.host_url)
    if not _is_local(visited.hostname or ""):
        return f"{visited.scheme}://{visited.netloc}{path}", True
    # The host is on the server's own machine. Gunicorn reports the address that it listens on.
    listens_everywhere = request.environ.get("SERVER_NAME") in ("0.0.0.0", "::")
    if listens_everywhere and (address := _network_address()):
        return f"http://{address}:{request.environ['SERVER_PORT']}{path}", True
    return f"{visited.scheme}://{visited.netloc}{path}", False


def _is_local(host: str) -> bool:
    return host in ("localhost", "::1", "::", "0.0.0.0") or host.startswith("127.")


def _network_address() -> str | None:
    """Home networks mostly use 192.168 and 10, while containers and tunnels take the other private ranges."""
    found = [str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    usable = [address for address in found if not (_is_local(address) or ip_address(address).is_link_local)]
    return max(usable, key=lambda address: (address.startswith("192.168."), address.startswith("10.")), default=None)
