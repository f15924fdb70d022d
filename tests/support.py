"""What several test modules share."""

import ast
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import polars as pl
import yaml

from quizstats.core import toolchain
from quizstats.core.project import ORIGINAL

ROOT = ORIGINAL
INPUTS = Path(__file__).with_name("inputs")
SAMPLES = ROOT / "data" / "samples"
NEWEST = "umactually-2026-04-17.json"
HOSTILE = [
    '<b>Al</b> & "Bo"',
    "$5 or $10",
    "=SUM(A1)",
    "@team",
    "Åsa Żółć",
    "李",
    "{{< env HOME >}}",
    "`a` *b* \\c",
]
TITLE, CREDIT = "<b>Our</b> *night* {{< env HOME >}}", 'O\'Neil & "Co" {{< env HOME >}}'


def rows(run):
    """The rows that a successful command printed with --format json."""
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def refusal(run):
    """The one message of a command that refused its input."""
    assert (run.returncode, run.stdout) == (2, ""), run.stderr
    assert "Traceback" not in run.stderr
    return run.stderr.splitlines()[-1]


def advised_arguments(message):
    """Each `name=value` that a message in Python advises, as keyword arguments."""
    found = re.findall(r"`(\w+)=([^`]+)`", str(message))
    return [{name: ast.literal_eval(value)} for name, value in found]


def advised_flags(message):
    """Each `--flag value` that a command's message advises, as a shell would split it."""
    return [shlex.split(advice) for advice in re.findall(r"`(--[^`]+)`", message)]


def resaved(text):
    """The same comma-separated table, as spreadsheets and people save it."""
    cells = pl.read_csv(text.encode(), has_header=False, infer_schema=False)

    def joined(separator, frame=cells, **options):
        return frame.write_csv(include_header=False, separator=separator, **options)

    header, _, body = text.partition("\n")
    decimal_commas = cells.with_columns(pl.all().str.replace(r"^(\d+)\.(\d+)$", "$1,$2"))
    workbook = io.BytesIO()
    cells.write_excel(workbook, include_header=False, position="B3", autofilter=False)
    return {
        "bom.csv": text.encode("utf-8-sig"),
        "windows.csv": text.replace("\n", "\r\n").encode("cp1252"),
        "old-mac.csv": text.replace("\n", "\r"),
        "excel.txt": joined("\t").encode("utf-16"),
        "german.csv": joined(";", decimal_commas),
        "quoted.csv": joined(",", quote_style="always"),
        "shouting.csv": f" {header.upper().replace(',', ' , ')}\n{body}",
        "titled.csv": f"Our records\n\n{text}",
        "gaps.csv": text.replace("\n", "\n\n" + "," * (cells.width - 1) + "\n"),
        "trailing.csv": text.replace("\n", ",,\n"),
        "offset.xlsx": workbook.getvalue(),
    }


@contextmanager
def serving(handler):
    """The address of a server of our own, on loopback."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def quiet_files(folder):
    """A handler that serves a folder, and logs nothing."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    return partial(Quiet, directory=folder)


def copy_checkout(target):
    unwanted = shutil.ignore_patterns(
        ".conda-env", ".git", ".*_cache", ".quarto", "_freeze", "_site", "__pycache__"
    )
    return Path(shutil.copytree(ROOT, target, ignore=unwanted))


def keep_only_chapters(project, chapters):
    """Put small chapters, given by name and source, in place of a project's own."""
    shutil.rmtree(project / "posts")
    for name, source in chapters.items():
        (project / "posts" / name).mkdir(parents=True)
        (project / "posts" / name / "index.qmd").write_text(source)
    settings = yaml.safe_load((project / "_quarto.yml").read_text())
    links = [{"text": name.title(), "href": f"posts/{name}/index.qmd"} for name in chapters]
    settings["website"]["navbar"]["left"] = links
    (project / "_quarto.yml").write_text(yaml.safe_dump(settings))


def quarto_environment(**variables):
    """What Quarto finds in an activated environment."""
    toolchain.activate()
    return (
        os.environ | {"QUARTO_PYTHON": sys.executable} | {k: str(v) for k, v in variables.items()}
    )


def quarto(project, *arguments, **variables):
    """Run plain Quarto. Keyword arguments are environment variables."""
    environment = quarto_environment(**variables)
    command = [toolchain.quarto(), *arguments]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)


def tracked_files(folder):
    """The content of each file that git would track in a report folder."""
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    listing = ["git", "ls-files", "-z", "--others", "--cached", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=folder, text=True).strip("\0").split("\0")
    return {name: (folder / name).read_bytes() for name in names}
