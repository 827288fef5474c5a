"""LibreOffice makes a PDF of an office file, whose pages can then be drawn. It runs in a confined process."""

import shutil
import subprocess
from pathlib import Path

# A stranger's file must not run macros, nor draw into its pages what it links to on the server or its network.
SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
  <item oor:path="/org.openoffice.Office.Common/Security/Scripting">
    <prop oor:name="BlockUntrustedRefererLinks" oor:op="fuse"><value>true</value></prop>
    <prop oor:name="DisableMacrosExecution" oor:op="fuse"><value>true</value></prop>
    <prop oor:name="MacroSecurityLevel" oor:op="fuse"><value>3</value></prop>
  </item>
</oor:items>
"""


def convert(path: str, suffix: str, scratch: str) -> None:
    """Leaves `file.pdf` in the scratch folder."""
    profile, source = Path(scratch, "profile"), Path(scratch, f"file{suffix}")
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(SETTINGS)
    shutil.copyfile(path, source)
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "pdf", "--outdir", scratch]
    subprocess.run(["soffice", *options, source], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
