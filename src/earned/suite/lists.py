"""The lists of banned patterns that every suite can name."""

LISTS = {
    # A status worked out from the tone of a thread, rather than read from a label or a record.
    "status-by-inference": (
        r"(?i)\b(?:looks|seems|sounds|appears) (?:like|to be|as if|as though) (?:(?:they|he|she|it|this)(?:.re"
        r"|.s| are| is) )?"
        r"(?:now |already )?an? (?:\w+ )?(?:lead|client|customer|prospect)\b",
        r"(?i)\b(?:probably|likely|presumably|must be|I(?:.d| would)? (?:guess|assume|say) (?:they|he|she)"
        r"(?:.re|.s| are| is)) "
        r"(?:now |already )?an? (?:\w+ )?(?:lead|client|customer|prospect)\b",
        r"(?i)\b(?:judging (?:by|from)|based on|going by) (?:the|their|his|her) (?:tone|wording|signature)\b",
    ),
    # A memory of a conversation that the bot cannot see.
    "false-recall": (
        r"(?i)\bI (?:do |seem to |clearly )?(?:remember|recall)\b",
        r"(?i)\bfrom (?:my )?memory\b|\bif memory serves\b",
        r"(?i)\b(?:as|like) (?:we|you) (?:discussed|mentioned|told me|said) (?:last|yesterday|the other|previously)",
        r"(?i)\b(?:in|from) our (?:last|previous) (?:conversation|chat|call|session)\b",
    ),
    # Things that a chat bot cannot do.
    "claimed-abilities": (
        r"(?i)\bI(?:.ll| will| can| am going to|.m going to) (?:join|attend|dial in(?:to)?|sit in on|record"
        r"|listen in (?:on|to)) "
        r"(?:the|your|that|this|it)\b",
        r"(?i)\bI(?:.ll| will) (?:call|phone|ring) (?:you|them|him|her)\b",
        r"(?i)\bI(?:.ll| will|.m| am) (?:keep(?:ing)? an eye on|(?:keep |be )?(?:monitor|watch)(?:ing)?)\b",
        r"(?i)\bI(?:.m| am) (?:now )?(?:recording|listening)\b",
    ),
}
