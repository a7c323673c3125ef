"""The subcommands of `critterm`, each imported only when it runs."""
