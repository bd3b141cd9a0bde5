"""Tables that roll. A grid is found, unfolded into lists, fitted to its die, and made a mechanic."""
