"""Proving who sent a mail: DKIM keys, signatures, and the rules that a sender must meet."""
