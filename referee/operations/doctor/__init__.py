"""Checking a set-up against its real mailbox, DNS and chain, with the cure for each fault."""
