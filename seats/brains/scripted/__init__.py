"""Strategies with no model. They know only their seat's view, and their notes are their memory."""
