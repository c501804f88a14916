"""Emulated servos and chips, written from their makers' manuals, for the real SDKs to talk to."""
