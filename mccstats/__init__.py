"""Is this classifier really better? Paired tests and reports for imbalanced data.

Each name is imported on first use, so that `import mccstats` loads no numerical library.
`__init__.pyi` lists them.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
