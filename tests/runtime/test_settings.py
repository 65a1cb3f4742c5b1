import re
from pathlib import Path

import pytest

from veridic.settings import Settings, load_settings
from veridic_core.errors import InvalidInputError


def test_an_override_wins_unless_it_is_none(monkeypatch):
    monkeypatch.setenv("VERIDIC_PORT", "9000")
    monkeypatch.setenv("VERIDIC_HOST", "::1")
    settings = load_settings(port=9001, host=None)
    assert (settings.host, settings.port) == ("::1", 9001)


def test_an_empty_variable_is_unset(monkeypatch):
    for name in ("API_KEY", "HOST", "RANKER_URL", "TIMEOUT", "NO_SUCH_SETTING"):
        monkeypatch.setenv(f"VERIDIC_{name}", "")
    settings = load_settings()
    assert (settings.own_key, settings.host, settings.ranker_url) == (None, "127.0.0.1", None)


def test_lists_are_separated_by_commas_and_keys_stay_hidden(monkeypatch):
    monkeypatch.setenv("VERIDIC_API_KEY", "new-secret, old-secret\n")
    monkeypatch.setenv("VERIDIC_CORS_ORIGINS", "https://News.example:443/, http://localhost:3000")
    settings = load_settings()
    assert (settings.own_key, len(settings.api_key)) == ("new-secret", 2)
    assert settings.cors_origins == ("https://news.example", "http://localhost:3000")
    assert "-secret" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("API_KEY", " , "),
        ("API_KEY", "top sécret"),
        ("CORS_ORIGINS", "*"),
        ("ALLOWED_HOSTS", "https://facts.example"),
        ("TRUSTED_PROXIES", "proxy"),
        ("TIMEOUT", "nan"),
        ("PORT", "70000"),
        ("RANKER_URL", "ranker:8000"),
        ("PRESET", "best"),
    ],
)
def test_a_bad_value_names_its_variable(monkeypatch, name, value):
    monkeypatch.setenv(f"VERIDIC_{name}", value)
    with pytest.raises(InvalidInputError, match=f"^VERIDIC_{name} ") as failure:
        load_settings()
    assert "sécret" not in str(failure.value)


def test_the_manual_lists_every_setting_and_no_other():
    manual = (Path(__file__).parents[2] / "docs" / "operations.md").read_text()
    settings = {f"VERIDIC_{name.upper()}" for name in Settings.model_fields}
    assert set(re.findall(r"VERIDIC_[A-Z_]+", manual)) == settings
