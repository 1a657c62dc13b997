"""What a slot names, and how far that name means one thing."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ..triples import Slot, Triple
from ..triples.pronouns import PERSON_LABELS, entity_at

# For pipelines with no tagger.
_PRONOUNS = """
    i me you he him she her it we us they them this that these those who whom which what there here
    himself herself itself themselves someone something one both
    ich mich mir du dich dir er ihn ihm sie ihr es wir uns euch ihnen man sich dies diese dieser
    dieses das der die den dem
    yo mí tú ti él ella ello ellos ellas nosotros nosotras usted ustedes le les lo la los las nos se
    esto eso éste ésta este esta que quien eu mim tu ele ela eles elas nós você vocês lhe isto isso
    我 你 您 他 她 它 我们 你们 他们 她们 它们 这 那 其 此 我們 你們 他們 她們 它們 這
    أنا أنت نحن أنتم هو هي هما هم هن هذا هذه ذلك تلك هؤلاء الذي التي الذين
"""
_POINTERS = """
    my your his her its our their this that these those mein meine sein seine seinen seinem seiner
    ihr ihre ihren ihrem ihrer unser unsere diese dieser dieses diesen diesem mi mis su sus nuestro
    nuestra este esta estos estas meu minha seu sua seus suas nosso nossa هذا هذه ذلك تلك
"""
PRONOUNS, POINTERS = frozenset(_PRONOUNS.split()), frozenset(_POINTERS.split())
_WIVES = ("Mrs", "Lady", "Mme", "Sra")
_CHINESE_POINTERS = ("我的", "我们", "你的", "他的", "他们", "她的", "它的", "这", "那", "该", "其")


class Mention(NamedTuple):
    name: str
    # "name" is one thing everywhere, "local" ("her brother") in one document, "pronoun" nowhere.
    kind: str
    entity: str = ""
    # Its capital may only be the sentence's.
    opens_sentence: bool = False


def find_mention(slot: Slot, triple: Triple) -> Mention:
    root = slot.root
    if root is None:
        return Mention("", "empty")
    if (name := slot.resolved) is not None:
        return Mention(_with_title(_tidy(name.text), name.root), "name", name.root.ent_type_)
    core, text = _with_title(_tidy(slot.core), root), slot.text
    is_acronym = len(core) > 1 and core.isupper()  # US, IT, WHO
    is_tagged = root.pos_ == "PRON" and root.text == core
    if not is_acronym and (is_tagged or core.lower() in PRONOUNS):
        return Mention(core, "pronoun")
    points = text.split()[0].lower() in POINTERS or text.startswith(_CHINESE_POINTERS)
    is_name = root.pos_ == "PROPN" and not core.islower()
    opens = min(slot.offsets)[0] == triple.record.sent[0] and not is_name
    return Mention(core, "local" if points and not is_name else "name", root.ent_type_, opens)


def find_people(doc: Doc, triples: Iterable[Triple]) -> list[str]:
    """Those whom the entity recogniser found, and those who are called "he" or "she"."""
    found = [entity_at(entity[0]) for entity in doc.ents if entity.label_ in PERSON_LABELS]
    called = [t.subject.resolved for t in triples if t.subject.text.lower() in ("he", "she")]
    return list(dict.fromkeys(_tidy(name.text) for name in (*found, *called) if name is not None))


def full_names(people: Iterable[str], mentions: Iterable[Mention]) -> dict[str, str]:
    """For one document: each surname that only one of its people bears, with that full name."""
    people = set(people)
    names = people | {mention.name for mention in mentions if mention.kind == "name"}
    bearers = defaultdict(set)
    # Beside "Ford Motor Company", "Ford" need not be Henry Ford.
    openers = set()
    for name in names:
        words = name.split()
        if (
            len(words) > 1
            and words[0].istitle()
            and words[-1].istitle()
            and words[0].rstrip(".") not in _WIVES
        ):
            openers.add(words[0])
            if name in people or (words[-1] in people and len(words) == 2):
                bearers[words[-1]].add(name)
    return {
        surname: min(full)
        for surname, full in bearers.items()
        if len(full) == 1 and surname not in openers
    }


def _with_title(name: str, root: Token) -> str:
    """Beside Tom Baker, "Mrs. Baker" is somebody else."""
    title = root.doc[max(root.i - 1, 0)].text
    return f"{title} {name}" if name == root.text and title.rstrip(".") in _WIVES else name


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("’", "'").split())
