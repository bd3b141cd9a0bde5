"""mkdocs.yml: the file as it is written, and the plugin's settings in it."""
