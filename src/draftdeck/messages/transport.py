"""Carries notices through JSON. The English stays where programs read it, and the values go beside it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from draftdeck.messages import Notice, restored, stored

KEY = "notices"


def notices_in(data: object) -> dict[str, Any]:
    """Returns the stored form of every notice in some data, by its English."""
    return {notice: stored(notice) for notice in _notices(data)}


def packed(data: Mapping[str, Any]) -> dict[str, Any]:
    notices = notices_in(data)
    return {**data, KEY: notices} if notices else dict(data)


def unpacked(data: Any) -> Any:
    """Undoes `packed`. Anything else is returned as it is."""
    if not isinstance(data, dict) or not isinstance(data.get(KEY), dict):
        return data
    return with_notices({key: value for key, value in data.items() if key != KEY}, data[KEY])


def with_notices(data: Any, notices: Mapping[str, Any] | None) -> Any:
    """Returns the data with each text that `notices_in` knew as a notice again."""
    match data:
        case str() if notices and data in notices:
            with suppress(ValueError, TypeError, RecursionError):
                notice = restored(notices[data])
                return notice if notice == data else data
        case list():
            return [with_notices(item, notices) for item in data]
        case dict():
            return {key: with_notices(value, notices) for key, value in data.items()}
    return data


def _notices(data: object) -> Iterator[Notice]:
    if isinstance(data, Notice):
        yield data
    elif isinstance(data, Mapping | list | tuple):
        for item in data.values() if isinstance(data, Mapping) else data:
            yield from _notices(item)
