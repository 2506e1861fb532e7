"""The language of a text, and its sentences."""

import re
from collections import Counter

_SAMPLE = 20_000
_KANA = re.compile("[ぁ-ゟァ-ヺｦ-ﾝ]")
_SCRIPTS = {
    "ja-JP": re.compile("[ぁ-ゟァ-ヺｦ-ﾝ一-鿿]"),
    "ko-KR": re.compile("[가-힣]"),
    "ru-RU": re.compile("[а-яёА-Я]+"),
    "el-GR": re.compile("[ά-ώ]{2,}"),
    "ar-SA": re.compile("[\u0621-\u064a]+"),
    "he-IL": re.compile("[\u05d0-\u05ea]+"),
    "hi-IN": re.compile("[\u0900-\u097f]+"),
    "th-TH": re.compile("[\u0e01-\u0e2e]"),
}
# Tables and titles in Japanese often have no kana, so Chinese must show characters that Japanese does not use.
_CHINESE = {
    "zh-CN": re.compile("[这们个为说时对发过业务产销长报额总经现进实动应关开门间题计增]"),
    "zh-TW": re.compile("[這們說對發產銷總經實應關會與於將從]"),
}
_COMMON_WORDS = {
    "en-US": "the and of to is in for with that are was on by from this we it",
    "de-DE": "der die das und ist nicht mit für von den im auf wir ein eine wurde",
    "fr-FR": "le la les et des est pour dans une du avec nous sur au de sont",
    "es-ES": "el la los las y es para con una del por que en se de al",
    "pt-BR": "os as é para com uma do da não que em dos das foi de ao",
    "it-IT": "il gli è per con una della che di del non sono nel le la",
    "nl-NL": "het een en van voor met niet zijn dat op wij de is naar",
    "vi-VN": "và của là các trong được cho với không có",
    "id-ID": "dan yang untuk dengan dari ini pada adalah tidak kami",
}
_OWN_LETTERS = {
    "en-US": "",
    "de-DE": "äöüß",
    "fr-FR": "àâæçèéêëîïôùûüÿœ",
    "es-ES": "áéíñóúü",
    "pt-BR": "àáâãçéêíóôõú",
    "it-IT": "àèéìíòóù",
    "nl-NL": "áéèëïóöü",
    "id-ID": "",
}
"""Besides a to z. Vietnamese has too many to tell anything by."""
# Letters of the other languages that are written in a script.
_NEIGHBOURS_LETTERS = {"ru-RU": re.compile("[ђјљњћџѓќѕўәғқңөұүһ]"), "ar-SA": re.compile("[پچژگٹڈڑںے]")}
_LEAST_SHARE_OF_COMMON_WORDS = 0.08
_MOST_SHARE_OF_FOREIGN_WORDS = 0.04
_MOST_SHARE_OF_FOREIGN_NAMES = 0.25
_WORD = re.compile(r"[^\W\d_]{2,}")
_FOREIGN_LETTER = re.compile("[ß-öø-ɏḀ-ỹ]")
_FULL_SENTENCE = re.compile(r"(?: [a-z]{1,30},?){6}[.!?]")
_END = re.compile(r"""[。！？]+[」』）)”]*|(?<![.!?])[.!?]++["'”’)\]]*+(?=\s)|(?<=[ぁ-ん一-鿿])[．!?]|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mrs?|ms|dr|prof|st|vs|cf|approx|figs?|dept|e\.g|i\.e)|(?:\b[a-z]\.)+[a-z]|^\s*\d{1,2})\.$", re.IGNORECASE
)
_BEFORE_A_NUMBER = re.compile(
    r"\b(?:no|vol|pp?|ca|sec|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$", re.IGNORECASE
)
_INITIAL = re.compile(r"(?:^|\b(?:Mrs?|Ms|Dr|Prof|[A-Z])\. |\b(?:by|with|and|from) )[A-Z]\.$")
_QUOTED = re.compile("「[^「」\n]{1,200}」|『[^『』\n]{1,200}』|（[^（）\n]{1,200}）")


def detect_language(text: str) -> str | None:
    """The BCP 47 tag of the text's main language; None if it is one that we cannot tell, or too little shows it."""
    text = text[:_SAMPLE]
    words = Counter(re.findall("[a-zà-ɏḀ-ỹ]{2,}|[yèé]", text.lower()))
    counts = {tag: len(script.findall(text)) for tag, script in _SCRIPTS.items()}
    tag = max(counts, key=counts.__getitem__)
    # Japanese technical writing is full of Latin terms, while English rarely holds more than a few foreign names.
    if counts[tag] * 2 <= words.total():
        common = {tag: [words[word] for word in own.split() if word in words] for tag, own in _COMMON_WORDS.items()}
        best = max(common, key=lambda tag: sum(common[tag]))
        if common[best] or counts[tag] * 4 <= words.total():
            # Polish has "to" and "by", and Swedish "en" and "de", but neither has many of them or the same letters.
            is_common = len(common[best]) >= 2 and sum(common[best]) >= _LEAST_SHARE_OF_COMMON_WORDS * words.total()
            return best if is_common and _has_letters_of(best, text) else None
    if tag == "ja-JP" and len(_KANA.findall(text)) * 20 < counts[tag]:
        return next((tag for tag, marks in _CHINESE.items() if marks.search(text)), tag)
    if tag in _NEIGHBOURS_LETTERS and _NEIGHBOURS_LETTERS[tag].search(text):
        return None
    if tag == "ru-RU":
        # Bulgarian has none of these letters.
        return "uk-UA" if re.search("[іїє]", text) else tag if re.search("[ыэё]", text) else None
    return tag


def likely_language(text: str) -> str:
    """As `detect_language`, but labels and fragments in English letters count as English, and unknown is empty.

    It is good enough to choose our own few words by, but not to order a model to write in.
    """
    if found := detect_language(text):
        return found
    text = text[:_SAMPLE]
    words = _WORD.findall(text)
    is_plain = sum(not word.isascii() for word in words) <= _MOST_SHARE_OF_FOREIGN_NAMES * len(words)
    is_other_prose = len(_FULL_SENTENCE.findall(text)) >= 2 and not re.search(r"\b(?:the|and|of|with)\b", text, re.I)
    return "en-US" if is_plain and not is_other_prose and _has_letters_of("en-US", text) else ""


def _has_letters_of(tag: str, text: str) -> bool:
    """Names, which begin with a capital, keep their own letters in any language, and so may one "café"."""
    if tag not in _OWN_LETTERS:
        return True
    words = _WORD.findall(text)
    foreign = [word for word in words if word.islower() and set(_FOREIGN_LETTER.findall(word)) - set(_OWN_LETTERS[tag])]
    return len(foreign) <= max(1, _MOST_SHARE_OF_FOREIGN_WORDS * len(words))


def sentences(text: str) -> list[str]:
    """The text cut after each sentence and at each line end, but not at `3.1`, `e.g.` or inside 「quotes」."""
    masked = _QUOTED.sub(lambda quoted: "＿" * len(quoted[0]), text)
    found, start = [], 0
    for end in _END.finditer(masked):
        before, after = text[max(start, end.end() - 20) : end.end()], text[end.end() : end.end() + 4].lstrip()[:1]
        if end[0][0] in ".!?" and after.islower():
            continue
        if end[0] == "." and (
            _ABBREVIATION.search(before)
            or _INITIAL.search(before)
            or (after.isdigit() and _BEFORE_A_NUMBER.search(before))
        ):
            continue
        found.append(text[start : end.end()].strip())
        start = end.end()
    return [sentence for sentence in [*found, text[start:].strip()] if sentence]
