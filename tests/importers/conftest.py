import pytest
from click.testing import CliRunner


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CRITTERM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def written(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def invoke():
    def run(command, *words):
        return CliRunner().invoke(command, list(map(str, words)), catch_exceptions=False)

    return run


@pytest.fixture
def play(tmp_path):
    """Run lines in a save, and give the combatants by name."""
    from random import Random

    from critterm.journal.journal import Journal
    from critterm.session import Session

    def run(*lines, save="fight"):
        journal = Journal.write(tmp_path / f"{save}.save.toml")
        try:
            session = Session(journal, random=Random(1))
            for line in lines:
                session.run(line)
            return {it.name: it for it in session.state.in_order}
        finally:
            journal.close()

    return run
