"""With this folder on PYTHONPATH, coursekit sees what it would on Windows. Other packages do not."""

import builtins
import sys
import warnings

ABSENT = {
    "os": "fork register_at_fork setsid killpg wait getuid geteuid setuid getpgid nice sched_getaffinity "
    "uname",
    "signal": "SIGKILL SIGALRM SIGVTALRM SIGPROF SIGHUP SIGCHLD SIGUSR1 SIGPIPE alarm setitimer pthread_kill",
    "socket": "AF_UNIX send_fds recv_fds",
    "sys": "",
}
real_import = builtins.__import__


class WindowsModule:
    def __init__(self, module):
        vars(self)["_module"] = module

    def __getattr__(self, name):
        if name in ABSENT[self._module.__name__].split():
            raise AttributeError(f"on Windows, {self._module.__name__} has no {name}")
        return "win32" if (self._module, name) == (sys, "platform") else getattr(self._module, name)

    def __setattr__(self, name, value):
        setattr(self._module, name, value)


def windows_import(name, globals=None, *others, **options):
    is_ours = str((globals or {}).get("__name__")).startswith("coursekit")
    if is_ours and name in ("fcntl", "resource", "termios", "pty", "pwd"):
        raise ModuleNotFoundError(f"Windows has no {name}")
    module = real_import(name, globals, *others, **options)
    return WindowsModule(module) if is_ours and name in ABSENT else module


builtins.__import__ = windows_import
# With PYTHONWARNDEFAULTENCODING, this fails wherever Windows would have used cp1252 for a file.
warnings.filterwarnings("error", category=EncodingWarning, module="coursekit")
