"""Cutting LaTeX into tokens, with each command's arguments in braces."""

import re

from quod.errors import LimitError
from quod.read import spellings
from quod.read.brackets import pair
from quod.read.fonts import embolden, restyle
from quod.read.limits import MAX_NESTING
from quod.read.token import CLOSE, NAME, NUMBER, OPEN, SIGN, UNKNOWN, WORD, Token

_LEXEME = re.compile(
    r"\s*(\\[a-zA-Z]+|\\.|[a-zA-Z]+|[1-9][0-9]{0,2}(?:(?:\{,\}|\\,)[0-9]{3})+(?![0-9])|[0-9]+(?:\.[0-9]+)?|\.\.\."
    r"|\.[0-9]+|\*\*(?=\s*[-\w(])|<=>|[:<>=]=|(?<=\s)!=|[-=]>|\S)",
    re.DOTALL,
)
_RAW_ARGUMENT = re.compile(r"\*?\s*\{([^{}]*)\}")
_ONE_WORD = re.compile(
    r"\*?\s*\{((?:[a-zA-Z][a-zA-Z0-9]+|\s|\\[,;! ]|[-.](?=[a-zA-Z.}])|[a-zA-Z](?=\.))++)\}"
)
_TEXT_PIECE = re.compile(
    r"\$([^$]*)\$|([a-zA-Z][a-zA-Z0-9]*(?:[-.][a-zA-Z]+)*)\.?|([0-9]+(?:\.[0-9]+)?)|\\[,; ]|([^\s~])"
)
_OPERAND = re.compile(r"[a-zA-Z0-9]")
_ROW_GAP = re.compile(r"\[[0-9.]+ ?[a-z]{2}\]")
_OVERSET = (r"\overset", r"\stackrel")
_LABELS = {r"\underbrace": "_", r"\overbrace": "^"}
_TWINS = {
    name: embolden(name) for name in spellings.LETTERS | {chr(code) for code in range(65, 123)}
} | spellings.VARIANTS
_SIMPLE = (
    {text: (SIGN, meaning) for text, meaning in spellings.SIGNS.items()}
    | {text: (OPEN, meaning) for text, meaning in spellings.OPEN.items()}
    | {text: (CLOSE, meaning) for text, meaning in spellings.CLOSE.items()}
    | {text: (WORD, meaning) for text, meaning in spellings.COMMAND_WORDS.items()}
    | {text: (NAME, rf"\mathbb{{{letter}}}") for text, letter in spellings.COMMAND_SETS.items()}
    | {text: (NAME, text) for text in _TWINS if text.lstrip("\\").isalpha()}
)


