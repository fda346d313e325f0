"""Runs and their attempts, played by workers, and the figures and reports made from them."""
