"""The numerical core: elimination, compiled loops, and checks of arguments."""
