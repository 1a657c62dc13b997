"""Words that negate, suppose, deny or report. With no labels, these stand in for them."""

import re


def _cues(spaced: str, chinese: str, arabic: str) -> re.Pattern[str]:
    """Matches in lower-case words that are joined by spaces; Chinese has a character a word."""
    characters = "|".join(" ".join(word) for word in chinese.split())
    words = "|".join([*spaced.split(), characters, *(f"[وف]?{word}" for word in arabic.split())])
    return re.compile(rf"(?<!\S)(?:{words.replace('_', ' ')})(?!\S)")


LANGUAGES = ("en", "de", "zh", "es", "pt", "ar")

NEGATING = _cues(
    r"""not \w*n['’]t cannot never no nor neither none nobody nothing nowhere hardly scarcely barely
    almost nearly without nicht nie niemals kein\w* weder niemand\w* nichts kaum ohne nunca jamás
    ni nadie nada ning[uú]n\w* tampoco sin não nem jamais ninguém nenhum\w* sem""",
    "不 没 沒 未 无 無 非 别 勿",
    r"لا لم لن ما ليس\w* غير دون بدون",
)
SUPPOSING = _cues(
    r"""if unless whether provided_that providing assuming suppose supposing imagine in_case
    in_the_event (?:as|so)_long_as on_condition subject_to otherwise ^had ^should ^were ^provided
    wenn falls sofern ob angenommen vorausgesetzt ^sollten? ^hätten? ^wären? si siempre_que
    a_menos_que en_caso caso desde_que ^se""",
    "如果 若 假如 假设 除非 只要 一旦 要是 万一 是否",
    r"إذا اذا لو ^إن إلا_إذا بشرط في_حال",
)
DENYING = _cues(
    r"""den(?:y|ies|ied|ying) disput(?:es|ed) refut\w+ doubts? doubted false untrue myth
    bestr[ei]+t\w* dementier\w+ leugn\w+ bezweifel\w+
    neg(?:ó|aron|ou|aram|a|am) niegan? desm[ie]+nt\w+""",
    "否认 否認 怀疑",
    r"نفى نفت ينفي تنفي أنكر\w*",
)
REPORTING = _cues(
    r"""says? said saying told tells? claim(?:s|ed|ing)? alleg\w+ reportedly supposedly apparently
    perhaps maybe possibly probably according_to argue[sd]? believe[sd]? thinks? thought insist\w*
    suggest\w* rumou?r\w* accus\w+ fear(?:s|ed)? hope[sd]? warn(?:s|ed)? sag(?:t|te|ten|en) laut
    zufolge angeblich behaupt\w+ glaub\w+ vielleicht sei seien dijo dijeron dicen? según afirm\w+
    supuestamente creen? quizás? disse disseram diz dizem ^segundo de_acordo_com alegadamente
    supostamente talvez""",
    "说 說 声称 宣称 据称 表示 认为 認為 据 據 可能 也许 指控",
    r"قال\w* يقول تقول زعم\w* يزعم بحسب حسب وفقا ربما يعتقد ادعى",
)
