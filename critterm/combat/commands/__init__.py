"""Every command that can change a fight, each with the rule that decides it."""
