"""Packages Pyodide and the Python that it runs, for the browser."""
