from coursekit.cli.main import main

main()
