"""`make docs`: writes the pages that come from the code."""

from tools.manual.pages import DOCS, generated_pages

for name, text in generated_pages().items():
    (DOCS / name).write_text(text)
