"""What the Makefile runs. Each module is started with `python -m` from the checkout."""
