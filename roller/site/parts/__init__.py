"""What a page's `roller` blocks and code spans turn into: calculators, sheets, cards and figures."""
