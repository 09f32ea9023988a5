"""A brain reads the exchanges before suspect ballots, and rules on each in the corrections format."""
