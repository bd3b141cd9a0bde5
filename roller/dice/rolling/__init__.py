"""Rolling: evaluates a syntax tree with dice that are really thrown, and records what explains the result."""
