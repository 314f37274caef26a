from .streams import take_stdout

# Before Anki is imported, since both its Python and its Rust side print to stdout.
replies = take_stdout()

from .server import main  # noqa: E402

main(replies)
