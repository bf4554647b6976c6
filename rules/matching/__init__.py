"""What rules can look for with no detector of their own.

- `patterns`: RE2 regular expressions, and the cue that says when one is worth running.
- `keywords`: words and phrases, and sequences of them.
- `detector`: all of a policy's patterns and keywords as one detector in the shared pass.
"""
