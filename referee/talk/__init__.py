"""How talk is heard, by rules and with no model. The analysis, the site and the scripts all listen here."""
