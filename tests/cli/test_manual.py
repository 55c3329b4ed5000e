"""The README, the man pages and --help, held against the command and the header."""
import os
import re
import shutil

import pytest

import command
from schema import ROOT

README = (ROOT / "README.md").read_text()
PAGES = sorted(path.stem for path in (ROOT / "man").glob("*.scd"))
COMMANDS = re.findall(r"&trc_command_(\w+)", (ROOT / "cmd/main.c").read_text())


def page(name):
    return (ROOT / "man" / f"{name}.scd").read_text()


def described_flags(name):
    """The flags that head a paragraph of the page."""
    heads = re.findall(r"^(\*-.*)\n\t", page(name), re.M)
    return set(re.findall(r"\*(--?[a-z-]+)\*", " ".join(heads)))


def flags_in(help_text):
    rows = re.findall(r"^ {2,6}(?:(-\w), )?(--[a-z-]+)", help_text, re.M)
    return {flag for row in rows for flag in row if flag}


def readme_block(language):
    return re.search(f"^```{language}\n(.*?)^```", README, re.M | re.S)[1]


def shell(line, folder):
    """Runs a line as if the build were installed."""
    sanitizers = ",".join(command.sanitizers())
    if sanitizers and line.startswith("cc "):
        line = f"{os.environ.get('CC', 'cc')} -fsanitize={sanitizers} {line[3:]}"
    return command.run(["bash", "-o", "pipefail", "-c", line], cwd=folder, env={
        "PATH": f"{command.BUILD}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": command.BUILD / "meson-uninstalled",
        "LD_LIBRARY_PATH": command.BUILD / "libtrace"})


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The folder in which the README's example was followed, and what its last line printed."""
    folder = tmp_path_factory.mktemp("example")
    (folder / "app.c").write_text(readme_block("c"))
    lines = re.findall(r"^\$ (.*)", readme_block("console"), re.M)
    results = [shell(line, folder) for line in lines]
    assert [result.err for result in results] == [""] * len(lines)
    return folder, results[-1].out


def counts_in(table):
    """The count of each row, by name. The bars have no title, and may be empty."""
    titles, *rows = [re.split(r" {2,}", re.sub("[\u2588-\u258f]", "", line))
                     for line in table.splitlines() if not line.startswith(("$", "recording took"))]
    return {row[0]: int(row[titles.index("count")]) for row in rows}


def test_the_readme_example_shows_its_spans(example):
    _, printed = example
    assert counts_in(printed) == counts_in(readme_block("console"))
    assert set(counts_in(printed)) == set(re.findall(r'TRC_SCOPE\("(\w+)"', readme_block("c")))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_page(name):
    assert f"trc-{name}.1" in PAGES
    assert f"*trc-{name}*(1)" in page("trc.1")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_and_the_page_have_the_same_flags(trc, name):
    in_help, in_page = flags_in(trc(name, "--help").out), described_flags(f"trc-{name}.1")
    assert "--help" in in_help
    assert in_help - described_flags("trc.1") == in_page


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_examples_of_the_help_run(trc, example, tmp_path, name):
    folder, _ = example
    shutil.copy(folder / "app", tmp_path)
    for trace in ("app.trc", "client.trc", "server.trc"):
        shutil.copy(folder / "app.trc", tmp_path / trace)
    (tmp_path / "trc.yaml").write_text("redact: [block]\nbudgets: {name: load, count: 20}\n")
    trc("export", "--chrome", "app.trc", "-o", "app.json")
    examples = trc(*name.split(), "--help").out.split("Example:\n")[1].split("\n\n")[0]
    assert examples.strip()
    for line in examples.splitlines():
        shell(line.replace("| less", "| cat"), tmp_path)


def test_every_public_name_of_the_header_is_in_the_manual():
    header = (ROOT / "libtrace/include/trc.h").read_text()
    names = set(re.findall(r"\b(?:trc|TRC)_\w*[^\W_]\b(?!\.h)", header)) - {"TRC_H", "TRC_API"}
    options = re.search(r"struct trc_options \{(.*?)\n\};", header, re.S)[1]
    fields = {f"_{field}_" for field in re.findall(r"(\w+);", options)}
    assert "TRC_SCOPE" in names and "_keep_" in fields
    assert (names | fields) - set(re.findall(r"\w+", page("trc.3"))) == set()


@pytest.mark.parametrize("name", PAGES)
def test_every_page_is_installed_and_in_the_readme(name):
    assert f"'{name}'" in (ROOT / "man/meson.build").read_text()
    assert f"(man/{name}.scd)" in README
