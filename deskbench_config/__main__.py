from deskbench_config.cli import main

main()
