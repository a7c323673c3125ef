"""Words and figures about a fight: narration, cards, statistics and exports."""
