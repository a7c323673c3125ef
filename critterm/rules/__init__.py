"""Rulesets as data: their schema, loading, checking and wording."""
