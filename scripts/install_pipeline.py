"""Install spaCy pipelines with `spacy download` or, where GitHub is out of reach, from conda-forge.

python -m scripts.install_pipeline en_core_web_sm
"""

import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory


def install_from_conda_forge(name: str) -> None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        sys.exit(f"`spacy download {name}` failed, and there is no micromamba, mamba or conda to try conda-forge.")
    with TemporaryDirectory() as folder:
        prefix = Path(folder) / "env"
        create = [conda, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix), "--channel", "conda-forge"]
        subprocess.run([*create, f"spacy-model-{name}=3.8"], check=True)
        # Without its dependencies, the package unpacks to plain Python files.
        info = next(prefix.rglob(f"{name}-*.dist-info"))
        for part in (info.with_name(name), info):
            shutil.copytree(part, Path(sysconfig.get_path("purelib")) / part.name, dirs_exist_ok=True)


def main(names: list[str]) -> None:
    for name in names:
        if find_spec(name) is None:
            download = subprocess.run([sys.executable, "-m", "spacy", "download", name], capture_output=True)
            if download.returncode:
                print(f"`spacy download {name}` failed; trying conda-forge.")
                install_from_conda_forge(name)


if __name__ == "__main__":
    main(sys.argv[1:])
