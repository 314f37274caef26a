"""Write the preferences that let desktop Anki start without a question. Arguments: file, language."""

import pickle
import sqlite3
import sys
import time

preferences = {
    "ver": 0,
    "id": 1,
    "created": int(time.time()),
    "lastMsg": 0,
    "firstRun": False,
    "defaultLang": sys.argv[2],
    "check_for_updates": False,
    "check_for_addon_updates": False,
}
with sqlite3.connect(sys.argv[1]) as db:
    db.execute("create table profiles (name text primary key, data blob not null)")
    db.execute("insert into profiles values ('_global', ?)", [pickle.dumps(preferences, protocol=4)])
