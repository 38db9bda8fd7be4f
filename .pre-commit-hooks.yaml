- id: quod
  name: quod
  description: Check the derivations in LaTeX, Markdown, notebooks, claim files and *_derivations.py.
  entry: quod check --quiet --allow-empty
  language: python
  files: '(\.(tex|md|ipynb)|claims\.jsonl|_derivations\.py)$'
  require_serial: true
  exclude: '(^|/)quod-report/'
