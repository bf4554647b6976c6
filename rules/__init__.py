"""The YAML language and the decision function.

- `operation` and `verdict`: what a policy is asked, and what it answers.
- `policy`: a loaded policy. `firewall` is its face for Python callers.
- Loading: `sources` finds the files, `yamlfile` reads them, `language` is their shape, `compiler`
  makes a `rule` of each entry, and `examples` tests it. `errors` is what the user is told.
- Deciding: `engine` joins findings and `conditions`, with a `shortlist` of the rules that read no
  text; `matching` finds the rules' own patterns and keywords; `redaction` rewrites the text.
- `tuning`: a policy measured on labelled text, and two policies compared.
- `packs/`: the shipped policies. `policy.schema.json`: the language, for editors.
"""
