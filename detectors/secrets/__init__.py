"""Credentials.

detector    the `secrets` detector: its cues, and which finder each one wakes
formats     keys, tokens and blocks that are known by their form, and passwords in URLs and commands
labelled    values introduced by a word such as "password" or "token" (labels.yaml), or by their key
shapes      whether a value looks like a secret, a word or a reference to a secret
"""

from memsieve.detectors.secrets.detector import SecretsDetector

__all__ = ["SecretsDetector"]
