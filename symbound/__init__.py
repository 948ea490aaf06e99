"""symbound: declare a hypothesis class, and get its complexity and generalization bounds with every step."""

import lazy_loader

__version__ = "0.1.0"
# The stub beside this file lists the public names. Each loads on first use, so a first answer comes quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
