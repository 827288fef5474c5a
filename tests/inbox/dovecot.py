"""A Dovecot of the tests' own, on loopback. Any login with the password has a mailbox."""

import getpass
import imaplib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.installation import eventually, free_port

PASSWORD = "p@ss/word"
CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/cert.pem
ssl_key = <{folder}/key.pem
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%u
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot:
    def __init__(self):
        program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip("Dovecot is missing")
        self.folder, self.port, self.tls_port = Path(tempfile.mkdtemp()), free_port(), free_port()
        # Dovecot refuses to keep mail as root.
        user = "nobody" if os.geteuid() == 0 else getpass.getuser()
        self.folder.chmod(0o755)
        (self.folder / "mail").mkdir()
        shutil.chown(self.folder / "mail", user)
        self.certificate = self.folder / "cert.pem"
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key.pem"]
        name = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
        openssl = ["openssl", "req", "-x509", *key, *name, "-out", self.certificate]
        subprocess.run(openssl, cwd=self.folder, check=True, capture_output=True)
        group = subprocess.check_output(["id", "-gn", user], text=True).strip()
        (self.folder / "config").write_text(CONFIG.format(**vars(self), user=user, group=group, password=PASSWORD))
        self.process = subprocess.Popen([program, "-F", "-c", self.folder / "config"])
        eventually(self._answers)

    def _answers(self):
        assert self.process.poll() is None, "Dovecot did not start"
        try:
            return imaplib.IMAP4("127.0.0.1", self.port).logout()
        except OSError:
            return False

    def client(self, login):
        client = imaplib.IMAP4("127.0.0.1", self.port)
        client.login(login, PASSWORD)
        return client

    def stop(self):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder)
