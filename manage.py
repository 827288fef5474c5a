#!/usr/bin/env python
from dms.site.cli import main

if __name__ == "__main__":
    main()
