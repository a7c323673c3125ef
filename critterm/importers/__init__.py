"""Monsters, parties and tables from other people's formats."""
