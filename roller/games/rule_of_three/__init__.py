"""Rule of Three."""
