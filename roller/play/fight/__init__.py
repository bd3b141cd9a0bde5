"""What a fight needs beyond one character: the `party`, the `turn_order`, and `proposals` to change another's sheet."""
