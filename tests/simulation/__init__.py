"""The real operations as rivals, on a virtual clock, against a model of Cinder and Nova. See docs/proof.md."""
