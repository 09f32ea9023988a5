"""The operator's own seats, which play through a post office on the referee's machine."""
