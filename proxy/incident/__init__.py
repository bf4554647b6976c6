"""Incident response.

quarantine   items held for review, and the states that make a release happen once
sanctions    frozen principals, revoked memories and released texts, asked on every request
"""
