"""What an operator can set, read from the environment."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.errors import SegueError


def _web_address(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("it must start with https:// or http://, and name a host")
    return parts.geturl()


WebAddress = Annotated[str, AfterValidator(_web_address)]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]  # cron and systemd leave a ~ as it is


class Settings(BaseSettings):
    """Each field is the variable `SEGUE_` + its name in capitals, unless it names another."""

    model_config = SettingsConfigDict(env_prefix="SEGUE_", env_ignore_empty=True, validate_by_name=True, frozen=True)

    home: Folder = Field(default_factory=lambda: user_data_path("segue"))
    database_url: str | None = None  # PostgreSQL; without it, two SQLite files under `home`
    secret_key: str | None = Field(default=None, repr=False)  # signs cookies; without it, a file under `home` does
    public_url: WebAddress | None = None  # where visitors reach the site, if it is behind a proxy
    rate_limit: str = "3000 per minute"  # per address, or "off"

    spotify_client_id: str | None = Field(default=None, validation_alias="SPOTIPY_CLIENT_ID")
    spotify_client_secret: str | None = Field(default=None, validation_alias="SPOTIPY_CLIENT_SECRET", repr=False)
    spotify_redirect_uri: str | None = Field(default=None, validation_alias="SPOTIPY_REDIRECT_URI")

    spotify_api_url: WebAddress = "https://api.spotify.com/v1/"
    spotify_accounts_url: WebAddress = "https://accounts.spotify.com/"
    reccobeats_url: WebAddress = "https://api.reccobeats.com/v1/"
    deezer_url: WebAddress = "https://api.deezer.com/"
    service_timeout: float = Field(default=5, gt=0)  # seconds to wait for one answer from any of them

    @property
    def has_spotify_keys(self) -> bool:
        return bool(self.spotify_client_id and self.spotify_client_secret)

    @property
    def secret_file(self) -> Path:
        return self.home / "secret-key"

    @property
    def bundles(self) -> Path:
        return self.home / "bundles"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name, cause = str(problem["loc"][0]).upper(), problem["msg"].removeprefix("Value error, ")
        raise SegueError("settings", f"SEGUE_{name} is not valid: {cause}.") from error
