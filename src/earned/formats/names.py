"""The formats that `--input-format` can name. Kept apart from the readers, so that `--help` need not load them."""

FORMATS = (
    "openai-chat",
    "openai-responses",
    "anthropic",
    "gemini",
    "langchain",
    "otel",
    "openinference",
    "sharegpt",
    "inspect",
    "tau-bench",
    "tau2-bench",
    "agentdojo",
    "csv",
)
