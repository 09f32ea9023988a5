"""The text of mail: reading a player's reply, and writing and reading the referee's letters. No I/O.

A reply is read in this order: `escapes` undoes what a tool did to the body, `tags` and `spans` find the
blocks, `reasoning` finds the drafts among them, `hazards` checks their text, and `blocks` gives the result.
"""
