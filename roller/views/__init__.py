"""Forms, rolls and odds as HTML or text. The build and the browser use the same ones."""
