"""What the operator's commands do: set up, check, watch, back up and recover."""
