from daimon.cli import main

main()
