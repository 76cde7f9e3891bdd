"""`python -m nestsym`."""

from nestsym.cli import main

if __name__ == "__main__":
    main()
