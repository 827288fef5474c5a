"""The real settings, pointed at a scratch folder. A developer's own DYAK_* variables never reach the tests."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("DYAK_") and not name.startswith("DYAK_TEST_")]:
    del os.environ[_name]
os.environ["DYAK_HOME"] = tempfile.mkdtemp(prefix="dyak-tests-")
atexit.register(shutil.rmtree, os.environ["DYAK_HOME"], ignore_errors=True)
os.environ["DYAK_DATABASE_URL"] = os.environ.get("DYAK_TEST_DATABASE_URL", "")

from dms.site.settings import *  # noqa: E402, F403
from dms.site.settings import DATABASES, EMBEDDED_DATABASE, HOME  # noqa: E402

# A file, so that threads have connections of their own, as they do in service.
DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3") if EMBEDDED_DATABASE else f"dyak_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
LANGUAGE_CODE = "en"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
