"""How often the checks catch a broken column, and how often they fail an ordinary change."""
