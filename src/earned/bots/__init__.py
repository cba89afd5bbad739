"""Calling a model or a bot, and the tool loop. Knows nothing of the workflows."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from earned.bots.base import Bot
from earned.bots.client import ModelClient
from earned.bots.external import CommandBot, PythonBot, UrlBot
from earned.bots.model import ModelBot
from earned.config.bots import BotSettings


def connect(settings: BotSettings, folder: Path, **defaults: Any) -> Bot:
    """Makes no call. `folder` holds the file that names the bot; `defaults` are a model's parameters."""
    if settings.command:
        return CommandBot(settings, folder)
    if settings.python:
        return PythonBot(settings, folder)
    return UrlBot(settings) if settings.url else ModelBot(ModelClient(settings, **defaults), settings.max_steps)


def dropped_parameters(bot: Bot) -> list[str]:
    """Those that its server refused."""
    return sorted(bot.client.dropped) if isinstance(bot, ModelBot) else []
