"""The `islcv` command."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

# Each command imports what it needs, so that `islcv --help` does not wait for Jupyter.


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit code."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every letter
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(50_000)  # At the default, collecting takes a sixth of the time for the pages.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return options.run(options)
    except (ValueError, RuntimeError) as error:
        print(f"islcv: {error}", file=sys.stderr)
    except OSError as error:
        print(f"islcv: {error.filename or 'error'}: {error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("islcv: interrupted. Run the same command to carry on.", file=sys.stderr)
        return 130
    finally:
        signal.signal(signal.SIGTERM, before)
    return 1


def _init(options: argparse.Namespace) -> int:
    from islcv.workspace import copy_course

    copied, kept = copy_course(options.folder)
    for file in kept:
        print(f"Kept your {file}, which differs from the course's.")
    print(f'Copied {_count(len(copied), "file")}. Open them with: jupyter lab "{options.folder}"')
    return 0


def _site(options: argparse.Namespace) -> int:
    from islcv.site.building import build

    built = build(options.output, options.lessons)
    for problem in built.problems:
        print(f"islcv: {problem}", file=sys.stderr)
    print(f"Open {built.front_page}")
    return 0


def _check(options: argparse.Namespace) -> int:
    from islcv.grading.check import check, verdict
    from islcv.grading.running.rerun import Limits

    problems = check(options.notebook, Limits(**_limits(options)))
    print(verdict(options.notebook, problems))
    return 1 if problems else 0


def _release(options: argparse.Namespace) -> int:
    from islcv.grading.running.rerun import Limits
    from islcv.grading.source.release import release

    limits = Limits(**_limits(options))
    written, withheld = release(options.source, options.output, limits=limits, seeds=options.seeds)
    print(
        f"The solution earns full marks on {_count(options.seeds + 1, 'seed')}, and the blank none."
    )
    for file in written:
        print(f"Wrote {file}")
    for file in withheld:
        print(f"Withheld {file}, which only hidden tests name")
    return 0


def _grade(options: argparse.Namespace) -> int:
    from islcv.grading.classroom import grade_class

    output = options.output
    grades, delivery = grade_class(
        options.source,
        options.submissions,
        output,
        seed=options.seed,
        limits=_limits(options),
        jobs=options.jobs,
        confined=not options.no_sandbox,
        fresh=options.fresh,
        due=options.due,
        each_file=options.each_file,
        gradebook=options.gradebook,
        column=options.column,
    )
    graded = sum(grade.score is not None for grade in grades)
    print(f"Graded {graded} of {_count(len(grades), 'submission')}: {output / 'grades.csv'}")
    if doubtful := sum(grade.needs_a_look for grade in grades):
        print(f"Look at {_count(doubtful, 'submission')} yourself: {output / 'summary.html'}")
    if unmarked := sum(len(grade.unmarked) for grade in grades):
        print(
            f"The scores lack {_count(unmarked, 'written answer')}. Mark them in "
            f"{output / 'marking.ipynb'} or {output / 'marks.csv'}, and run this again."
        )
    if delivery:
        print(delivery.describe(output))
    return 0


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _limits(options: argparse.Namespace) -> dict[str, int]:
    names = ("cell_seconds", "notebook_seconds", "memory_mb")
    return {name: getattr(options, name) for name in names if getattr(options, name)}


def _path(text: str) -> Path:
    """Every path that a command takes. Windows' shells leave ``~`` for the program to expand."""
    return Path(os.path.expanduser(text))


def _whole_number(least: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) < 2**32:
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {least} to 2^32 - 1"
            )
        return int(text)

    return convert


def _moment(text: str) -> str:
    try:
        return datetime.strptime(text, "%Y-%m-%d %H:%M").isoformat(" ")
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like '2027-01-30 23:59'") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="islcv", description="A course on cross-validation.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, run: Callable[[argparse.Namespace], int], does: str
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=does, description=f"{does[0].upper()}{does[1:]}.")
        sub.set_defaults(run=run)
        sub.register("type", Path, _path)
        return sub

    init = command("init", _init, "copy the lessons and assignments into a folder of your own")
    init.add_argument("folder", type=Path, metavar="DIR")

    site = command("site", _site, "build the lessons as web pages and slides, to host or hand out")
    site.add_argument(
        "lessons", type=Path, nargs="?", metavar="LESSONS", help="a folder (default: the course's)"
    )
    site.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")

    check = command("check", _check, "see whether your notebook survives a clean re-run")
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK.ipynb")

    release = command("release", _release, "prove an assignment's tests and write its student copy")
    grade = command("grade", _grade, "re-run and grade submissions")
    for sub in (release, grade):
        sub.add_argument(
            "source", type=Path, metavar="SOURCE", help="a notebook, or a folder of several"
        )
        sub.add_argument(
            "-o", "--output", type=Path, required=True, metavar="DIR", help="where to write"
        )
    release.add_argument(
        "--seeds",
        type=_whole_number(0),
        default=3,
        metavar="N",
        help="how many other seeds to prove the solution on (default: 3)",
    )
    _add_grading_options(grade)
    for sub in (check, release, grade):
        _add_limits(sub)
    return parser


def _add_grading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", type=Path, nargs="+", metavar="SUBMISSION", help="a notebook, folder or zip")
    add("--seed", type=_whole_number(0), help="for the data (default: DIR's, or a random one)")
    add(
        "--jobs", type=_whole_number(1), metavar="N", help="notebooks at once (default: one a core)"
    )
    add("--gradebook", type=Path, metavar="SHEET", help="the LMS's export, to fill in for upload")
    add("--column", metavar="NAME", help="the sheet's column for these marks")
    add("--due", type=_moment, metavar="'Y-M-D H:M'", help="for downloads that record a time")
    add(
        "--each-file",
        action=argparse.BooleanOptionalAction,
        help="take every file for another student's, whatever its name",
    )
    add("--fresh", action="store_true", help="re-run even the notebooks that have not changed")
    add("--no-sandbox", action="store_true", help="let student code reach your files and network")


def _add_limits(parser: argparse.ArgumentParser) -> None:
    for flag, name, unit, what in (
        ("--cell-timeout", "cell_seconds", "SECONDS", "for one cell (default: 30)"),
        ("--timeout", "notebook_seconds", "SECONDS", "for one run of a notebook (default: 600)"),
        ("--memory", "memory_mb", "MB", "for one kernel, on Linux (default: 2048)"),
    ):
        parser.add_argument(
            flag, dest=name, type=_whole_number(1), metavar=unit, help=f"limit {what}"
        )
