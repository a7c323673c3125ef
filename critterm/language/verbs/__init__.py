"""Readers for each command, by the section of the reference that lists it."""
