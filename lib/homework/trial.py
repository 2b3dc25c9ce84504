"""Call a student's function, and turn whatever goes wrong into a short message."""

import dis
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Collection
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from io import StringIO
from textwrap import shorten
from types import CodeType, FrameType
from typing import Any

from lib.homework.compare import form, show
from lib.homework.verdict import Untried, Wrong

#: The packages that would do an exercise for the student.
READY_MADE = ("lib", "sklearn")
NOTEBOOK = "__main__"  # the module in which a notebook's cells run
BROADCASTING = "NumPy matches shapes from the right. For one number to a row, use a column: a[:, None]."


def call(function: Any, *arguments: Any, without: Collection[str] = READY_MADE, loops: bool = True) -> Any:
    """Return the function's result on a copy of the arguments, or raise `Wrong`.

    The function may not use the modules named in `without`, nor, if `loops` is false, a Python loop.
    What it prints or warns of is kept out of the check's output.

    Examples
    --------
    >>> call(lambda x: 2 * x, 21)
    42
    """
    if not callable(function):
        raise Wrong(f"The check needs a function, and got {show(function)}.")
    ran: dict[CodeType, str] = {}

    def record(frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            ran[frame.f_code] = frame.f_globals.get("__name__", "")

    copies, profiler = deepcopy(arguments), sys.getprofile()
    try:
        with (
            redirect_stdout(StringIO()),
            redirect_stderr(StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            sys.setprofile(record)
            try:
                result = function(*copies)
            finally:
                sys.setprofile(profiler)
    except (Exception, KeyboardInterrupt, SystemExit) as error:
        hint = BROADCASTING if "could not be broadcast" in str(error) else ""
        raise Wrong(f"{written_call(function, arguments)}\n{_failure(error)}", hint) from None

    if result is ...:
        raise Untried
    if result is None:
        hint = "Is a return statement missing, or does it return something that was never filled in?"
        raise Wrong(f"{written_call(function, arguments)}\nreturned None.", hint)
    used = {module for module in ran.values() if not module.startswith("lib.homework")}
    for banned in without:
        if any(f"{module}.".startswith(f"{banned}.") for module in used):
            raise Wrong(
                f"Your function calls on {banned}.", "This exercise asks you to build that part yourself."
            )
    if not loops and any(_has_loop(code) for code, module in ran.items() if module == NOTEBOOK):
        raise Wrong("Your function runs a Python loop.", "Use whole arrays. A comprehension is a loop too.")
    return result


def written_call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    """Write a call as it would be typed, but give only the size of a table too large to read.

    Examples
    --------
    >>> written_call(max, ([1, 2], 3))
    'max([1, 2], 3)'
    """
    texts = [
        f"<{form(argument)}>"
        if form(argument).endswith("table") and len(show(argument)) > 150
        else show(argument)
        for argument in arguments
    ]
    return f"{show(function)}({', '.join(texts)})"


def _failure(error: BaseException) -> str:
    stopped = isinstance(error, KeyboardInterrupt)
    lines = ["was interrupted" if stopped else shorten(f"raised {type(error).__name__}: {error}", 300)]
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == NOTEBOOK:
            source = linecache.getline(frame.f_code.co_filename, number).strip()
            lines[1:] = [f"in {frame.f_code.co_name}, at line {number} of its cell:", f"    {source}"]
    return "\n".join(lines)


def _has_loop(code: CodeType) -> bool:
    steps = [step.opname for step in dis.get_instructions(code)]
    in_disguise = {"map", "vectorize", "apply_along_axis"} & set(code.co_names)
    return bool(in_disguise) or any(step == "FOR_ITER" or "JUMP_BACKWARD" in step for step in steps)
