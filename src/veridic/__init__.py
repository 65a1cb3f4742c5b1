"""Veridic, a self-hosted fact checker."""
