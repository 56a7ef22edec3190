"""The bundled games, under a name that an app's own `games.py` or `games/` cannot hide.

Their sources are in the folder `games` beside this package. The `.pyi` files here lead a type checker there.
"""

import os

__path__ = [os.path.join(os.path.dirname(os.path.dirname(__path__[0])), "games")]
