"""The [site] part of the configuration."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, IPvAnyNetwork, field_validator

from referee.games.options import Zone


class SiteSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: str | None = Field(
        None,
        pattern=r"^https?://\S+$",
        max_length=200,
        description="Where the site is public; transcripts' addresses in letters and on chain begin with it.",
    )
    title: str = Field("Island Referee", min_length=1, max_length=60, description="The name on every page.")
    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8000, ge=0, le=65_535, description="The port to listen on; 0 picks a free one.")
    proxies: list[IPvAnyNetwork] = Field([], description="The only peers whose X-Forwarded-For counts.")
    zone: Zone = Field("UTC", description="The time zone of the pages; a daily game shows its own.")
    stories: Path = Field(Path("stories"), description="The folder of your own Markdown pages.")
    corrections: Path | None = Field(
        None, description="A file of rulings that overrule betrayals, as for `referee analyze`."
    )
    export: Path | None = Field(
        None, description="A folder in which the running site keeps a static copy of itself, live games too."
    )
    requests_per_minute: int = Field(300, ge=1, description="The most requests from one visitor.")
    votes_per_minute: int = Field(10, ge=1, description="The most votes from one visitor.")

    @field_validator("url")
    @classmethod
    def _no_last_slash(cls, url: str | None) -> str | None:
        return url and url.rstrip("/")
