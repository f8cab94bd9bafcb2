"""The Python functions behind the commands. The package exports them: `spanmill.read` and so on."""
