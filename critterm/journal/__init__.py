"""The save file, and the history of undo, redo and amendments that it holds."""
