"""The part of Deskbench that needs no server: the desk contract, clients, agents, statistics and adapters."""

__version__ = "0.1.0"
