"""Readers for the files that people bring. Plain play imports none of them."""
