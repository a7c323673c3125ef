"""The baseline: a tracker, a card and a log in stock Textual widgets, with no rules and no save."""

from textual.app import App
from textual.containers import Horizontal, Vertical
from textual.widgets import DataTable, Footer, Header, Input, RichLog, Static

ROWS = 12


class Stock(App):
    CSS = "DataTable, RichLog, #card { width: 1fr; height: 1fr; border: round $primary; }"
    BINDINGS = (("n", "turn", "Next turn"), ("j", "down", "Down"))

    def compose(self):
        self.active = 0
        self.tracker = DataTable(cursor_type="row")
        self.card = Static(id="card")
        self.dice_log = RichLog(markup=True)
        yield Header()
        yield Horizontal(self.tracker, Vertical(self.card, self.dice_log))
        yield Input()
        yield Footer()

    def on_mount(self):
        self.tracker.add_columns("", "Init", "Name", "HP", "AC", "Conditions")
        for row in range(ROWS):
            self.tracker.add_row(" ", 5, f"Orc {row + 1}", "██████ 8/8", 6, "")
        for line in range(40):
            self.dice_log.write(f"[b]Orc {line % ROWS + 1}[/] misses: d20 [cyan]{line % 9 + 1}[/]")

    def action_turn(self):
        previous, self.active = self.active, (self.active + 1) % ROWS
        for row, mark in ((previous, " "), (self.active, ">")):
            self.tracker.update_cell_at((row, 0), mark)
        self.tracker.move_cursor(row=self.active)
        self.dice_log.write(f"It is [b]Orc {self.active + 1}[/]'s turn")

    def action_down(self):
        self.tracker.move_cursor(row=(self.tracker.cursor_row + 1) % ROWS)

    def on_data_table_row_highlighted(self, message):
        self.card.update(f"[b]Orc {message.cursor_row + 1}[/]\nHP 8/8  AC 6\n[red]Arm struck[/]")


if __name__ == "__main__":
    Stock().run()
