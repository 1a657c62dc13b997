"""The downloaded public data: where each benchmark is, and whether the files are whole."""

import hashlib
from pathlib import Path

import srsly

BENCHIE = "benchie/benchie_gold_annotations_{lang}.txt"
CARB = "CaRB/{split}.tsv"
RE_OIE = {
    "es": ("Multi2OIE/Re-OIE2016-Spanish.json", "Multi2OIE/Re-OIE2016-Spanish-Binary.json"),
    "pt": ("Multi2OIE/Re-OIE2016-Portuguese.json", "Multi2OIE/Re-OIE2016-Portuguese-Binary.json"),
}
# With the number of triples a sentence that DeepEx's protocol scores.
DEEPEX_SETS = {
    "OIE2016": ("supervised-oie/test.oie.orig", 3),
    "WEB": ("supervised-oie/web.oie", 1),
    "NYT": ("supervised-oie/nyt.oie", 1),
    "PENN": ("supervised-oie/penn.oie", 1),
}
_FOLDER = "assets/public"


def verified_assets(project: Path) -> Path:
    """The folder of the project's downloads. `spacy project assets` exits 0 when one fails."""
    faults = []
    for asset in srsly.read_yaml(project / "project.yml")["assets"]:
        path = project / asset["dest"]
        if not path.is_file():
            faults.append(f"{path} is missing")
        elif hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != asset["checksum"]:
            faults.append(f"{path} has the wrong checksum")
    if faults:
        raise OSError("\n".join([*faults, "Run `python -m spacy project assets`."]))
    return project / _FOLDER
