"""Finds a host's slips in mkdocs.yml, in files and in links, and reports each with its file and line."""
