"""Links between files: which file, heading or table a link means, and which links lead nowhere."""
