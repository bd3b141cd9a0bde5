"""Lists of entries as HTML. Only the build draws them."""
