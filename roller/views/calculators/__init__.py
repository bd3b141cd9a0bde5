"""The HTML of calculators: a rule's card, two rules compared, and the dice page."""
