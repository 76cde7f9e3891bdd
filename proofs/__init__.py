"""The catalogue: every equation and prose claim of the two papers."""
