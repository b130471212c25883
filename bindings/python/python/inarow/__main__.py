"""The `inarow` and `pbrain-inarow` commands."""

import shutil
import signal
import sys
import sysconfig

from . import _native


def main() -> int:
    # Python's own handler would only take effect once the program had returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = shutil.which("inarow", path=sysconfig.get_path("scripts")) or sys.argv[0]
    return _native.main(program, ["inarow", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
