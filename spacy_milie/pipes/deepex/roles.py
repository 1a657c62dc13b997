"""Dependency tags by their role, in the English, German, Chinese and Universal tag sets."""

SUBJECTS = {"nsubj", "nsubjpass", "nsubj:pass", "sb", "top", "nmod:topic"}
DIRECT = {"dobj", "obj", "oa", "attr", "acomp", "oprd", "pd", "og"}
INDIRECT = {"dative", "iobj", "da", "npadvmod", "nmod:range", "nmod:tmod"}
PREPOSITIONS = {"prep", "agent", "mo", "op", "sbp", "mnr", "pg", "dative"}
GOVERNED = {"pobj", "nk", "pcomp", "obl", "obl:agent", "obl:arg", "nmod", "nmod:prep"}
CHAINED = {"xcomp", "oc"}
CONJUNCTS = {"conj", "cj", "cd"}
APPOSITIONS = {"appos", "app"}
RELATIVE = {"relcl", "rc", "acl:relcl", "acl"}
ADVERBIAL = {"advcl", "mo"}
AUXILIARIES = {
    *("aux", "auxpass", "aux:pass", "aux:asp", "aux:modal", "aux:prtmod", "cop", "pm"),
    *("prt", "svp", "compound:prt", "expl:pv", "expl:pass", "advmod:rcomp"),
}
MARKERS = {"mark", "cp"}
ADVERBS = {"advmod", "mo"}
# Around a noun, these belong to its clause and not to its phrase.
CLAUSE_PARTS = {
    *(*SUBJECTS, *AUXILIARIES, *CONJUNCTS, *APPOSITIONS, *RELATIVE),
    *("case", "mark", "cc", "punct", "advcl", "obl", "ccomp", "parataxis", "par", "dep"),
}
