"""One module or package per engine, each with an `ENGINE`. `catalog` finds them."""
