"""The referee's money: stakes, the operator's transactions, and their SQL.

The daemon uses four modules. Lobbies and tables tell `ledger` what they want done, `treasury` brings the
chain into line with that in each tick, `invoice` says how to pay, and `recovery` follows a lost database.
"""
