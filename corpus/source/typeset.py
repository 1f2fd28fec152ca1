"""Turns the sources' light markup into a PDF. Each line is one block:

    # ARTICLE I | HEADING              a division        @ EXHIBIT A | Title    an attachment, on a new page
    ## Section 1.01 | Heading | Text   a section         (a) Text               an item; indented, a sub-item
    |!Head | Head                      a table's head    | Cell | Cell          a row
    .name Text                         a styled block    [contents]             the contents page

Within a block, **this** is bold and // breaks the line.
"""

import html
import itertools
import re
import subprocess
import tempfile
from pathlib import Path

STYLE = Path(__file__).with_name("style.css").read_text()
HEADING = re.compile(r"(#|##|@) (.+?) \| ([^|]+?)(?: \| ?(.*))?$")


def inline(text: str) -> str:
    text = re.sub(r'(^|[\s(])"', r"\1“", html.escape(text, quote=False)).replace('"', "”").replace("'", "’")
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", text).replace("//", "<br>")


def table(lines: list[str]) -> str:
    def row(line: str) -> str:
        tag = "th" if line.startswith("|!") else "td"
        return "<tr>" + "".join(f"<{tag}>{inline(cell.strip())}</{tag}>" for cell in line[2:].split("|"))

    return f'<table class="{"grid" if lines[0].startswith("|!") else "pairs"}">{"".join(map(row, lines))}</table>'


def block(line: str, contents: str, run_in: bool) -> str:
    if line == "[contents]":
        return contents
    if heading := HEADING.match(line):
        mark, label, title, text = heading.groups("")
        if mark != "##":
            kind = "attachment" if mark == "@" else "division"
            return f'<h2 class="{kind}"><span>{label}</span><span>{inline(title)}</span></h2>'
        lead = f'<b><span class="label">{label}</span> {inline(title)}{"." if run_in else ""}</b>'
        return f'<p class="section{"" if text else " bare"}">{lead} {inline(text)}</p>'
    if item := re.match(r"( *)(\(\w+\)) (.*)", line):
        kind = "subitem" if item[1] else "item"
        return f'<p class="{kind}"><span class="label">{item[2]}</span> {inline(item[3])}</p>'
    if styled := re.match(r"\.([a-z-]+) (.*)", line):
        return f'<p class="{styled[1]}">{inline(styled[2])}</p>'
    return f"<p>{inline(line)}</p>"


def contents_page(lines: list[str], pages: list[str]) -> str:
    """`pages` is the text of an earlier printing, in which a heading's last appearance is the heading itself."""
    entries = []
    for mark, label, title, _ in (heading.groups() for heading in map(HEADING.match, lines) if heading):
        printed = re.compile(rf"^\s*{re.escape(label)}\s+{re.escape(inline(title).split()[0])}", re.MULTILINE)
        page = max((number for number, text in enumerate(pages, 1) if printed.search(text)), default=0)
        cells = "".join(f"<span>{cell}</span>" for cell in (label, inline(title), page))
        entries.append(f'<div class="{"minor" if mark == "##" else "major"}">{cells}</div>')
    return f'<nav><p class="title">TABLE OF CONTENTS</p>{"".join(entries)}</nav>'


def page_texts(pdf: Path) -> list[str]:
    done = subprocess.run(["pdftotext", "-layout", pdf, "-"], check=True, capture_output=True, text=True)
    return done.stdout.split("\f")[:-1]


def print_pdf(lines: list[str], style: str, path: Path, contents: str) -> None:
    body: list[str] = []
    for is_table, group in itertools.groupby(lines, lambda line: line.startswith("|")):
        run = list(group)
        body += [table(run)] if is_table else [block(line, contents, style != "london") for line in run]
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        head = f'<!doctype html><meta charset="utf-8"><title>{path.stem}</title><style>{STYLE}</style>'
        page.write_text(f'{head}<body class="{style}">{"".join(body)}')
        options = "--headless --no-sandbox --disable-background-networking --no-pdf-header-footer --disable-pdf-tagging"
        command = ["chromium", *options.split(), f"--user-data-dir={folder}", f"--print-to-pdf={path}", page.as_uri()]
        subprocess.run(command, check=True, capture_output=True)
    # A fixed date, so that an unchanged document is rebuilt byte for byte.
    path.write_bytes(re.sub(rb"(Date \(D:)\d{14}", rb"\g<1>20250101000000", path.read_bytes()))


def write_pdf(text: str, style: str, path: Path) -> None:
    lines = [line for line in text.splitlines() if line.strip()]
    print_pdf(lines, style, path, contents_page(lines, []))
    if "[contents]" in lines:
        print_pdf(lines, style, path, contents_page(lines, page_texts(path)))
