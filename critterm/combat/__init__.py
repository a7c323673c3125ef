"""The pure core: state, events, and the commands that decide them."""
