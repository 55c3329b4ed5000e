"""Completion, typed into a real bash and a real zsh, and held against the help and the parser."""
import os
import pty
import re
import select
import shutil
import subprocess

import pytest

import command
from schema import ROOT
from test_manual import COMMANDS, flags_in
from traces import one_thread, span

# In each, Ctrl-T prints the line between marks and clears it. `other` has a completion of its own.
SHELLS = {
    "bash": (["bash", "--norc", "-i"], "bash-completion/completions/trc", r"""
        source /usr/share/bash-completion/bash_completion
        complete -W 'apple' other
        bind -x '"\C-t": printf "<%s<%s>%s>" "" "$READLINE_LINE" ""; READLINE_LINE='
    """),
    "zsh": (["zsh", "-f", "-i"], "zsh/_trc", r"""
        fpath=($XDG_DATA_HOME/zsh $fpath)
        autoload compinit && compinit -u -D
        compdef 'compadd apple' other
        show() { printf '<%s<%s>%s>' '' $BUFFER ''; BUFFER= }
        zle -N show && bindkey -e && bindkey '^T' show
    """),
}


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor

    def type_until(self, keys, pattern):
        os.write(self.descriptor, keys.encode())
        shown = ""
        while not (match := re.search(pattern, shown, re.S)):
            assert select.select([self.descriptor], [], [], command.HANG_SECONDS)[0], shown
            shown += os.read(self.descriptor, 4096).decode(errors="replace")
        return match

    def line_after(self, keys):
        return self.type_until(keys + "\x14", "<<(.*)>>")[1]


@pytest.fixture(scope="module", params=SHELLS)
def shell(request, tmp_path_factory):
    """A shell that finds the script by its installed name, in a folder with a few files."""
    words, installed_name, setup = SHELLS[request.param]
    home, folder = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work")
    (home / installed_name).parent.mkdir(parents=True)
    shutil.copy(ROOT / f"cmd/completion/trc.{request.param}", home / installed_name)
    (home / "setup").write_text(setup)
    (home / "bin").symlink_to(command.BUILD)
    (folder / "ranks").mkdir()
    for name in ("app.trc", "two words.trc", "host:7.trc", "settings.yaml", "program"):
        (folder / name).touch(0o755 if name == "program" else 0o644)
    environment = command.environment({
        "PATH": f"{command.BUILD}:{os.environ['PATH']}", "HOME": home, "XDG_DATA_HOME": home,
        "TERM": "vt100", "COLUMNS": 200, "LINES": 100, "INPUTRC": os.devnull})
    ours, theirs = pty.openpty()
    with subprocess.Popen(["setsid", "--ctty", *words], stdin=theirs, stdout=theirs, stderr=theirs,
                          cwd=folder, env=environment) as process:
        try:
            terminal = Terminal(ours)
            terminal.type_until("source ~/setup; PS1=$((6 * 7))ready\n", "42ready")
            yield terminal
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.unsanitized("the shells add nothing to the tests of --complete")
@pytest.mark.parametrize("typed, added", [
    ("trc st", "ats "),
    ("trc rec", "o"),
    ("trc --v", "ersion "),
    ("trc help ex", "port "),
    ("~/bin/trc export --fl", "amegraph "),
    ("trc stats app.trc --min-", "duration "),
    ("trc verify --inc", ""),
    ("trc stats a", "pp.trc "),
    ("trc stats r", "anks/"),
    ("trc stats tw", "o\\ words.trc "),
    ("trc stats host:", "7.trc "),
    ("trc stats --json a", "pp.trc "),
    ("trc stats --top a", ""),
    ("trc stats --top 3 a", "pp.trc "),
    ("trc stats --sort se", "lf "),
    ("trc stats --sort=se", "lf "),
    ("trc stats --by a", "rg:"),
    ("trc stats --by arg:n --where 'a = $(b' --rename a=b --so", "rt "),
    ("trc stats --include '' --sort se", "lf "),
    ("trc stats -c se", "ttings.yaml "),
    ("trc merge --output=a", "pp.trc "),
    ("trc stats -- --js", ""),
    ("trc record --meters cpu,fau", "lts "),
    ("trc record --mode=su", "mmary "),
    ("trc record ./pr", "ogram "),
    ("trc record -- ./pr", "ogram "),
    ("trc record other a", "pple "),
    ("trc record --level=3 -o a:b -- other a", "pple "),
    ("trc record other --no-f", ""),
])
def test_a_tab_completes_the_word(shell, typed, added):
    assert shell.line_after(typed + "\t") == typed + added


@pytest.mark.unsanitized("the shells add nothing to the tests of --complete")
def test_two_tabs_list_the_choices_for_an_empty_word(shell):
    shell.type_until("trc record --on-full \t\t", r"drop.*wait")
    shell.line_after("")


def candidates(trc, *words):
    kind, *lines = trc("--complete", *words).out.splitlines()
    assert kind == "words"
    return {line.split("\t")[0] for line in lines}


def test_the_commands_offered_are_those_of_the_table(trc):
    assert candidates(trc, "") == {"help", *COMMANDS}
    assert candidates(trc, "help", "") == set(COMMANDS)
    assert candidates(trc) == candidates(trc, "unknown", "") == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_the_flags_offered_are_those_of_the_help(trc, name):
    assert candidates(trc, name, "-") == flags_in(trc(name, "--help").out)


@pytest.mark.parametrize("name, flag", [
    ("stats", "--by"), ("stats", "--sort"), ("diff", "--figure"), ("record", "--mode"),
    ("record", "--on-full"), ("record", "--meters")])
def test_every_value_offered_is_accepted(trc, write, name, flag):
    trace = write(one_thread(span("main", 0, 1000)))
    values = candidates(trc, name, flag, "")
    assert len(values) > 1
    for value in values:
        if name == "record":
            assert flag not in trc(name, flag, value, "./absent", status=127).err
        else:
            trc(name, flag, value.replace(":", ":key"), trace, trace)
