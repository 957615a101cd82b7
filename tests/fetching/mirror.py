"""A static file server on loopback, with listings and ranges."""

from dataclasses import replace
from hashlib import sha256

from tests.library.helpers import dump, listen
from tests.standins.server import Reply, StandIn


class Mirror(StandIn):
    def __init__(self):
        super().__init__()
        self.files = {}  # by path
        self.honours_ranges = True
        self.most_bytes = None  # the connection is cut after this many bytes of an archive

    def add_day(self, number, listens=None):
        """Publish a ListenBrainz day, and return its archive's path."""
        stamp = f"{number}-202612{number:02}-000003-incremental"
        path = f"/listenbrainz-dump-{stamp}/listenbrainz-listens-dump-{stamp}.tar.zst"
        self.files[path] = dump(
            listens or [listen(1, 1440 * number, "SOS"), listen(1, 1440 * number + 4, f"Day {number}")]
        )
        self.files[f"{path}.sha256"] = sha256(self.files[path]).hexdigest().encode()
        return path

    def ranges(self):
        return [request.headers["Range"] for request in self.requests if "Range" in request.headers]

    def answer(self, request):
        if request.path not in self.files:
            return self._listing(request.path)
        body, wanted = self.files[request.path], request.headers.get("Range")
        reply = Reply(body[int(wanted[6:-1]) :], 206) if wanted and self.honours_ranges else Reply(body)
        if self.most_bytes and request.path.endswith((".zst", ".zip")):
            return replace(reply, body=reply.body[: self.most_bytes], headers={"Content-Length": str(len(reply.body))})
        return reply

    def _listing(self, folder):
        within = (path.removeprefix(f"{folder}/") for path in self.files if path.startswith(f"{folder}/"))
        names = sorted({"".join(path.partition("/")[:2]) for path in within})
        links = "".join(f'<a href="{name}">{name[:20]}..&gt;</a>\n' for name in ["../", *names])
        return Reply(links.encode()) if names else Reply(status=404)
