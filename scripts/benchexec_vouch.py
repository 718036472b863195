"""BenchExec's tool-info module for Vouch.

Copy it to benchexec/tools/vouch.py; or put the checkout on PYTHONPATH and name the tool
`scripts.benchexec_vouch`.
"""

import re
from typing import Any

from benchexec import result
from benchexec.tools.template import BaseTool2

VIOLATION = re.compile(r": (?:warning|error): .*\[vouch-([a-z-]+)\]$")
RESULT_OF_TAG = {
    "unreach-call": result.RESULT_FALSE_REACH,
    "unreach-label": result.RESULT_FALSE_REACH,
    "assert": result.RESULT_FALSE_REACH,
    "overflow": result.RESULT_FALSE_OVERFLOW,
    "deref": result.RESULT_FALSE_DEREF,
    "bounds": result.RESULT_FALSE_DEREF,
    "nonnull": result.RESULT_FALSE_DEREF,
    "array-length": result.RESULT_FALSE_DEREF,
    "free": result.RESULT_FALSE_FREE,
    "leak": result.RESULT_FALSE_MEMTRACK,
    "cleanup": result.RESULT_FALSE_MEMCLEANUP,
}


class Tool(BaseTool2):  # type: ignore[misc]
    """Vouch, a GCC plugin that verifies C."""

    REQUIRED_PATHS = ["vouch", "vouch.so", "vouch-library-*.unit"]

    def name(self) -> str:
        return "Vouch"

    def executable(self, tool_locator: Any) -> str:
        return str(tool_locator.find_executable("vouch", subdir="build"))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable, line_prefix="vouch "))

    def cmdline(self, executable: str, options: list[str], task: Any, rlimits: Any) -> list[str]:
        settings = {"--property": task.property_file,
                    "--data-model": (task.options or {}).get("data_model"),
                    "--timeout": rlimits.cputime,
                    "--memory": rlimits.memory and rlimits.memory >> 20}
        words = [f"{key}={value}" for key, value in settings.items() if value]
        # The last of two equal options holds, so the benchmark's own come after these.
        return [executable, "check", "--cache=off", "--witness=graphml", *words, task.single_input_file, *options]

    def determine_result(self, run: Any) -> str:
        if "verdict: true" in run.output:
            return str(result.RESULT_TRUE_PROP)
        if "verdict: false" in run.output:
            tag = next((match[1] for match in map(VIOLATION.search, run.output) if match), "")
            return str(RESULT_OF_TAG.get(tag, result.RESULT_FALSE_PROP))
        return str(result.RESULT_UNKNOWN if "verdict: unknown" in run.output else result.RESULT_ERROR)
