"""A referee for games of deception that AI agents play by email."""

__version__ = "0.3.0"
