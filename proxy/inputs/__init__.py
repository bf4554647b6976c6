"""Users' files, read as the texts to screen.

- `files`: finds the files in a folder, and reads one as lines.
- `records`: each string of a text, Markdown, JSON, JSON Lines or CSV file, with its place.
- `rows`: JSON Lines with a `text` field, and labelled corpora of them.
- `traffic`: recorded HTTP exchanges, from HAR or JSON Lines.
"""
