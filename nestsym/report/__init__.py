"""LaTeX, pages and plots."""
