"""A rule written as a block, compiled into a `Mechanic`."""
