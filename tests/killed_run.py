"""Extracts in small batches. The first process to meet "Wasps" is killed."""

import os
import signal
import sys
from pathlib import Path

import spacy

import spacy_milie
from spacy_milie.reading import parts

source, output, engine = sys.argv[1:]
log = Path(output).with_name("seen.log")


@spacy.Language.component("fragile")
def fragile(doc):
    is_first = doc.text not in log.read_text()
    with log.open("a") as file:
        print(doc.text, file=file)
    if is_first and doc.text.startswith("Wasps"):
        os.kill(os.getpid(), signal.SIGKILL)
    return doc


log.touch()
parts._BATCH_PARTS = 2
nlp = spacy.blank("en")
nlp.add_pipe("fragile")
spacy_milie.extract(source, output, model=nlp, engine=engine)
