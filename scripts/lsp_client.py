"""A small client of `vouch lsp`, for its tests and its benchmark."""

import json
import os
import select
import subprocess
from pathlib import Path
from typing import Any, Callable, Optional

Json = Any
SECONDS_UNTIL_HUNG = 200
CAPABILITIES = {
    "experimental": {"vouchVerdicts": True},
    "textDocument": {"hover": {"contentFormat": ["markdown"]}},
    "window": {"workDoneProgress": True},
    "workspace": {"configuration": True},
}


def descendants(process: int) -> list[int]:
    """Zombies included."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            parents[int(stat.parent.name)] = int(stat.read_bytes().rpartition(b")")[2].split()[1])
        except OSError:
            continue
    found = [process]
    for ancestor in found:
        found += [child for child, parent in parents.items() if parent == ancestor]
    return found[1:]


class Client:
    def __init__(self, vouch: Path, root: Path, environment: Optional[dict[str, str]] = None) -> None:
        self.process = subprocess.Popen([vouch, "lsp"], cwd=root, stdin=subprocess.PIPE, bufsize=0,
                                        stdout=subprocess.PIPE, env=os.environ | (environment or {}))
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.root = root
        self.unread = b""
        self.serial = 0
        self.settings: Callable[[str], Json] = lambda uri: None
        self.received: list[Json] = []
        self.versions: dict[Path, int] = {}

    def initialise(self, capabilities: Json = None, options: Json = None) -> Json:
        result = self.request("initialize", {"rootUri": self.root.as_uri(), "initializationOptions": options,
                                             "capabilities": CAPABILITIES | (capabilities or {})})
        self.notify("initialized", {})
        return result

    def stop(self) -> int:
        self.input.close()
        self.output.close()
        return self.process.wait(SECONDS_UNTIL_HUNG)

    def write(self, data: bytes) -> None:
        self.input.write(data)

    def send(self, message: Json) -> None:
        body = json.dumps(message, ensure_ascii=False).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, parameters: Json) -> None:
        self.send({"jsonrpc": "2.0", "method": method, "params": parameters})

    def fill(self) -> None:
        if not select.select([self.output], [], [], SECONDS_UNTIL_HUNG)[0]:
            raise TimeoutError(f"the server is silent after {self.received[-3:]}")
        block = self.output.read(1 << 16)
        if not block:
            raise EOFError("the server has ended")
        self.unread += block

    def receive(self) -> Json:
        """The next message. The server's own requests are answered."""
        while b"\r\n\r\n" not in self.unread:
            self.fill()
        header, _, self.unread = self.unread.partition(b"\r\n\r\n")
        length = int(header.removeprefix(b"Content-Length: "))
        while len(self.unread) < length:
            self.fill()
        message, self.unread = json.loads(self.unread[:length]), self.unread[length:]
        if "method" in message and "id" in message:
            result = None
            if message["method"] == "workspace/configuration":
                result = [self.settings(item["scopeUri"]) for item in message["params"]["items"]]
            self.send({"jsonrpc": "2.0", "id": message["id"], "result": result})
        self.received.append(message)
        return message

    def wait(self, method: str, wanted: Callable[[Json], Any] = lambda parameters: True) -> Json:
        while True:
            message = self.receive()
            if message.get("method") == method and wanted(message.get("params")):
                return message.get("params")

    def ask(self, method: str, parameters: Json = None) -> int:
        self.serial += 1
        self.send({"jsonrpc": "2.0", "id": self.serial, "method": method, "params": parameters})
        return self.serial

    def response(self, serial: Optional[int]) -> Json:
        while True:
            message = self.receive()
            if "method" not in message and message["id"] == serial:
                return message

    def request(self, method: str, parameters: Json = None) -> Json:
        response = self.response(self.ask(method, parameters))
        if "error" in response:
            raise RuntimeError(response["error"]["message"])
        return response["result"]

    def about(self, method: str, path: Path, **parameters: Json) -> Json:
        return self.request(method, {"textDocument": {"uri": path.as_uri()}, **parameters})

    def command(self, name: str, *arguments: Json) -> Json:
        return self.request("workspace/executeCommand", {"command": name, "arguments": arguments})

    def open(self, path: Path, text: str) -> None:
        self.versions[path] = 1
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": path.as_uri(), "languageId": "c", "version": 1, "text": text}})

    def change(self, path: Path, text: str) -> None:
        self.versions[path] += 1
        self.notify("textDocument/didChange", {"textDocument": {"uri": path.as_uri(), "version": self.versions[path]},
                                               "contentChanges": [{"text": text}]})

    def save(self, path: Path) -> None:
        self.notify("textDocument/didSave", {"textDocument": {"uri": path.as_uri()}})

    def sent(self, method: str) -> list[Json]:
        return [message.get("params") for message in self.received if message.get("method") == method]

    def outcome(self, path: Path) -> Json:
        """Waits for the end of a run on the present text. Gives its verdicts, with its diagnostics."""
        def concerns(parameters: Json) -> bool:
            return bool(parameters["uri"] == path.as_uri() and parameters["version"] == self.versions[path])

        self.wait("vouch/verdicts", lambda verdicts: concerns(verdicts) and verdicts["state"] == "running")
        verdicts = self.wait("vouch/verdicts",
                             lambda verdicts: concerns(verdicts) and verdicts["state"] in ("done", "failed"))
        published = [each for each in self.sent("textDocument/publishDiagnostics") if concerns(each)]
        return verdicts | {"diagnostics": published[-1]["diagnostics"]}

    def resident_kibibytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("RssAnon:")[2].split()[0])
