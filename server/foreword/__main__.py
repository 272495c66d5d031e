from foreword.cli import main

main()
