"""Signatures, disclaimers and set phrases. In doubt a line stays: a stray phone number costs less than a lost fact."""

import re
from itertools import groupby

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.mail.letter import Line
from draftdeck.making.sources.mail.openings import ADDRESS, sender_name
from draftdeck.making.sources.prose import ends_sentence, join_lines, starts_block, tidy

_RULE = re.compile(r"--|[-=_*~+#/.:・━─═＝＊－ー―‐〜～■□◆◇●○★☆┏┓┗┛┌┐└┘╋┿∞… ]{4,}")
_CLOSING = re.compile(
    r"(?:(?:best|kind|kindest|warm|with(?: best| kind)?) )?(?:regards|wishes)[,.!]?"
    r"|(?:yours )?(?:sincerely|faithfully),?"
    r"|(?:many thanks|thanks|thank you|cheers|best|all the best|br|rgds)"
    r"(?: (?:and|&) (?:best )?regards)?[,!.]?",
    re.IGNORECASE,
)
_SET_PHRASE = re.compile(
    r"(?:sent from my \w+(?: \w+){0,2}|(?:get|sent from) outlook for \w+"
    r"|\w{2,20}から送信|outlook for \w+ ?を(?:入手|取得))"
    r"(?: ?<\S+>)?\.?|(?:いつも)?(?:大変)?お世話になっております。?|お疲れ(?:様|さま)です。?"
    r"|(?:以上、?|引き続き、?|今後とも、?)?(?:何卒|どうぞ)?"
    r"(?:よろしく|宜しく)お願い(?:いたします|致します|します|申し上げます)。?"
    r"|\[(?:cid|image):[^\]]*\]|please consider the environment before printing.{0,20}",
    re.IGNORECASE,
)
_CONTACT = re.compile(
    r"(?:(?<![a-z])(?:tel|fax|phone|mobile|mob|cell|direct|office|ext|[tmfpo])\b|電話|携帯|内線|直通|℡|☎)"
    r"[^\d]{0,6}\d[\d ()（）.－-]{2,}"
    r"|\+\d[\d ().-]{8,}|(?<!\d)0\d{1,4}-\d{1,4}-\d{4}|\(?\d{3}\)?[ .-]\d{3}[.-]\d{4}|〒 ?\d{3}-?\d{4}|https?://\S+|www\.\S+"
    rf"|{ADDRESS.pattern}",
    re.IGNORECASE,
)
_STREET = re.compile(
    r"[都道府県市区].{1,20}\d(?:丁目|番|[-−－]\d)|\d+(?:F|階)$"
    r"|\b(?:street|st|road|rd|avenue|ave|suite|floor|blvd|drive|lane|way|square)\b"
    r"|\b[A-Z]{2} \d{5}\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b|第?\d[部課係]|第\d",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"[$¥￥€£] ?\d|\d ?(?:[%％円万億千件人台個日月]|[kmb]n?\b|million|billion|percent|units)|\d,\d{3}", re.IGNORECASE
)
_ABBREVIATION = re.compile(r"\b(?:inc|ltd|co|corp|llc|plc|k\.k|jr|ph\.d|st|ave|rd|dept|div|[a-z])\.$", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"p\.? ?s\b|追伸|追記|n\.?b\b|note\b", re.IGNORECASE)
_THIS_MAIL = re.compile(
    r"\b(?:this|the) (?:e-?mail|message|communication|transmission)|confidentiality notice|disclaimer"
    r"|if you (?:are not|have received)"
    r"|(?:本|この|当)(?:電子|[EＥe]-?)?メール|お心当たり",
    re.IGNORECASE,
)
_LEGAL_WORDS = re.compile(
    r"(confidential|機密|秘密)|(privileged|legally|法的|法律)"
    r"|(intended (?:solely|only|recipient|for the)|addressee|本来の宛先|宛先(?:以外|でな)|名宛人|意図さ|お心当たり)"
    r"|(in error|by mistake|誤って|誤送信|誤配信|間違って)|(delete|destroy|削除|破棄|消去)"
    r"|(prohibited|unauthori[sz]ed|禁じ|禁止|お断り)|(virus|ウイルス)|(liability|責任を負)"
    r"|(outside (?:of )?(?:the|your|our) organi[sz]ation|external sender|社外から|外部から)"
    r"|(click (?:on )?links|open attachments|リンクや|添付ファイルを開)|(notify the sender|送信者[にまへ])",
    re.IGNORECASE,
)
_SURE_WORDS = {3, 7, 10, 11}
"""The groups above that people seldom write themselves. Their own "this is confidential" must stay."""
_IN_ERROR = 4
_ORGANISATION = re.compile(
    r"会社|[(（]株[)）]|㈱|法人|大学|[部課室係局所店社](?:長|\b)|グループ|チーム|センター|担当\b|取締役"
    r"|\b(?:inc|ltd|llc|plc|corp\w*|gmbh|director|manager|officer|head of|president|engineer|c[efot]o|vp)\b",
    re.IGNORECASE,
)
_LONGEST_LINE = 120
_MOST_LINES = 16


