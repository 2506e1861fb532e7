"""Cuts a body into the messages that it quotes, oldest first."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.mail.letter import Letter, Line
from draftdeck.making.sources.mail.openings import opening_at
from draftdeck.making.sources.mail.signatures import without_signature
from draftdeck.making.sources.prose import ends_sentence


@dataclass(eq=False)
class Message:
    sender: str = ""
    sent: str = ""
    subject: str = ""
    lines: list[Line] = field(default_factory=list)


type _Stretch = tuple[Message, list[Line]]


def messages_of(letter: Letter, lines: list[Line], collector: Collector) -> list[Message]:
    own = Message(letter.sender, letter.sent, letter.subject)
    stretches = [
        (message, kept)
        for message, stretch in _stretches(own, lines, collector)
        if (kept := without_signature(stretch, message.sender, collector))
    ]
    # An answer between quoted lines means nothing without them, so these take turns as they stand.
    last = max((index for index, (message, _) in enumerate(stretches) if message is own), default=0)
    quotations = [is_own for is_own, _ in groupby(stretches, lambda stretch: stretch[0] is own)].count(False)
    is_inline = quotations > 1 and any(message is not own for message, _ in stretches[:last])
    turns, history = (stretches[: last + 1], stretches[last + 1 :]) if is_inline else ([], stretches)
    for message, stretch in history:
        message.lines += [*stretch, Line("")]
    earlier = list(dict.fromkeys(message for message, _ in history))[::-1]
    earlier.sort(key=lambda message: message is own)
    turns = [(_quoted_from(earlier, lines, collector) or one if one is not own else own, lines) for one, lines in turns]
    # What is left of a message that was answered line by line goes on from there.
    answered = {message for message, _ in stretches[: last + 1]} if is_inline else set()
    rest = [message for message in earlier if message in answered]
    return [
        *(
            message
            for message in earlier
            if message not in rest and any(one.draw or _bare(one) for one in message.lines)
        ),
        *(Message(message.sender, message.sent, message.subject, stretch) for message, stretch in _in_turn(turns, own)),
        *rest,
    ]


def _quoted_from(earlier: list[Message], lines: list[Line], collector: Collector) -> Message | None:
    """The message below the reply that has these lines too. It gives them up, if they are whole sentences of it."""
    words = "".join(_bare(line) for line in lines)
    for message in earlier if words else ():
        collector.pause()
        own = list(map(_bare, message.lines))
        if (at := "".join(own).find(words)) < 0:
            continue
        ends = list(accumulate(map(len, own), initial=0))
        if at in ends and at + len(words) in ends and ends_sentence(words):
            start, end = bisect_right(ends, at) - 1, ends.index(at + len(words))
            if not start or not own[start - 1] or ends_sentence(own[start - 1]):
                message.lines[start:end] = [Line("")]
        return message
    return None


def _bare(line: Line) -> str:
    return "".join(line.text.split())


def _in_turn(turns: list[_Stretch], own: Message) -> list[_Stretch]:
    """Within one quotation, the message that it quotes in its turn is the older."""
    ordered: list[_Stretch] = []
    for is_own, group in groupby(turns, lambda turn: turn[0] is own):
        stretches = list(group)
        is_top_posted = not is_own and stretches[0][1][0].depth <= stretches[-1][1][0].depth
        ordered += (
            stretches[::-1] if is_top_posted and len({one for one, _ in stretches}) == len(stretches) else stretches
        )
    return ordered


def _stretches(own: Message, lines: list[Line], collector: Collector) -> list[_Stretch]:
    """The runs of lines that one person wrote, in the order of the body."""
    writers = {0: own}
    stretches: list[_Stretch] = []
    index = 0
    while index < len(lines):
        collector.pause()
        line = lines[index]
        if opening := opening_at(lines, index):
            depth = line.depth + opening.quotes_next
            index += opening.length
            if opening.sender or opening.sent or not _is_unused(writers.get(depth), stretches, own):
                writers = {level: writer for level, writer in writers.items() if level < depth}
                writers[depth] = Message(opening.sender, opening.sent, opening.subject)
                # Some programs put the header above the quoted lines, and others among them.
                following = next((one for one in lines[index : index + 4] if one.text.strip()), line)
                if following.depth == depth + 1 and not opening_at(lines, lines.index(following, index)):
                    writers[depth + 1] = writers[depth]
            continue
        if line.text.strip() or line.draw:
            writer = writers.setdefault(line.depth, Message())
            if not stretches or stretches[-1][0] is not writer:
                stretches.append((writer, []))
        if stretches:
            stretches[-1][1].append(line)
        index += 1
    return stretches


def _is_unused(writer: Message | None, stretches: list[_Stretch], own: Message) -> bool:
    return writer is not None and writer is not own and not (stretches and stretches[-1][0] is writer)
