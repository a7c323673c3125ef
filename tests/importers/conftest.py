import pytest
from click.testing import CliRunner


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
def play(given):
    """Run lines in a new save, and give the combatants by name."""

    def run(*lines):
        fight = given()
        for line in lines:  # not as a script, since a pasted stat block is one line with breaks
            fight.session.run(line)
        return {it.name: it for it in fight.state.in_order}

    return run
