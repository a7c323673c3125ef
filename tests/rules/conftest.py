import pytest


@pytest.fixture(autouse=True)
def write_ruleset(tmp_path, monkeypatch):
    """Gives each test an empty data folder, and a way to put a user's ruleset in it."""
    monkeypatch.setenv("CRITTERM_HOME", str(tmp_path))
    (tmp_path / "tables").mkdir()

    def write(text, name="mine"):
        path = tmp_path / "tables" / f"{name}.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write
