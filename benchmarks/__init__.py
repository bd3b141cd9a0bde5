"""Measurements, each as a ratio to a peer in the same run. docs/guide/performance.md has the figures."""
