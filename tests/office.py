"""Opening files in LibreOffice."""

import shutil
import subprocess

import pytest

SOFFICE = shutil.which("soffice")
needs_libreoffice = pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not on the PATH")


def converted(paths, suffix, *flags):
    """Open the files and save them with this suffix. A profile of its own keeps it apart from any running office."""
    folder = paths[0].parent / "converted"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [SOFFICE, profile, "--headless", *flags, "--convert-to", suffix, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return [folder / f"{path.stem}.{suffix}" for path in paths]
