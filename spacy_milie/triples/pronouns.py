"""The name that a personal pronoun stands for: by the pipeline's coreference, else by a rule."""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span, Token

PERSON_LABELS = ("PERSON", "PER")

_GENDERS = dict.fromkeys(("he", "him", "his", "himself"), "m") | dict.fromkeys(
    ("she", "her", "hers", "herself"), "f"
)
_SUBJECTS = ("nsubj", "nsubjpass")
_MOST_SENTENCES = 8
_QUOTE = re.compile(r'["“”«»‘`]|\'\'')
# Errs towards doubt: "river" only costs an answer, while a missed "nurse" gives a wrong one.
_MAY_BE_A_PERSON = re.compile(
    r".*(?:[eo]r|ist|ian|[ae]nt|man|ess|ee|ect|ive|ary|mate|wife|son|friend|child|one|body)"
    r"|husband|aunt|uncle|cousin|niece|nephew|widow|bride|spouse|baby|girl|boy|lady|heir|king"
    r"|queen|prince|duke|lord|pope|bishop|priest|monk|nun|nurse|maid|judge|chair|chief|head|coach"
    r"|captain|general|deputy|attorney|colleague|rival|guest|host|victim|poet|pilot|chef|cook|clerk"
    r"|guard|pupil|scholar|expert|critic|official|boss|ceo|aide|ally|enemy|stranger|model|star"
)


def resolve(pronoun: Span) -> Span | None:
    """`None` in doubt, and for any span that is not a pronoun."""
    if len(pronoun) != 1 or pronoun[0].pos_ not in ("PRON", ""):
        return None
    clusters = _clusters(pronoun.doc)
    if clusters is None:
        return _by_rule(pronoun[0])
    for cluster in clusters:
        if any((span.start, span.end) == (pronoun.start, pronoun.end) for span in cluster):
            return _best_name(cluster, pronoun[0])
    return None


def entity_at(token: Token) -> Span:
    """The named entity that holds the token, without the scan of the document in `Span.ents`."""
    doc, start, end = token.doc, token.i, token.i + 1
    while start and doc[start].ent_iob_ == "I":
        start -= 1
    while end < len(doc) and doc[end].ent_iob_ == "I" and doc[end].tag_ != "POS":
        end += 1
    return doc[start:end]


def _clusters(doc: Doc) -> list[Sequence[Span]] | None:
    """As spaCy's `experimental_coref` leaves them; `None` if the document has none."""
    groups = [list(group) for key, group in doc.spans.items() if key.startswith("coref_clusters")]
    return [*groups] or None


def _best_name(cluster: Sequence[Span], pronoun: Token) -> Span | None:
    def is_name(span: Span) -> bool:
        if pronoun.pos_:
            return span.root.pos_ == "PROPN"
        return span.text.istitle() and not all(token.is_stop for token in span)

    if not pronoun.pos_ and not pronoun.is_stop:
        return None
    return min(filter(is_name, cluster), key=lambda span: span.start, default=None)


def _by_rule(pronoun: Token) -> Span | None:
    """English "he" and "she": the person who has been the subject, if nobody else has come up."""
    gender = _GENDERS.get(pronoun.lower_)
    if not gender or pronoun.dep_ in ("", "poss") or _has_personal_subject(pronoun):
        return None
    rivals: set[str] = set()
    for token in _words_before(pronoun):
        if _QUOTE.search(token.text) or _GENDERS.get(token.lower_, gender) != gender:
            return None
        if token.ent_type_ in PERSON_LABELS and token.dep_ in _SUBJECTS:
            name = entity_at(token)
            is_alone = not token.conjuncts and rivals <= {word.text for word in name}
            return name if is_alone and not _is_outranked(token, name) else None
        if _may_be_a_person(token):
            rivals.add(token.text)
    return None


def _words_before(token: Token) -> Iterator[Token]:
    """Backwards, to the paragraph's start."""
    sentences = 0
    for index in reversed(range(token.i)):
        sentences += bool(token.doc[index + 1].is_sent_start)
        if sentences > _MOST_SENTENCES or token.doc[index].text.count("\n") > 1:
            return
        yield token.doc[index]


def _has_personal_subject(pronoun: Token) -> bool:
    """In "Jo thanked him" and "Jo left and thanked him", "him" is not Jo."""
    return pronoun.dep_ not in _SUBJECTS and any(
        child.dep_ in _SUBJECTS and (child.ent_type_ in PERSON_LABELS or child.lower_ in _GENDERS)
        for verb in pronoun.ancestors
        for child in verb.lefts
    )


def _is_outranked(subject: Token, name: Span) -> bool:
    """In "Al said that Jo left. He …", Jo is the nearer subject but not the likelier one."""
    before = subject.doc[subject.sent.start : name.start]
    return any(
        token.head != subject
        and token.text not in name.text
        and (_may_be_a_person(token) or (token.lower_ in _GENDERS and token.dep_ != "poss"))
        for token in before
    )


def _may_be_a_person(token: Token) -> bool:
    if token.dep_ == "compound":
        return False
    if token.pos_ == "PROPN":
        # The recogniser takes many an unknown person for a company.
        is_actor = token.dep_ in _SUBJECTS and all(left.dep_ != "det" for left in token.lefts)
        return is_actor or token.ent_type_ in ("", *PERSON_LABELS)
    # "was a painter" and "worked as a clerk" bring in nobody new.
    describes = token.dep_ in ("attr", "appos", "oprd") or token.head.lower_ == "as"
    describes |= token.dep_ == "conj" and token.head.dep_ in ("attr", "appos")
    return token.tag_ == "NN" and not describes and bool(_MAY_BE_A_PERSON.fullmatch(token.lower_))
