"""Every package's options as one set, read from `VERIDIC_` variables. Only entry points load it."""

from typing import Any

from pydantic import AnyHttpUrl, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from veridic_core.errors import InvalidInputError
from veridic_core.http.parsing import Location, explain
from veridic_gateway.options import GatewayOptions
from veridic_linker.options import LinkerOptions
from veridic_models.options import ModelOptions
from veridic_retrieval.options import RetrievalOptions


class Settings(BaseSettings, GatewayOptions, RetrievalOptions, LinkerOptions, ModelOptions):
    model_config = SettingsConfigDict(
        env_prefix="VERIDIC_", env_ignore_empty=True, enable_decoding=False, frozen=True
    )

    retrieval_url: AnyHttpUrl | None = None
    ranker_url: AnyHttpUrl | None = None
    linker_url: AnyHttpUrl | None = None
    verifier_url: AnyHttpUrl | None = None


def load_settings(**overrides: object) -> Settings:
    """Reads the environment. An override wins over it, unless the override is None."""
    given: dict[str, Any] = {name: value for name, value in overrides.items() if value is not None}

    def variable(location: Location) -> str:
        if not location:
            return "settings:"
        name = f"VERIDIC_{location[0]}".upper()
        return f"{location[0]} ({name})" if location[0] in given else name

    try:
        return Settings(**given)
    except ValidationError as error:
        raise InvalidInputError(str(explain(error, variable))) from None
