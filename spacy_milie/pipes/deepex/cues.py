"""Words that negate, suppose, deny or report. With no labels, these stand in for them."""

import re
from functools import cache

# For each language, patterns of lower-case words. "_" joins words, and "^" is the sentence's start.
_CUES = {
    "negating": {
        "en": r"""not \w*n['’]t cannot never no nor neither none nobody nothing nowhere hardly
            scarcely barely without (?:almost|nearly)(?=_\w+ed\b)""",
        "de": r"nicht nie niemals kein\w* weder niemand\w* nichts kaum ohne",
        "es": r"no nunca jamás ni nadie nada ning[uú]n\w* tampoco sin",
        "pt": r"não nunca jamais nem ninguém nada nenhum\w* sem",
        "zh": r"""不 不是 不会 不能 不再 并不 并非 并未 没 没有 沒 沒有
            未 未能 尚未 从未 无 无法 無 别""",
        "ar": r"[وف]?(?:لا|لم|لن|ما|ليس\w*|غير|دون|بدون)",
    },
    "supposing": {
        "en": r"""if unless whether provided_that (?<=,_)provided ^provided providing_that assuming
            suppose supposing imagine in_case in_the_event (?:as|so)_long_as on_condition subject_to
            otherwise only_when ^had ^should ^were""",
        "de": r"wenn falls sofern ob angenommen vorausgesetzt ^sollten? ^hätten? ^wären?",
        "es": r"si siempre_que a_menos_que en_caso",
        "pt": r"^se (?<=,_)se ^caso (?<=,_)caso desde_que a_menos_que",
        "zh": r"如果 若 假如 假设 除非 只要 一旦 要是 万一 是否",
        "ar": r"[وف]?(?:إذا|اذا|لو|بشرط|في_حال) ^إن",
    },
    "denying": {
        "en": r"den(?:y|ies|ied|ying) disputed refut\w+ doubts? doubted false untrue myth",
        "de": r"bestr[ei]+t\w* dementier\w+ leugn\w+ bezweifel\w+",
        "es": r"neg(?:ó|aron) niegan? desm[ie]+nt\w+",
        "pt": r"neg(?:ou|aram|a|am) desm[ie]+nt\w+",
        "zh": r"否认 否認 怀疑",
        "ar": r"[وف]?(?:نفى|نفت|ينفي|تنفي|أنكر\w*)",
    },
    "reporting": {
        "en": r"""says? said saying told tells? claim(?:s|ed|ing)? alleg\w+ reportedly supposedly
            apparently perhaps maybe possibly probably according_to argue[sd]? believe[sd]? thinks?
            thought insist\w* suggest\w* rumou?r\w* accus\w+ fear(?:s|ed)? hope[sd]? warn(?:s|ed)?
            (?:state[sd]|report(?:s|ed)|wr[io]tes?)(?=_\.?$)""",
        "de": r"sag(?:t|te|ten|en) laut zufolge angeblich behaupt\w+ glaub\w+ vielleicht sei seien",
        "es": r"dijo dijeron dicen? según afirm\w+ supuestamente creen? quizás?",
        "pt": r"""disse disseram diz dizem ^segundo (?<=,_)segundo de_acordo_com afirm\w+
            alegadamente supostamente talvez""",
        "zh": r"说 說 称 声称 宣称 据称 据说 表示 认为 認為 据 據 可能 也许 指控",
        "ar": r"[وف]?(?:قال\w*|يقول|تقول|زعم\w*|يزعم|بحسب|حسب|وفقا|ربما|يعتقد|ادعى)",
    },
}
LANGUAGES = tuple(_CUES["negating"])

# After these, a clause is as true as the one that it hangs on. After "before" or "until" it is not.
FACTUAL_MARKS = {
    *("because", "since", "as", "although", "though", "while", "whereas", "after", "when"),
    *("weil", "da", "obwohl", "während", "nachdem", "als"),
    *("porque", "aunque", "cuando", "mientras", "embora", "quando", "enquanto"),
}


@cache
def cue_pattern(kind: str, lang: str) -> re.Pattern[str]:
    """Matches in lower-case words that are joined by spaces. In other languages, it never does."""
    cues = _CUES[kind].get(lang, "(?!)").split()
    # Each Chinese character is a word.
    spelled = "|".join(" ".join(cue) if lang == "zh" else cue.replace("_", " ") for cue in cues)
    return re.compile(rf"(?<!\S)(?:{spelled})(?!\S)")
