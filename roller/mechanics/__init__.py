"""What a mechanic is: its inputs and rulings, the dice sources that run it, and its odds."""
