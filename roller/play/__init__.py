"""Play pages: character sheets, the moves made from them, and the records that a browser keeps."""
