"""The pages inside Textual, driven by its Pilot."""

from textual import events

from critterm.ui.app import Critterm
from critterm.ui.fight import Fight
from tests.ui.table import DUEL, played


def text(app):
    return "\n".join(strip.text for strip in app.canvas.render_lines(app.size.region))


def app_for(tmp_path, script=DUEL):
    return Critterm(Fight(played(tmp_path / "fight.toml", script)))


async def test_a_fight_is_played_and_the_screen_follows_a_resize(tmp_path):
    app = app_for(tmp_path)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("d", "7", "enter", "space")
        assert "23/30" in text(app)
        assert "▶ Mira" in text(app)
        await pilot.resize_terminal(120, 36)
        await pilot.pause()
        assert [len(line) for line in text(app).splitlines()] == [120] * 36
        await pilot.press("q")
    assert not app.stack.pages


async def test_the_mouse_selects_and_scrolls(tmp_path):
    app = app_for(tmp_path)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.click(offset=(8, 4))
        assert "╭ Feodor" in text(app)
        app.post_message(events.MouseScrollUp(None, 8, 3, 0, 0, 0, False, False, False))
        await pilot.pause()
        assert "╭ Mira" in text(app)
    app.stack.quit()


async def test_markup_in_a_note_stays_text_and_a_screenshot_shows_the_fight(tmp_path):
    app = app_for(tmp_path, DUEL + "note [/b] [red]x")
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("n")
        assert "[/b] [red]x" in text(app)
        assert "Feodor" in app.export_screenshot()
    app.stack.quit()
