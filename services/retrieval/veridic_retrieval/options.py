"""Which index to use, and how to reach a search server."""

from pathlib import Path

from pydantic import Field, SecretStr

from veridic_core.options import Options


class RetrievalOptions(Options):
    index: str | None = Field(default=None, repr=False)  # An address may hold a password.
    """A folder, `elasticsearch+URL`, `opensearch+URL`, `mediawiki+URL` or `wikipedia`."""
    search_username: str | None = None
    """With `search_password`, the search server's credentials, unless its address holds them."""
    search_password: SecretStr | None = None
    search_api_key: SecretStr | None = None
    """An encoded Elasticsearch API key."""
    search_ca_file: Path | None = None
    """The certificates to trust for the search server, in place of the usual ones."""
    search_timeout: float = Field(default=10, gt=0, allow_inf_nan=False)
    """How many seconds to wait for the search server to answer a query."""
    search_shards: int = Field(default=1, ge=1)
    """Applies when an index is first built or rebuilt."""
    search_replicas: int | None = Field(default=None, ge=0)
    """By default one, where the cluster has a second node to hold it."""
    wiki_contact: str | None = Field(default=None, pattern=r"^[ -~]{1,200}$")
    """An email address or URL for the User-Agent, so that a live wiki's operators can reach you."""
    fever_url: str = "https://fever.ai/download/fever/wiki-pages.zip"
    """Where `veridic index fever` downloads the dump from."""

    @property
    def live(self) -> bool:
        """Whether `index` is a wiki to query, and not an index that Veridic writes."""
        return self.index is not None and (self.index == "wikipedia" or self.index.startswith("mediawiki+"))
