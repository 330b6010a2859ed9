"""Whole lives of volumes, copies and servers, while one request in five goes wrong. See docs/proof.md."""
