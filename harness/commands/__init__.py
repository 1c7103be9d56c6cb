"""The commands of `formal-rl`, one to a module."""
