from quizstats.cli import main

main()
