"""A real HTTP server on loopback that plays a model from a script."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An answer that is sent as it is."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


_ABOUT = {"id": "c1", "created": 1, "model": "mock"}
HANG = object()
DROP = object()
DRIP = object()


def error(status, message="no", headers=None, **fields):
    return Raw(
        status, {"error": {"message": message, **fields}}, {"retry-after-ms": "1"} if headers is None else headers
    )


def call(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"content": None, "tool_calls": [{"id": f"call_{name}", "type": "function", "function": function}]}


def completion(message, finish="stop", prompt_tokens=10):
    message = {"content": message} if isinstance(message, str) else message
    choice = {"message": {"role": "assistant", **message}, "finish_reason": finish}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 5, "total_tokens": prompt_tokens + 5}
    return Raw(200, {**_ABOUT, "object": "chat.completion", "choices": [{"index": 0, **choice}], "usage": usage})


def claude(*blocks, stop="end_turn", **usage):
    """An answer of Anthropic's API."""
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    usage = {"input_tokens": 10, "output_tokens": 5, **usage}
    about = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock"}
    return Raw(200, {**about, "content": content, "stop_reason": stop, "usage": usage})


def events(*data):
    """Server-sent events."""
    lines = (f"event: {one['type']}\n" if "type" in one else "" for one in data)
    body = "".join(f"{name}data: {json.dumps(one)}\n\n" for name, one in zip(lines, data, strict=True))
    return Raw(200, body, {"Content-Type": "text/event-stream"})


def streamed(text):
    """A chat completion, two characters at a time."""
    choices = [{"index": 0, "delta": {"content": text[at : at + 2]}} for at in range(0, len(text), 2)]
    choices.append({"index": 0, "delta": {}, "finish_reason": "stop"})
    return events(*({**_ABOUT, "object": "chat.completion.chunk", "choices": [choice]} for choice in choices))


def in_turn(*answers):
    """A script that gives each answer once, and then keeps to the last."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


class Server(ThreadingHTTPServer):
    """`script` maps a request's body to text, a message, a `Raw`, `HANG`, `DRIP` or `DROP`."""

    request_queue_size = 128

    def __init__(self, script, host="127.0.0.1"):
        super().__init__((host, 0), _Handler)
        self.script = script if callable(script) else lambda _: script
        self.requests = []
        self.headers = []
        self.stopping = threading.Event()
        self.url = f"http://{host}:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, address):
        """Clients hang up on purpose."""

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_CONNECT(self):
        """As a proxy, it opens no tunnel."""
        self.server.headers.append({**self.headers, "path": self.path})
        self.send_error(407)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.headers.append({**{name.title(): value for name, value in self.headers.items()}, "path": self.path})
        answer = self.server.script(body)
        if answer is DRIP:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
            while not self.server.stopping.wait(0.02):
                self.wfile.write(b" ")
        if answer is HANG:
            self.server.stopping.wait()
        if answer in (HANG, DROP, DRIP):
            self.close_connection = True
            return
        if not isinstance(answer, Raw):
            answer = completion(answer, prompt_tokens=len(json.dumps(body)) // 4)
        payload = answer.body if isinstance(answer.body, str | bytes) else json.dumps(answer.body)
        payload = payload.encode() if isinstance(payload, str) else payload
        self.send_response(answer.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(payload),
            **answer.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)
