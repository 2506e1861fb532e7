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
_END = re.compile(r"""[。！？]+[」』）)”]*|(?<![.!?])[.!?]++["'”’)\]]*+(?=\s)|(?<=[ぁ-ん一-鿿])[．!?]|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mrs?|ms|dr|prof|st|vs|cf|approx|figs?|dept|e\.g|i\.e)|(?:\b[a-z]\.)+[a-z]|^\s*\d{1,2})\.$", re.IGNORECASE
)
_BEFORE_A_NUMBER = re.compile(
    r"\b(?:no|vol|pp?|ca|sec|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$", re.IGNORECASE
)
_INITIAL = re.compile(r"(?:^|\b(?:Mrs?|Ms|Dr|Prof|[A-Z])\. |\b(?:by|with|and|from) )[A-Z]\.$")
_QUOTED = re.compile("「[^「」\n]{1,200}」|『[^『』\n]{1,200}』|（[^（）\n]{1,200}）")


def detect_language(text: str) -> str:
    """The BCP 47 tag of the text's main language; `en-US` where nothing tells."""
    text = text[:_SAMPLE]
    words = Counter(re.findall("[a-zà-ɏḀ-ỹ]{2,}|[yèé]", text.lower()))
    counts = {tag: len(script.findall(text)) for tag, script in _SCRIPTS.items()}
    tag = max(counts, key=counts.__getitem__)
    # Japanese technical writing is full of Latin terms, while English rarely holds more than a few foreign names.
    if counts[tag] * 2 <= words.total():
        scores = {tag: sum(words[word] for word in common.split()) for tag, common in _COMMON_WORDS.items()}
        best = max(scores, key=scores.__getitem__)
        if not scores[best] and counts[tag] * 4 > words.total():
            return tag
        return best if scores[best] >= 2 else "en-US"
    if tag == "ja-JP" and len(_KANA.findall(text)) * 20 < counts[tag]:
        return next((tag for tag, marks in _CHINESE.items() if marks.search(text)), tag)
    return "uk-UA" if tag == "ru-RU" and re.search("[іїє]", text) else tag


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
