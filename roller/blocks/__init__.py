"""Reads and checks `roller` blocks. The build and the workbench share this; it alone needs PyYAML."""
