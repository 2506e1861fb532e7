"""Icons by name. Any of Lucide's is drawn; a model is offered these, which cover what business slides speak of."""

import re

ICONS = (
    "users", "user", "handshake", "building-2", "factory", "store", "truck", "package", "wrench", "settings",
    "banknote", "wallet", "calculator", "shopping-cart", "tag", "trending-up", "trending-down", "chart-column",
    "target", "flag", "award", "calendar", "clock", "repeat", "zap", "lightbulb", "search", "circle-check",
    "triangle-alert", "ban", "shield-check", "lock", "scale", "file-text", "clipboard-list", "book-open",
    "graduation-cap", "message-square", "mail", "phone", "megaphone", "laptop", "database", "cloud", "globe",
    "map-pin", "leaf", "heart",
)  # fmt: skip
ICON_NAME = r"[a-z][a-z0-9-]{0,48}"
_ICON = re.compile(rf":({ICON_NAME}):\s*(?=\S)")


def split_icon(text: str) -> tuple[str, str]:
    """`:truck: Delivery` as the icon's name and the rest. The name is empty if the text starts with none."""
    match = _ICON.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)


def icon_name(typed: str) -> str:
    """`Triangle Alert` and `:triangle_alert:` are `triangle-alert`. Nothing for what can be no name."""
    name = "-".join(re.split(r"[\s_]+", typed.strip(": ").lower()))
    return name if re.fullmatch(ICON_NAME, name) else ""
