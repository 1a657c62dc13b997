"""The name that a personal pronoun stands for: by the pipeline's coreference, else by a rule."""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span, Token

PERSON_LABELS = ("PERSON", "PER")

_GENDERS = dict.fromkeys(("he", "him", "his", "himself"), "m") | dict.fromkeys(
    ("she", "her", "hers", "herself"), "f"
)
_TITLES = dict.fromkeys(("mr", "sir", "king", "lord"), "m") | dict.fromkeys(
    ("mrs", "ms", "miss", "queen", "lady"), "f"
)
_NO_PERSON = ("GPE", "LOC", "NORP", "FAC", "DATE", "EVENT")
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
    if not clusters:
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


def _clusters(doc: Doc) -> list[Sequence[Span]]:
    """As spaCy's `experimental_coref` leaves them."""
    return [list(group) for key, group in doc.spans.items() if key.startswith("coref_clusters")]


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
    rivals: list[Token] = []
    is_quoted = False
    before = _words_before(pronoun)
    for token in before:
        if _GENDERS.get(token.lower_, gender) != gender:
            return None
        is_quoted ^= bool(_QUOTE.search(token.text))
        is_subject = token.dep_ in _SUBJECTS and token.i < token.head.i and not is_quoted
        if is_subject and token.lower_ in _GENDERS:
            # The same pronoun as the subject again is the same person, unless another acted since.
            rivals = [rival for rival in rivals if rival.dep_ in _SUBJECTS]
        elif is_subject and _is_bare_name(token):
            name = _name_at(token)
            title = token.doc[max(name.start - 1, 0)].lower_.rstrip(".")
            if _TITLES.get(title, gender) != gender or token.ent_type_ in _NO_PERSON:
                return None
            if token.ent_type_ in PERSON_LABELS:
                others = _outranking(token)
            elif pronoun.dep_ in _SUBJECTS:
                # Often a person all the same, but any earlier person is likelier.
                others = (t for t in before if _may_be_a_person(t) or t.lower_ in _GENDERS)
            else:
                return None
            words = {word.text for word in name}
            is_alone = all(other.text in words for other in (*rivals, *others))
            return name if is_alone and not token.conjuncts else None
        elif _may_be_a_person(token):
            rivals.append(token)
    return None


def _is_bare_name(token: Token) -> bool:
    return token.pos_ == "PROPN" and all(left.dep_ != "det" for left in token.lefts)


def _name_at(head: Token) -> Span:
    if head.ent_type_:
        return entity_at(head)
    start = head.i
    while start and head.doc[start - 1].dep_ == "compound" and head.doc[start - 1].is_title:
        start -= 1
    return head.doc[start : head.i + 1]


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


def _outranking(subject: Token) -> Iterator[Token]:
    """In "Al said that Jo left. He …", Jo is the nearer subject but not the likelier one."""
    for token in subject.doc[subject.sent.start : subject.i]:
        is_pronoun = token.lower_ in _GENDERS and token.dep_ != "poss"
        if token.head != subject and (is_pronoun or _may_be_a_person(token)):
            yield token


def _may_be_a_person(token: Token) -> bool:
    if token.dep_ == "compound":
        return False
    if token.pos_ == "PROPN":
        # The recogniser takes many an unknown person for a company.
        is_doubtful = token.dep_ in _SUBJECTS or not token.ent_type_
        return token.ent_type_ in PERSON_LABELS or (is_doubtful and _is_bare_name(token))
    # "was a painter" and "worked as a clerk" bring in nobody new.
    describes = token.dep_ in ("attr", "appos", "oprd") or token.head.lower_ == "as"
    describes |= token.dep_ == "conj" and token.head.dep_ in ("attr", "appos")
    is_aside = token.dep_ == "pobj" and token.head.lower_ not in ("by", "to", "with", "for")
    return (
        token.tag_ == "NN"
        and not (describes or is_aside)
        and bool(_MAY_BE_A_PERSON.fullmatch(token.lower_))
    )
