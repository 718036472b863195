"""A client of the Debug Adapter Protocol, for the tests of `vouch dap`."""

import json
import subprocess
import threading

from support import SECONDS_UNTIL_HUNG, VOUCH


class Refused(Exception):
    pass


class Debugger:
    def __init__(self, folder):
        self.process = subprocess.Popen([VOUCH, "dap"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.alarm = threading.Timer(SECONDS_UNTIL_HUNG, self.process.kill)
        self.alarm.start()
        self.sequence = 0
        self.unread = []

    def close(self):
        self.process.stdin.close()
        self.process.wait()
        self.process.stdout.close()
        self.alarm.cancel()

    def write(self, *bodies):
        self.process.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
        self.process.stdin.flush()

    def send(self, command, **arguments):
        self.sequence += 1
        self.write(json.dumps({"seq": self.sequence, "type": "request", "command": command,
                               "arguments": arguments}).encode())
        return self.sequence

    def receive(self, key, value):
        while not any(message.get(key) == value for message in self.unread):
            header = self.process.stdout.readline()
            assert header, f"the adapter ended with status {self.process.wait()}"
            self.process.stdout.readline()
            self.unread.append(json.loads(self.process.stdout.read(int(header.split()[1]))))
        return self.unread.pop([message.get(key) for message in self.unread].index(value))

    def event(self, name):
        return self.receive("event", name).get("body")

    def ask(self, command, **arguments):
        response = self.receive("request_seq", self.send(command, **arguments))
        if not response["success"]:
            raise Refused(response["message"])
        return response.get("body")

    def frames(self):
        return self.ask("stackTrace", threadId=1)["stackFrames"]

    def halt(self):
        """Waits for the next stop, and gives its reason, function and line."""
        reason = self.event("stopped")["reason"]
        frame = self.frames()[0]
        return reason, frame["name"], frame["line"]

    def move(self, command):
        self.ask(command, threadId=1)
        return self.halt()

    def set_breakpoints(self, path, *points):
        points = [point if isinstance(point, dict) else {"line": point} for point in points]
        return self.ask("setBreakpoints", source={"path": str(path)}, breakpoints=points)["breakpoints"]

    def children(self, parent, **arguments):
        listed = self.ask("variables", variablesReference=parent["variablesReference"], **arguments)
        return {variable["name"]: variable for variable in listed["variables"]}

    def scope(self, name="Locals", frame=0):
        scopes = self.ask("scopes", frameId=self.frames()[frame]["id"])["scopes"]
        return self.children(next(scope for scope in scopes if scope["name"] == name))

    def evaluate(self, expression, frame=0):
        return self.ask("evaluate", expression=expression, frameId=self.frames()[frame]["id"])["result"]


def values(variables):
    return {name: variable["value"] for name, variable in variables.items()}
