"""Find an exercise's check, run it, and tell the student how it went."""

import os
from dataclasses import dataclass
from html import escape
from importlib import import_module
from importlib.util import find_spec

from IPython.display import display

STYLES = {"right": ("✓", "#2e9e5b"), "not right yet": ("✗", "#d9622b"), "not tried yet": ("○", "#888888")}


class Wrong(Exception):
    """Raised by a check: what happened, and the likely cause if it is known.

    Examples
    --------
    >>> Wrong("Your d is 25.", hint="This is the squared distance.").hint
    'This is the squared distance.'
    """

    def __init__(self, what: str, hint: str = "") -> None:
        super().__init__(what)
        self.hint = hint


class Untried(Exception):
    """Raised when an answer is still the three dots that the sheet came with."""


@dataclass(repr=False)
class Verdict:
    """The outcome of one check, which shows itself in a notebook.

    Examples
    --------
    >>> Verdict("3.1", "not right yet", "Your d is 25.", "This is the squared distance.")
    ✗ Exercise 3.1: not right yet.
    Your d is 25.
    Hint: This is the squared distance.
    """

    number: str
    outcome: str
    what: str = ""
    hint: str = ""

    def __repr__(self) -> str:
        headline = f"{STYLES[self.outcome][0]} Exercise {self.number}: {self.outcome}."
        return "\n".join(filter(None, [headline, self.what, self.hint and f"Hint: {self.hint}"]))

    def _repr_html_(self) -> str:
        # The text takes its color from the page, so it suits dark themes. MathJax leaves a <pre> alone.
        headline, newline, rest = escape(repr(self)).partition("\n")
        return (
            f'<div style="border-left: 4px solid {STYLES[self.outcome][1]}; padding: 0.3em 0.8em">'
            '<pre style="white-space: pre-wrap; word-break: normal; margin: 0; padding: 0; border: 0; '
            f'background: none"><strong>{headline}</strong>{newline}{rest}</pre></div>'
        )


def judge(number: str, *answers: object) -> Verdict:
    """Run the check of an exercise on the answers.

    Examples
    --------
    >>> judge("3.2", ...).outcome
    'not tried yet'
    """
    sheet, _, exercise = str(number).partition(".")
    module = f"lib.homework.checks.sheet{sheet:0>2}"
    test = getattr(import_module(module), f"exercise_{exercise}", None) if find_spec(module) else None
    if test is None:
        raise ValueError(f"Exercise {number} has no check: there is no exercise_{exercise} in {module}.")
    try:
        if all(answer is ... for answer in answers):
            raise Untried
        test(*answers)
    except Untried:
        return Verdict(number, "not tried yet", "Replace the three dots, and run that cell.")
    except Wrong as wrong:
        return Verdict(number, "not right yet", str(wrong), wrong.hint)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError) as error:
        what = f"The check could not read your answer ({type(error).__name__}: {error})."
        return Verdict(
            number, "not right yet", what, "Compare its type and shape with what the exercise asks for."
        )
    return Verdict(number, "right")


def check(number: str, *answers: object) -> None:
    """Check the answers to an exercise, and show the verdict.

    Examples
    --------
    >>> check("3.2", ...)
    ○ Exercise 3.2: not tried yet.
    Replace the three dots, and run that cell.
    """
    verdict = judge(number, *answers)
    display(verdict)
    # nbgrader withholds marks only for an error, but for a student an error would stop Run All.
    if verdict.outcome != "right" and "NBGRADER_EXECUTION" in os.environ:
        raise AssertionError(repr(verdict))
