"""The colours of the page, shared by all three engines."""

COLOURS = {
    **dict.fromkeys(("proved", "agrees", "holds"), "17703A"),
    **dict.fromkeys(("tested", "likely"), "1F5F9E"),
    **dict.fromkeys(("unknown", "unread", "inconclusive"), "946200"),
    **dict.fromkeys(("refuted", "disagrees", "fails"), "B3201C"),
    "suspect": "9C2F8F",
    "assumed": "666666",
    "faint": "666666",
    "shade": "F1F3F6",
    "link": "1A4A80",
}
