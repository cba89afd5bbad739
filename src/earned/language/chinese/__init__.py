"""Chinese, simplified and traditional."""

import re

from earned.language.chinese.cues import CUES
from earned.language.chinese.figures import figures
from earned.language.chinese.vocabulary import SIMPLIFIED
from earned.language.chinese.words import stems, words
from earned.language.lexicon import Cues, Language

CHINESE = Language(
    name="chinese",
    words=words,
    figures=figures,
    stems=stems,
    clause_break=re.compile(r"[，；;—]\s*|,(?!\d)\s*|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])|(?=并且?[已为给帮将])"),
    cues=Cues(CUES),
    fold=lambda text: text.translate(SIMPLIFIED),
)
