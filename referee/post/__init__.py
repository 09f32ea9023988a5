"""The post office: receiving and sending mail, the quota, and the waits that mail causes.

Lobbies and tables use `office.Post`, the tick `transport` and `intake`, and the status `overview`.

Invariants:
- Nobody is refused for what others have used (`queue`).
- No sender can add more than one turn's length to a turn, and our own failures cost nobody a move (`waits`).
"""
