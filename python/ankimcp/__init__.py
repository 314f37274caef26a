"""What ankimcp runs on Anki's engine. `actions` does the work, hosted by `headless` or by `addon`."""

import sys

# Desktop Anki loads an add-on by importing its folder, which is this package.
if "aqt" in sys.modules:
    from .addon import load

    load()
