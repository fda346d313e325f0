"""Fits the bank desk's small models. Run each with `python -m` from the repository's root."""
