#!/usr/bin/env python
"""The `citewell` command, for a checkout."""

from assistant.launcher.cli import main

if __name__ == "__main__":
    main()
