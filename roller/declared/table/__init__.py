"""A table written in a page, as a `Mechanic`."""
