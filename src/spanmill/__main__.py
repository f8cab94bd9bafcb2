from spanmill.cli import main

main(prog_name="spanmill")
