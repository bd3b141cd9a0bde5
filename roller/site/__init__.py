"""Build time only. Only `plugin` knows MkDocs; the rest runs under any site builder."""
