"""Whether the words before an equation assert it, define with it, or assume it."""

import re
from enum import Enum, auto


class Cue(Enum):
    NONE = auto()
    ASSERTS = auto()
    DEFINES = auto()
    ASSUMES = auto()
    UPDATES = auto()  # the left side is the new value of a variable
    SOLVES = auto()  # a derivative is set to zero


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


_SOLVES = _words(
    r"(?:set|sets|setting|equat(?:e|es|ing)|put|putting|mak(?:e|ing)|let|letting|forc(?:e|ing))\b.{0,120}?"
    r"(?:(?:to|equal|equals|with|be) (?:zero|0|§)|vanish\w*)"
    r"|solv(?:e|es|ing)|first[- ]order (?:optimality )?conditions?|stationar\w+|critical points?"
    r"|normal equations?"
    r"|(?:derivatives?|gradients?)\b.{0,60}?(?:vanish\w*|(?:is|be|are|equals?|to) (?:zero|0))"
    r"|at the (?:optimum|minimum|maximum)|optimality conditions?|kkt|score equations?"
)
_CUES = {
    Cue.DEFINES: _words(
        r"let|letting|defin(?:e|es|ed|ing)|denot(?:e|es|ed|ing)|call|put|set|setting|introduc\w+|where|with"
        r"|substitution|change of variables?|choos(?:e|ing)|pick|consider"
    ),
    Cue.ASSUMES: _words(
        r"assum(?:e|es|ed|ing|ption)|suppos(?:e|ing)|if|when|whenever|unless|provided|requir(?:e|es|ing|ement)"
        r"|such that|s\.t|subject to|constraints?|conditions?|impos(?:e|ing)"
        r"|hypothesis|want|need|must|given that"
        r"|in the (?:case|regime)"
    ),
    Cue.ASSERTS: _words(
        r"then|hence|thus|therefore|so|consequently|have|get|gets|obtain|gives?|yields?|becomes?|follows?|find"
        r"|show|prove|verify|note|notice|observe|recall|see|implies|leav(?:es|ing)|satisf(?:ies|y)|because|since"
        r"|holds?|reads?|equals?|simplif\w+|expand\w*|rewrit\w+|comput\w+|is|are"
    ),
}
_NOT_A_CUE = _words(
    r"with respect to|let(?:'s|’s| us)(?= (?!define|denote|set|assume|suppose))|(?:by|under|from|using) "
    r"(?:the |this |our |that )?(?:\w+ )?(?:assumption|hypothesis|condition|constraint)s?"
    r"|(?:data|training|test) set"
    r"|(?:want|need) to (?:show|prove|compute|verify)|if we(?! (?:define|set|let|assume|choose))"
)
_SOLVES_IN_CHINESE = re.compile(r"[令使].{0,40}?(等于|为|=) ?(0|零|§)|求解|解得")
_OPENS_CLAUSE = _words(
    r"if|when|whenever|with|assuming|supposing|provided|letting|setting|choosing|given that"
)
_UPDATES = _words(r"updat(?:e|es|ed|ing)|iterat(?:e|es|ion)|assign\w*")
_LINKING = re.compile(r"(?:is|are)", re.IGNORECASE)


def cue_of(words: str) -> Cue:
    """The cue nearest to the formula decides: "Suppose A is symmetric; then" asserts."""
    words = _NOT_A_CUE.sub(" ", words[-400:])
    if _SOLVES.search(words) or _SOLVES_IN_CHINESE.search(words):
        return Cue.SOLVES
    if _UPDATES.search(words):
        return Cue.UPDATES
    found = [
        (match.end(), cue, match[0]) for cue, pattern in _CUES.items() for match in pattern.finditer(words)
    ]
    # "Assume that the variance is" still assumes.
    strong = [entry for entry in found if not _LINKING.fullmatch(entry[2])]
    if not found:
        return Cue.NONE
    end, cue, word = max(strong or found, key=lambda entry: entry[0])
    # In "If n is even," and "With the chain rule," the clause is over, and the formula is its conclusion.
    return Cue.ASSERTS if _OPENS_CLAUSE.fullmatch(word) and re.search(r"[\w§].*,", words[end:]) else cue
