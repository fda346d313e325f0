"""Every `deskbench` command: a module in `commands/`, where Django looks too, and a line in `index.py`."""
