#!/usr/bin/env python
from deskbench_config.cli import main

if __name__ == "__main__":
    main()
