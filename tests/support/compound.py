"""Outlook's .msg files, in their container."""

import struct

_END, _NONE, _TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
_SECTOR, _SMALL_SECTOR, _SMALL = 4096, 64, 4096


def compound(tree):
    """`tree` gives bytes for a stream, and a dictionary for a folder."""
    sectors, table, small, small_table, entries = bytearray(), [], bytearray(), [], []

    def store(data, into=sectors, chain=table, size=_SECTOR):
        start, count = len(chain), -(-len(data) // size)
        into += data.ljust(count * size, b"\0")
        chain += [*range(start + 1, start + count), _END][:count]
        return start if count else _END

    def enter(name, content):
        entries.append(entry := {"name": name, "kind": 1, "next": _NONE, "child": _NONE, "start": 0, "size": 0})
        number = len(entries) - 1
        if isinstance(content, dict):
            for child in [enter(*item) for item in content.items()]:
                entries[child]["next"], entry["child"] = entry["child"], child
        else:
            start = store(content, small, small_table, _SMALL_SECTOR) if len(content) < _SMALL else store(content)
            entry.update(kind=2, start=start, size=len(content))
        return number

    def packed(name, kind, next, child, start, size):
        return struct.pack(
            "<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _NONE, next, child, start, size
        )

    enter("Root Entry", tree)
    entries[0].update(kind=5, start=store(bytes(small)), size=len(small))
    small_start = store(struct.pack(f"<{len(small_table)}I", *small_table))
    directory = store(b"".join(packed(**entry) for entry in entries))
    own = range(len(table), len(table) + len(table) // 1023 + 1)
    table += [_TABLE] * len(own)
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16) + struct.pack("<5H6x", 62, 4, 0xFFFE, 12, 6)
    head += struct.pack("<9I", 0, len(own), directory, 0, _SMALL, small_start, -(-len(small_table) // 1024), _END, 0)
    head += struct.pack(f"<{len(own)}I", *own).ljust(436, b"\xff")
    last = struct.pack(f"<{len(table)}I", *table).ljust(len(own) * _SECTOR, b"\xff")
    return head.ljust(_SECTOR, b"\0") + sectors + last


def properties(values, head):
    """Text, bytes and numbers by their names in MS-OXPROPS. A pair is a type and its bytes."""
    streams = {"__properties_version1.0": bytes(head)}
    for name, value in values.items():
        if isinstance(value, int):
            streams["__properties_version1.0"] += struct.pack("<HH4xQ", 0x40 if value >> 32 else 3, name, value)
            continue
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        kind, data = value if isinstance(value, tuple) else (kind, data)
        streams[f"__substg1.0_{name:04X}{kind:04X}"] = data
    return streams


def outlook_mail(values, attachments=(), head=32):
    """From Ann Lee, at 01:12 UTC on 13 November 2026."""
    usual = {0x37: "Price", 0xC1A: "Ann Lee", 0xC1F: "/O=EXCHANGE/CN=ANN", 0x39: 134_390_059_200_000_000}
    folders = {f"__attach_version1.0_#{at:08X}": properties(each, 8) for at, each in enumerate(attachments)}
    return properties(usual | values, head) | folders


def msg(values, attachments=()):
    return compound(outlook_mail(values, attachments))


def stored_rtf(rtf):
    return struct.pack("<II4sI", len(rtf) + 12, len(rtf), b"MELA", 0) + rtf
