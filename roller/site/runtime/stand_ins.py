"""Small modules that take the place of ones which Pyodide imports as it starts but the calculators never use.

The worker makes plain calls and installs no packages. Without these, an event loop and a package installer would bring
in half of the library. They fit the pinned Pyodide, and the browser tests run against them.
"""

STAND_INS = {
    "asyncio.py": b"",
    "pyodide/webloop.py": b"def _initialize_event_loop(): pass\n",
    "pyodide/_package_loader.py": (
        b"import site\n"
        b"from collections import UserString\n"  # Pyodide calls __str__ on these, which a plain string would lose
        b"SITE_PACKAGES = UserString(site.getsitepackages()[0])\n"
        b"DSO_DIR = UserString('/usr/lib')\n"
        b"def init_loaded_packages(): pass\n"
    ),
    # Start-up makes no garbage worth looking for. The worker turns collection back on.
    "sitecustomize.py": b"import gc\ngc.disable()\n",
}