def without_signature(lines: list[Line], sender: str, collector: Collector) -> list[Line]:
    """Empty where nothing else is left."""
    lines = _without_disclaimers(lines, collector)
    texts = [tidy(line.text[:2000]) for line in lines]
    kept: list[Line] = []
    index = 0
    while index < len(lines):
        collector.pause()
        if end := _signature_end(lines, texts, index, sender):
            kept.append(Line("", lines[index].depth))
            index = end
            continue
        if not _SET_PHRASE.fullmatch(texts[index]):
            kept.append(lines[index])
        index += 1
    return (
        kept
        if any(line.draw or (line.text.strip() and not _RULE.fullmatch(line.text.strip())) for line in kept)
        else []
    )


def _without_disclaimers(lines: list[Line], collector: Collector) -> list[Line]:
    """A disclaimer runs over lines, and over paragraphs where a program makes one of each sentence."""
    kept: list[Line] = []
    run: list[Line] = []
    for is_text, group in groupby([*lines, Line("")], lambda line: bool(line.text.strip())):
        collector.pause()
        paragraph = list(group)
        if is_text and run and _LEGAL_WORDS.search(_text_of(paragraph)) and not _AMOUNT.search(_text_of(paragraph)):
            run += paragraph
        elif is_text:
            kept += [] if _is_disclaimer(run) else run
            start = next((at for at, line in enumerate(paragraph) if _THIS_MAIL.search(line.text[:80])), len(paragraph))
            is_legal = _LEGAL_WORDS.search(text := _text_of(paragraph[start:])) and not _AMOUNT.search(text)
            start = start if is_legal else len(paragraph)
            run = paragraph[start:]
            kept += paragraph[:start]
        else:
            (run or kept).extend(paragraph)
    return kept + ([] if _is_disclaimer(run) else run)


def _is_disclaimer(lines: list[Line]) -> bool:
    kinds = {word.lastindex for word in _LEGAL_WORDS.finditer(_text_of(lines))}
    return (len(kinds) > 1 and bool(kinds & _SURE_WORDS)) or (len(kinds) > 2 and _IN_ERROR in kinds)


def _text_of(lines: list[Line]) -> str:
    return join_lines([line.text for line in lines])


