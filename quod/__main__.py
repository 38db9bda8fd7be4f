from quod.cli import main

raise SystemExit(main())
