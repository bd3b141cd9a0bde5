"""One Markdown file as data: its front matter, its tree, its blocks and its links. Nothing here knows another file."""
