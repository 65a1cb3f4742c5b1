"""The `veridic` command. Each command has a module, which imports anything heavy only when it runs."""
