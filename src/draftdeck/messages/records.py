"""Notices in pydantic models, which would otherwise make plain strings of them."""

from typing import Annotated, Any

from pydantic import BaseModel, SerializerFunctionWrapHandler, WrapValidator, model_serializer, model_validator

from draftdeck.messages import Notice
from draftdeck.messages.transport import KEY, notices_in, unpacked

Said = Annotated[str, WrapValidator(lambda text, check: text if isinstance(text, Notice) else check(text))]
"""A field that may hold a notice."""


class KeepsNotices(BaseModel):
    """A model whose `Said` fields are still notices after a trip through JSON."""

    @model_validator(mode="before")
    @classmethod
    def _unpack(cls, data: Any) -> Any:
        return unpacked(data)

    @model_serializer(mode="wrap")
    def _pack(self, dump: SerializerFunctionWrapHandler) -> Any:
        data = dump(self)
        notices = notices_in([value for name, value in self if name in data])
        return data | {KEY: notices} if notices else data
