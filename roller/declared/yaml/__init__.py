"""Reading YAML into nodes that know their line, and explaining YAML mistakes."""
