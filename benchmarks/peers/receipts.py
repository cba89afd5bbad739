"""Every reply of a log, through toolreceipt."""

import json
import sys
from pathlib import Path

from toolreceipt import check_messages

with Path(sys.argv[1]).open(encoding="utf-8") as log:
    for conversation in map(json.loads, log):
        messages = conversation["messages"]
        for index, message in enumerate(messages):
            if message["role"] == "assistant" and message.get("content"):
                print(check_messages(messages[: index + 1], known_tools=conversation.get("tools") or ()).verdict)
