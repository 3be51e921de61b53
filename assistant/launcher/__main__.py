from assistant.launcher.cli import main

main()