def _signature_end(lines: list[Line], texts: list[str], start: int, sender: str) -> int:
    """Where the signature that starts here ends, or 0."""
    first = texts[start]
    is_closing, is_rule = bool(_CLOSING.fullmatch(first)), bool(_RULE.fullmatch(first))
    above = next((text for text in reversed(texts[max(0, start - 3) : start]) if text), "")
    starts_paragraph = start > 0 and (not texts[start - 1] or ends_sentence(above))
    if not first or not (is_closing or is_rule or starts_paragraph) or (not is_closing and above.endswith((":", "："))):
        return 0
    end = start + (is_closing or is_rule)
    block: list[str] = []
    while end < len(lines):
        # A paragraph at a time: after the first, only one that tells how to reach someone, or closes the frame.
        begin = next((at for at in range(end, min(len(lines), end + 5)) if texts[at] or lines[at].draw), len(lines))
        stop = begin
        while stop < min(len(lines), start + 2 * _MOST_LINES) and _could_sign(lines[stop], texts[stop]):
            stop += 1
        paragraph = texts[begin:stop]
        is_more = any(not text or _CONTACT.search(text) or _RULE.fullmatch(text) for text in paragraph)
        if not paragraph or (block and not is_more) or len(block) + len(paragraph) > _MOST_LINES:
            break
        if not block and not (is_closing or is_rule or any(_names(sender, text) for text in paragraph)):
            return 0
        block, end = block + paragraph, stop
    is_last = not any(texts[end : end + 5]) or any(map(_POSTSCRIPT.match, texts[end : end + 3]))
    has_contact = any(map(_CONTACT.search, block))
    is_named = any(_names(sender, text) for text in block)
    if is_closing:
        is_signature = is_named or has_contact or (is_last and len(block) <= 3)
    elif first == "--":
        is_signature = is_named or has_contact or (is_last and lines[start].text.startswith("-- "))
    else:
        is_signed = _is_signed(block, sender, is_framed=is_rule and has_contact) and (has_contact or is_last)
        is_signature = is_signed or (is_rule and is_last and _is_a_card(block))
    return end if is_signature and (is_closing or is_rule or any(texts[max(0, start - 50) : start])) else 0


def _could_sign(line: Line, text: str) -> bool:
    if line.draw:
        cells = [tidy(cell) for cell in line.text.split("\n") if cell.strip()]
        is_card = len(cells) <= _MOST_LINES and _CONTACT.search(text)
        return not cells or bool(is_card and all(_could_sign(Line(cell), cell) for cell in cells))
    if not text or _RULE.fullmatch(text):
        return bool(text)
    rest = _CONTACT.sub("", text)
    if len(rest) > _LONGEST_LINE or _AMOUNT.search(rest) or _POSTSCRIPT.match(text):
        return False
    is_listed = starts_block(text) and not _STREET.search(text)
    if rest == text and (is_listed or text.endswith((":", "：", "、", "ます", "です", "ください"))):
        return False
    is_sentence = ends_sentence(rest) and not _ABBREVIATION.search(rest)
    is_prose = len(re.findall(r"\b[a-z]{2,}\b", rest)) > 3
    return (
        not is_sentence and not is_prose and (not re.search(r"\d", rest) or rest != text or bool(_STREET.search(rest)))
    )


def _is_signed(block: list[str], sender: str, is_framed: bool) -> bool:
    """Whether it has the sender's name, with nothing around it but where they work and how to reach them."""
    lines = [text for text in block if text and not _RULE.fullmatch(text)]
    if (named := next((at for at, text in enumerate(lines) if _names(sender, text)), None)) is None:
        return False
    unsure = lines[:named] if any(map(_CONTACT.search, lines)) else lines[:named] + lines[named + 1 :]
    return is_framed or all(map(_ORGANISATION.search, unsure))


def _is_a_card(block: list[str]) -> bool:
    """A frame with a person's own address in it, whose name is written otherwise than in the header."""
    is_labelled = any(
        re.match(r"[【■]|(?:会場|場所|日時|.{0,6}問い?合わ?せ|連絡先|venue|where|contact)", text, re.I)
        for text in block
    )
    return any(map(ADDRESS.search, block)) and not is_labelled


def _names(sender: str, text: str) -> bool:
    """Whether the line has the sender's address, or is signed with their name, and not just about them."""
    if (address := ADDRESS.search(sender)) and address[0].lower() in text.lower():
        return True
    words = [
        word
        for word in re.findall(r"[^\W\d_]+", sender_name(sender).partition("@")[0].lower())
        if len(word) > 1 or not word.isascii()
    ]
    bare = text.lower().replace(" ", "")
    if not words or re.search("[:：]|(?:様|さん|殿)$", text):
        return False
    return (
        bare.strip("-–—") in words
        or all(word in bare for word in words)
        or (not bare.isascii() and len(bare) > 1 and (words[0].startswith(bare) or bare.endswith(words[0])))
    )
