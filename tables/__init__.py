"""The built-in rulesets and bestiary, as package data."""
