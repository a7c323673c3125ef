import pytest


@pytest.fixture
def write_ruleset(data_folder):
    """Puts a user's ruleset in the data folder."""
    (data_folder / "tables").mkdir(parents=True)

    def write(text, name="mine"):
        path = data_folder / "tables" / f"{name}.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write
