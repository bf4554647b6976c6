"""A policy that needs no detector, so that tests of commands load it at once."""

PETS = r"""
extends: []
rules:
  - {id: tag, action: redact, match: {pattern: 'TAG-\d+'}, examples: {catches: TAG-1}}
  - {id: dog, action: block, match: {keywords: dog}, description: No dogs.}
  - {id: fox, action: quarantine, match: {keywords: fox}, mode: observe}
"""
