# `make docs` builds the manual into site/. docs/theme/hooks.py takes the navigation from docs/README.md.
site_name: wrsn
site_description: A simulator for wireless rechargeable sensor networks
exclude_docs: |
  *.py
  __pycache__/

theme:
  name: material
  font: false  # web fonts would come from another host
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    primary: blue grey

extra_css: [theme/manual.css]
extra:
  # Without a script of this name, the offline plug-in loads one from another host.
  polyfills: [theme/iframe-worker.js]

hooks: [docs/theme/hooks.py]

plugins:
  - search
  - offline
  - autorefs
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_section_style: list
            docstring_options: {warn_missing_types: false, warn_unknown_params: false}
            extensions: [docs/theme/defaults.py]
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_source: false

markdown_extensions:
  - sane_lists
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # as on GitHub

validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

not_in_nav: /repository/
