"""What ankimcp runs on Anki's engine. `actions` does the work, and `headless` hosts it on a file."""
