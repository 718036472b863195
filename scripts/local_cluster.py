"""A real one-node Slurm and a real sshd, on loopback, with all their keys and state in one folder."""

import contextlib
import getpass
import ipaddress
import os
import shlex
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

SECONDS_UNTIL_HUNG = 120
MAX_ARRAY_SIZE = 16


def wait_until(what: str, condition: Callable[[], Any]) -> Any:
    end = time.monotonic() + SECONDS_UNTIL_HUNG
    while not (value := condition()):
        if time.monotonic() > end:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.1)
    return value


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
    return ports


def listening_addresses(port: int) -> set[str]:
    """As /proc spells them: 127.0.0.1 is 0100007F."""
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
    return {row[1][:-5] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")}


def await_loopback_port(port: int) -> None:
    addresses = wait_until(f"port {port}", lambda: listening_addresses(port))
    if not all(len(address) == 8 and address.endswith("7F") for address in addresses):
        raise RuntimeError(f"port {port} is open beyond loopback")


@contextlib.contextmanager
def daemon(folder: Path, *command: str | Path) -> Iterator[None]:
    with (folder / f"{Path(command[0]).name}.log").open("w") as log:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def output_of(*command: str) -> str:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False,
                          timeout=SECONDS_UNTIL_HUNG).stdout.strip()


def slurm_configuration(folder: Path, host: str, controller_port: int, node_port: int) -> str:
    return f"""ClusterName=vouch
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={getpass.getuser()}
SlurmdUser={getpass.getuser()}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/node
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs.log
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize={MAX_ARRAY_SIZE}
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE
PartitionName=brief Nodes=ALL MaxTime=1
"""


@contextlib.contextmanager
def slurm(folder: Path) -> Iterator[None]:
    """Slurm's commands reach it through SLURM_CONF. It logs each task's end in jobs.log."""
    host = socket.gethostname().partition(".")[0]
    # Slurm binds either to every address, or to that of the machine's name.
    if not ipaddress.ip_address(socket.gethostbyname(socket.gethostname())).is_loopback:
        raise RuntimeError(f"'{host}' is not a name of loopback; add it to /etc/hosts as 127.0.0.1")
    ports = free_ports(2)
    for name in ["state", "node"]:
        (folder / name).mkdir()
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(1024))
    (folder / "slurm.conf").write_text(slurm_configuration(folder, host, *ports))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed", "log-file": "log"}
    with contextlib.ExitStack() as stack:
        # munged wants a socket that all can reach, and this folder is private.
        stack.enter_context(daemon(folder, "/usr/sbin/munged", "--foreground", "--force",
                                   *(f"--{flag}={folder}/munge.{ending}" for flag, ending in files.items())))
        wait_until("munged", (folder / "munge.socket").exists)
        for name, port in zip(["slurmctld", "slurmd"], ports):
            stack.enter_context(daemon(folder, f"/usr/sbin/{name}", "-D"))
            await_loopback_port(port)
        wait_until("Slurm's node", lambda: output_of("sinfo", "--noheader", "--format=%T") == "idle")
        try:
            yield
        finally:
            output_of("scancel", f"--user={os.getuid()}")
            wait_until("an empty queue", lambda: not output_of("squeue", "--noheader"))


@contextlib.contextmanager
def sshd(folder: Path, commands: Path) -> Iterator[str]:
    """Gives the launcher. A login finds nothing on its PATH but `commands`, and is greeted by a banner."""
    [port] = free_ports(1)
    for name in ["host", "user"]:
        output_of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", str(folder / name))
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "sshd_config").write_text(f"""ListenAddress 127.0.0.1:{port}
HostKey {folder}/host
AuthorizedKeysFile {folder}/user.pub
PidFile none
StrictModes no
AuthenticationMethods publickey
PermitUserRC no
DisableForwarding yes
SetEnv HOME={folder}
ForceCommand echo 'Welcome to the test node'; PATH={commands}; eval "exec $SSH_ORIGINAL_COMMAND"
""")
    with contextlib.ExitStack() as stack:
        # sshd insists on this empty folder when it runs as root.
        if os.getuid() == 0 and not os.path.exists("/run/sshd"):
            os.mkdir("/run/sshd")
            stack.callback(os.rmdir, "/run/sshd")
        stack.enter_context(daemon(folder, "/usr/sbin/sshd", "-D", "-e", "-f", folder / "sshd_config"))
        await_loopback_port(port)
        yield shlex.join(["ssh", "-F", "none", "-p", str(port), "-i", str(folder / "user"), "-o", "IdentityAgent=none",
                          "-o", "IdentitiesOnly=yes", "-o", f"UserKnownHostsFile={folder}/known_hosts", "127.0.0.1"])
