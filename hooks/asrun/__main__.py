from asrun.cli import main

main(prog_name="asrun")
