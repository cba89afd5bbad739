"""Asks a scripted server through the model client."""

from contextlib import closing

from earned.bots.client import ModelClient
from earned.config.models import ModelSettings

HELLO = [{"role": "user", "content": "Hello"}]


def client(server, defaults=(), **settings):
    """`server` may be an address."""
    settings = ModelSettings(model="m", base_url=getattr(server, "url", server), **settings)
    return closing(ModelClient(settings, **dict(defaults)))


def ask(server, times=1, **settings):
    with client(server, **settings) as model:
        return [model.complete(HELLO).message["content"] for _ in range(times)][-1]
