"""Runs a program under a private LTTng daemon that loses no events."""

import os
import pwd
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

from processes import Command, Cost, Failure, capture, environment, run, wait_for_cpu_ns

START_TIMEOUT_S = 20


def private_account(home: Path) -> dict[str, Any]:
    """Popen's options for LTTng. Root's daemon would be the system's, whatever LTTNG_HOME says."""
    options: dict[str, Any] = {
        "cwd": home,
        "env": environment(HOME=str(home), LTTNG_HOME=str(home), LTTNG_UST_ALLOW_BLOCKING="1"),
    }
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(home, nobody.pw_uid, nobody.pw_gid)
        options.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
    return options


def control(account: dict[str, Any], *arguments: str) -> None:
    run(["lttng", "--no-sessiond", *arguments], **account)


def create_session(daemon: "subprocess.Popen[bytes]", account: dict[str, Any], trace: Path) -> None:
    """Tries until the daemon listens."""
    deadline = time.monotonic() + START_TIMEOUT_S
    while True:
        try:
            return control(account, "create", "bench", f"--output={trace}")
        except Failure:
            if daemon.poll() is not None or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def record(command: Command, home: Path) -> tuple[str, Cost]:
    """Records into `home`/trace. The CPU time includes the daemons', which write the trace."""
    home.mkdir()
    account = private_account(home)
    program = shutil.copy(command[0], home)  # The build folder may be closed to that account.
    daemon = subprocess.Popen(["lttng-sessiond", "--no-kernel", "--quiet"], **account)
    try:
        create_session(daemon, account, home / "trace")
        control(account, "enable-channel", "--userspace", "--blocking-timeout=inf",
                "--subbuf-size=1M", "--num-subbuf=8", "spans")
        control(account, "enable-event", "--userspace", "--channel=spans", "bench:*")
        control(account, "start")
        printed, cost = capture([program, *command[1:]], **account)
        control(account, "destroy")
    finally:
        daemon.terminate()
        daemon_cpu_ns = wait_for_cpu_ns(daemon) if daemon.returncode is None else 0
    return printed, Cost(cost.wall_ns, cost.cpu_ns + daemon_cpu_ns)
