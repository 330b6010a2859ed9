"""Whole lives of volumes on the sandbox, while one request in five goes wrong. See docs/proof.md."""
