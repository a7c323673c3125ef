"""Dice notation, rolling, and the results that people type or call."""
