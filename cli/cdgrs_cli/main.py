"""The `cdgrs` program: its commands, and how it ends."""

import io
import sys

import typer

from cdgrs_cli.commands import (
    admin,
    backup,
    choices,
    demo,
    evaluate,
    groups,
    influence,
    items,
    plan,
    profiles,
    ratings,
    recommend,
    transfer,
    trust,
    up,
    users,
)
from cdgrs_cli.terminal import note

app = typer.Typer(
    help="Recommendations for groups, across domains. Commands find the gateway at CDGRS_ADDRESS.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)

app.command()(demo.demo)
app.command()(up.up)
app.command("import")(transfer.import_)
app.command()(transfer.export)
app.command()(admin.refresh)
app.command()(recommend.recommend)
app.command()(plan.plan)
app.command()(recommend.predict)
app.command()(evaluate.evaluate)
app.command()(ratings.rate)
app.command()(ratings.unrate)
app.command()(ratings.ratings)
app.command()(ratings.visit)
app.command()(ratings.unvisit)
app.command()(ratings.history)
app.command()(ratings.feedback)
app.command()(ratings.withdraw_feedback)
app.command()(choices.verdicts)
app.command()(choices.choose)
app.command()(choices.outcomes)
app.command()(items.topics)
app.command()(influence.correlations)
app.command()(influence.influence)
app.command()(influence.reputation)
app.command()(influence.companions)
app.command()(admin.status)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(admin.export_user)
app.command()(admin.erase_user)
app.command()(users.merge_user)
app.add_typer(items.app, name="items")
app.add_typer(users.app, name="users")
app.add_typer(profiles.app, name="profiles")
app.add_typer(groups.app, name="groups")
app.add_typer(trust.app, name="trust")


def run(arguments: list[str]) -> int:
    """Run one command and return its exit status: 1 if it failed, 2 if it was called wrongly."""
    try:
        return app(arguments or ["--help"], prog_name="cdgrs", standalone_mode=False) or 0
    except typer.TyperException as error:
        note(f"error: {' '.join(error.format_message().split())}")
        return error.exit_code
    except typer.Abort:
        note("error: cancelled")
    except OSError as error:
        note(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except MemoryError:
        note("error: there is not enough memory; if a file is being read, split it")
    except UnicodeError as error:
        note(f"error: {error}")
    except Exception as error:
        from cdgrs.errors import CdgrsError

        if not isinstance(error, CdgrsError):
            raise
        unreached = "failed to connect" in error.message.lower()
        note(f"error: {error}" + ("; is a cluster running at CDGRS_ADDRESS?" if unreached else ""))
    return 1


def main() -> None:
    """Run the command that the process was started with."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(run(sys.argv[1:]))
