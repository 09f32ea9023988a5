"""For published.py, until it imports the treasury's ledger itself."""

from referee.treasury.ledger import Payment, may_invite, payment

__all__ = ["Payment", "may_invite", "payment"]
