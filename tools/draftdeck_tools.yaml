identity:
  author: draftdeck
  name: draftdeck_tools
  label: {en_US: DraftDeck Tools, ja_JP: DraftDeck ツール}
  description:
    en_US: Editable PowerPoint decks from a topic, documents or Markdown.
    ja_JP: テーマ、文書、Markdown から、編集できる PowerPoint 資料を作ります。
  icon: icon.svg
  tags: [productivity]

credentials_for_provider:
  url:
    type: text-input
    required: false
    label: {en_US: Gateway URL (optional), ja_JP: ゲートウェイの URL（任意）}
    placeholder: {en_US: "http://192.168.1.20:8700/v1", ja_JP: "http://192.168.1.20:8700/v1"}
    help:
      en_US: The DraftDeck gateway tells the tools what the model can do, serves saved templates and records jobs. Without one, leave both fields empty and save.
      ja_JP: DraftDeck ゲートウェイを指定すると、モデルの性能に合った書き方が選ばれ、保存済みテンプレートとジョブの記録も使えます。使わない場合は両方とも空欄のまま保存してください。
  api_key:
    type: secret-input
    required: false
    label: {en_US: API key (optional), ja_JP: API キー（任意）}
    placeholder: {en_US: The same key as in the model provider, ja_JP: モデルプロバイダーと同じキー}

tools:
  - tools/write_deck.yaml
  - tools/render_deck.yaml
  - tools/revise_deck.yaml
  - tools/revise_slide.yaml
  - tools/refresh_deck.yaml
  - tools/check_deck.yaml
  - tools/plan_slides.yaml
  - tools/list_templates.yaml

extra:
  python: {source: tools/draftdeck_tools.py}