class Lexer:
    def __init__(self, text: str, start: int = 0, end: int | None = None, depth: int = 0) -> None:
        self.text = text
        self.at = start
        self.end = len(text) if end is None else end
        self.depth = depth
        self.spaced = False
        self.out: list[Token] = []
        self.lefts: list[tuple[str, int, int]] = []  # each open `\left`, with its place in `out` and `text`

    def emit(self, kind: str, text: str, start: int, upright: bool = False) -> None:
        twin = _TWINS.get(text, "") if kind == NAME else ""
        self.out.append(Token(kind, text, start, self.at, twin, False, upright, self.spaced))
        self.spaced = False

    def peek(self) -> str:
        match = _LEXEME.match(self.text, self.at, self.end)
        return match[1] if match else ""

    def skip(self, pattern: re.Pattern[str] = _LEXEME) -> str:
        match = pattern.match(self.text, self.at, self.end)
        self.at = match.end() if match else self.at
        return match[match.lastindex or 0] if match else ""

    def run(self, inside_braces: bool = False) -> None:
        while match := _LEXEME.match(self.text, self.at, self.end):
            if inside_braces and match[1] == "}":
                return
            self.at = match.end()
            self.lexeme(match[1], match.start(1))

    def lexeme(self, text: str, start: int) -> None:
        if simple := _SIMPLE.get(text):
            self.emit(*simple, start)
            if count := spellings.ARGUMENT_COUNTS.get(simple[1]):
                self.arguments(count)
            elif text == "\\\\":
                self.skip(_ROW_GAP)
        elif text == "{":
            self.emit(OPEN, "{", start)
            self.braced()
        elif text[0] in "0123456789" or (text[0] == "." and text[1:].isdigit()):
            self.emit(NUMBER, text.replace("{,}", "").replace("\\,", ""), start)
        elif text in spellings.BARE_WORDS:
            self.emit(WORD, text, start)
        elif text.isascii() and text.isalpha():
            for self.at, letter in enumerate(text, start + 1):
                self.emit(NAME, letter, self.at - 1)
        elif text in spellings.SPACES:
            self.spaced = True
        elif text not in spellings.IGNORED:
            self.descend(start)
            self.command(text, start)
            self.depth -= 1

    def descend(self, start: int) -> None:
        self.depth += 1
        if self.depth > 2 * MAX_NESTING:
            raise LimitError(f"a formula may nest at most {MAX_NESTING} levels deep", (start, self.at))

    def braced(self) -> None:
        """The rest of a group whose opening brace is the last token."""
        opening = len(self.out) - 1
        self.descend(self.at - 1)
        font = spellings.SWITCHES.get(self.skip()) if self.peek() in spellings.SWITCHES else None
        word = font == r"\mathrm" and self.peek().isalpha() and len(self.peek()) > 1 and self.skip()
        if word:
            self.emit(WORD, word, self.at - len(word), upright=True)
        self.run(inside_braces=True)
        self.depth -= 1
        if font:
            restyle(font, self.out[opening + 1 :])
        if self.skip():
            self.emit(CLOSE, "}", self.at - 1)
            # Braces round one name are invisible: `{\bf x}_i` and `{\sigma}(z)` read as without them.
            if (
                len(self.out) == opening + 3
                and self.out[-2].kind in (NAME, WORD)
                and not self.out[opening].bold
            ):
                self.out[opening:] = [self.out[-2]]

    def arguments(self, count: int) -> None:
        if self.out[-1].text == r"\sqrt" and self.peek() == "[":
            while (text := self.skip()) and text != "]":
                self.descend(self.at)
                self.lexeme(text, self.at - len(text))
                self.depth -= 1
            self.emit(CLOSE, "]", self.at - 1)
        splits = count > 1 or self.out[-1].text not in ("^", "_")
        for _ in range(count):
            start = self.at
            self.emit(OPEN, "{", start)
            if self.argument(splits) is None:
                return
            self.emit(CLOSE, "}", max(start, self.at - 1))

    def argument(self, splits_numbers: bool = True) -> list[Token] | None:
        """The tokens of one argument, without braces; None if its brace never closes."""
        first = len(self.out)
        while self.peek() in spellings.IGNORED:
            self.skip()
        if not (text := self.skip()):
            return []
        start = self.at - len(text)
        self.descend(start)
        if text == "{":
            self.out.append(Token(OPEN, "{", start, self.at, bold=True))
            self.braced()
            closed = self.out[-1].text == "}" and self.out[-1].end == self.at and len(self.out) > first + 1
            del self.out[first]
            if not closed or sum((t.text == "{") - (t.text == "}") for t in self.out[first:]) != -1:
                self.depth -= 1
                return None
            self.out.pop()
        elif not splits_numbers and (
            (text[0].isdigit() and len(text) > 1) or (text == "-" and _OPERAND.match(self.text, self.at))
        ):
            self.emit(UNKNOWN, text.replace("-", "^-"), start)
        else:
            if text[0].isalnum():
                text, self.at = text[0], start + 1
            self.lexeme(text, start)
        self.depth -= 1
        return self.out[first:]

    def command(self, text: str, start: int) -> None:
        if text in spellings.OPENERS or text in spellings.CLOSERS:
            self.delimiter(text in spellings.OPENERS, start)
        elif text in spellings.TEXT:
            self.prose(text, start)
        elif text in spellings.UPRIGHT and (word := re.sub(r"\\.|[-.\s]", "", self.skip(_ONE_WORD))):
            self.word(word, start)
        elif text in spellings.ACCENTS:
            self.accent(spellings.ACCENTS[text], start)
        elif text in spellings.BOLD or text in spellings.ALPHABETS or text in spellings.UPRIGHT:
            self.at += self.text.startswith("*", self.at)
            restyle(text, self.enclosed(text, start))
        elif text in spellings.TRANSPARENT:
            self.enclosed(text, start)
        elif text in spellings.GROUPING:
            self.emit(OPEN, "{", start)
            self.enclosed(text, start)
            self.emit(CLOSE, "}", self.at - 1)
            if self.peek() == _LABELS.get(text) and self.skip():
                kept = len(self.out)
                self.argument()
                del self.out[kept:]
        elif text in spellings.FENCES:
            self.at += self.text.startswith("*", self.at)
            self.emit(OPEN, spellings.FENCES[text], start)
            self.argument()
            self.emit(CLOSE, spellings.FENCES[text], self.at - 1)
        elif text in _OVERSET or text == r"\underset":
            self.stacked(text, start)
        elif text in (r"\begin", r"\end"):
            name = self.skip(_RAW_ARGUMENT).rstrip("*")
            if name in ("array", "subarray") and text == r"\begin":
                self.skip(_RAW_ARGUMENT)
            self.emit(OPEN if text == r"\begin" else CLOSE, f"{text}{{{name}}}", start)
        elif text == r"\not" and self.peek() in spellings.NEGATED:
            self.emit(SIGN, spellings.NEGATED[self.skip()], start)
        elif text == r"\surd":
            self.emit(WORD, "sqrt", start)
        elif not (text in spellings.IGNORED_WITH_ARGUMENT and self.skip(_RAW_ARGUMENT)):
            self.emit(UNKNOWN, text, start)

    def enclosed(self, command: str, start: int) -> list[Token]:
        """The argument of a font or an accent, whose first and last tokens take in the command."""
        tokens = self.argument()
        if not tokens:
            self.emit(UNKNOWN, command, start)
            return []
        tokens[0].start, tokens[-1].end = start, self.at
        return tokens

    def word(self, word: str, start: int) -> None:
        if len(word) == 2 and word[0] == "d":
            self.emit(NAME, "d", start, upright=True)
            word = word[1]
        self.emit(NAME if len(word) == 1 else WORD, word, start, upright=True)

    def delimiter(self, opens: bool, start: int) -> None:
        text = self.skip()
        text = {"<": r"\langle", ">": r"\rangle"}.get(text, text)
        if opens:
            self.lefts.append((text, len(self.out), start))
        opener, place, opened = self.lefts.pop() if self.lefts and not opens else ("", 0, 0)
        if opener == "." and _SIMPLE.get(text, "  ")[1] == "|" and self.peek() in ("_", "^"):
            self.out.insert(place, Token(OPEN, r"\left.", opened, opened + 1))
            self.emit(CLOSE, r"\right|", start)
        elif text == ".":
            if not opens and any(token.text == r"\{" for token in self.out):
                self.emit(CLOSE, ".", start)
        elif simple := _SIMPLE.get(text):
            self.emit(OPEN if opens else CLOSE, simple[1], start)
        else:
            self.emit(UNKNOWN, text or self.text[start : self.at], start)

    def accent(self, accent: str, start: int) -> None:
        tokens = self.enclosed(accent, start)
        if not tokens:
            return
        first = tokens[0]
        only_subscript = (
            len(tokens) > 1 and tokens[1].text == "_" and pair(tokens[2:])[0].partner == len(tokens) - 3
        )
        if first.kind == NAME and (len(tokens) == 1 or only_subscript):
            first.text, first.twin = f"{accent}{{{first.text}}}", first.twin and f"{accent}{{{first.twin}}}"
            return
        del self.out[-len(tokens) :]
        readable = all(token.kind in (NAME, WORD, NUMBER) or token.text in "^_{}" for token in tokens)
        inside = "".join(token.key + " " for token in tokens).strip()
        self.emit(NAME if readable else UNKNOWN, f"{accent}{{{inside}}}", start)

    def stacked(self, command: str, start: int) -> None:
        """`\\overset{iid}{\\sim}` is one sign, and `\\underset{w}{\\min}` is `\\min_w`."""
        first = len(self.out)
        note = self.enclosed(command, start)
        del self.out[first : first + len(note)]
        base = self.enclosed(command, start)
        said = "".join(token.text for token in note).replace(".", "").lower()
        if not base:
            return
        if base[0].text == r"\sim" and said in ("iid", "ind", "indep"):
            base[0].text = r"\iid" if said == "iid" else r"\ind"
        elif base[0].text == "=" and said in ("def", r"\delta", r"\triangle"):
            base[0].text = ":="
        elif command == r"\underset" and base[0].kind == WORD:
            self.emit(SIGN, "_", start)
            self.emit(OPEN, "{", start)
            self.out += note
            self.emit(CLOSE, "}", start)
        elif base[0].text not in ("=", "<", ">", r"\le", r"\ge", r"\iff", r"\implies"):
            self.emit(UNKNOWN, command, start)

    def prose(self, command: str, start: int) -> None:
        match = _RAW_ARGUMENT.match(self.text, self.at, self.end)
        first = len(self.out)
        if not match:
            self.enclosed(command, start)
            return
        pieces = list(_TEXT_PIECE.finditer(self.text, *match.span(1)))
        for piece in pieces:
            self.at = piece.end()
            if piece[1] is not None:
                inner = Lexer(self.text, *piece.span(1), depth=self.depth + 1)
                inner.run()
                self.out += inner.out
            elif piece[2] and (piece[2] != "a" or len(pieces) == 1):
                word = re.sub("[-.]", "", piece[2])
                word = "iid" if word.lower() == "iid" else word
                self.emit(NAME if len(word) == 1 else WORD, word, piece.start(), upright=True)
            elif piece[3]:
                self.emit(NUMBER, piece[3], piece.start())
            elif piece[4]:
                self.emit(*_SIMPLE.get(piece[4], (UNKNOWN, piece[4])), piece.start())
        self.at = match.end()
        if tokens := self.out[first:]:
            tokens[0].start, tokens[-1].end = start, self.at
            if command == r"\textbf":
                restyle(r"\mathbf", tokens)
