identity:
  author: draftdeck
  name: list_templates
  label: {en_US: List templates, ja_JP: テンプレート一覧}
description:
  human:
    en_US: Lists the templates that are saved on the gateway's host.
    ja_JP: ゲートウェイのホストに保存されたテンプレートの名前を一覧にします。
  llm: >-
    Lists the names of the company's saved PowerPoint templates. Call it before making a deck, and give the name that
    suits the user's department or occasion as template_name. If the list is empty, omit template_name.
parameters: []
outputs: [templates]
extra:
  python: {source: tools/list_templates.py}
