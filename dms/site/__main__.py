from dms.site.cli import main

main()
