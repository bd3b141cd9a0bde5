"""The HTML of the workbench, where a host tries a draft."""
