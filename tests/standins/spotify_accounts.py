"""The login half of the Spotify stand-in."""

import secrets
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from .server import Reply, Request, StandIn
from .songs import Song


@dataclass
class Account:
    name: str
    liked: list[Song] = field(default_factory=list)
    top: list[Song] = field(default_factory=list)
    listed: bool = True


@dataclass(frozen=True)
class Grant:
    """What a code or token stands for. The app's own has no account, and `scopes` of None allows everything."""

    account: Account | None = None
    scopes: tuple[str, ...] | None = None


class SpotifyAccounts(StandIn):
    def __init__(self):
        super().__init__()
        # New keys each time, or a later stand-in on the same port would be sent this one's app token.
        self.client_id, self.client_secret = secrets.token_hex(16), secrets.token_hex(16)
        self.accounts: dict[str, Account] = {}
        self.log_in_as: str | None = "account-a"
        self.token_lifetime = 3600
        self.rotates_refresh_tokens = False
        self._codes: dict[tuple[str, str], Grant] = {}
        self._access_tokens: dict[str, Grant] = {}
        self._refresh_tokens: dict[str, Grant] = {}
        self.add_account("account-a")
        self.add_account("account-b")

    def add_account(self, name: str, *, liked=(), top=(), listed: bool = True) -> None:
        """Adds or replaces an account. One that is not `listed` can log in, and is then refused on every call."""
        self.accounts[name] = Account(name, list(liked), list(top), listed)

    def token_for(self, account: str) -> str:
        """An access token, without the login."""
        return _issue(self._access_tokens, Grant(self.accounts[account]))

    def expire_access_tokens(self) -> None:
        self._access_tokens.clear()

    def revoke_logins(self) -> None:
        """Ends every login, as six months do."""
        self._access_tokens.clear()
        self._refresh_tokens.clear()

    def _authorize(self, request: Request) -> Reply:
        redirect_uri = request.query.get("redirect_uri", "")
        target = urlsplit(redirect_uri)
        if request.query.get("client_id") != self.client_id:
            return Reply(b"INVALID_CLIENT: Invalid client", 400)
        if target.scheme != "https" and target.hostname != "127.0.0.1":
            return Reply(b"INVALID_CLIENT: Insecure redirect URI", 400)
        outcome = {"error": "access_denied"}
        if self.log_in_as:
            outcome = {"code": secrets.token_urlsafe()}
            scopes = tuple(request.query.get("scope", "").split())
            self._codes[outcome["code"], redirect_uri] = Grant(self.accounts[self.log_in_as], scopes)
        query = urlencode(outcome | {"state": request.query.get("state", "")})
        return Reply(status=302, headers={"Location": f"{redirect_uri}?{query}"})

    def _token(self, request: Request) -> Reply:
        keys = b64encode(f"{self.client_id}:{self.client_secret}".encode()).decode()
        if request.headers.get("Authorization") != f"Basic {keys}":
            return Reply({"error": "invalid_client", "error_description": "Invalid client secret"}, 400)
        form = dict(parse_qsl(request.body.decode()))
        match form.get("grant_type"):
            case "client_credentials":
                grant, refreshable = Grant(), False
            case "authorization_code":
                grant, refreshable = self._codes.pop((form.get("code"), form.get("redirect_uri")), None), True
            case _:
                grant, refreshable = self._refresh_tokens.get(form.get("refresh_token")), self.rotates_refresh_tokens
                if grant and refreshable:
                    del self._refresh_tokens[form["refresh_token"]]
        if grant is None:
            return Reply({"error": "invalid_grant"}, 400)
        token = {"access_token": _issue(self._access_tokens, grant), "expires_in": self.token_lifetime}
        if refreshable:
            token["refresh_token"] = _issue(self._refresh_tokens, grant)
        return Reply(token | {"token_type": "Bearer"})


def _issue(tokens: dict[str, Grant], grant: Grant) -> str:
    token = secrets.token_urlsafe()
    tokens[token] = grant
    return token
