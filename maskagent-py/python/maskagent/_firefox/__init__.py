"""Starts Firefox and speaks WebDriver BiDi with it, which Playwright does not let a library do."""
