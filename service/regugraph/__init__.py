"""Active regulators, disease subtypes and pathway activity networks, in Neo4j.

Each command is a function here that takes paths or DataFrames and returns a DataFrame.
`__init__.pyi` lists them; each is imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
