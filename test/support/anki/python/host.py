"""The real bridge, plus the actions that only tests may have. Arguments: collection, language."""

import sys
import sysconfig
import threading
import venv
from pathlib import Path

import anki.collection
import anki.lang
import connect_actions  # noqa: F401
import twin  # noqa: F401
from side_door import listen, run_code

from ankimcp.headless.collection_file import CollectionFile
from ankimcp.headless.server import reply_to
from ankimcp.headless.streams import take_stdout
from ankimcp.registry import manages, reads

replies = take_stdout()
anki.lang.set_lang(sys.argv[2])
file = CollectionFile(Path(sys.argv[1]), may_create=True)
# Now, since a backup in the middle of a test would reset Anki's study queue and undo history.
file.back_up_daily()
one_at_a_time = threading.Lock()


def reply(line):
    with one_at_a_time:
        return reply_to(file, line)


@reads("testPython")
def test_python(col, code):
    return run_code(code, col=col)


@manages("testInterpreter")
def test_interpreter(_file, folder):
    """Make a Python that, whatever it is asked to run, joins its stdin and stdout to this bridge.

    With that as ANKI_PYTHON, the server under test and the test itself share one open collection.
    """
    builder = venv.EnvBuilder(symlinks=sys.platform != "win32")
    builder.create(folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    startup = f"{Path(__file__).parent}\nimport joiner; joiner.join({listen(reply)})\n"
    (packages / "joiner.pth").write_text(startup)
    return builder.ensure_directories(folder).env_exe


for request in sys.stdin.buffer:
    replies.write(reply(request))
    replies.flush()
with one_at_a_time:
    file.close()
