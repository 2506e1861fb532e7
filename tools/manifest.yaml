type: plugin
author: draftdeck
name: draftdeck_tools
version: 0.4.0
created_at: "2026-12-25T00:00:00Z"
label: {en_US: DraftDeck Tools, ja_JP: DraftDeck ツール}
description:
  en_US: Write, revise and check editable PowerPoint decks in your own template.
  ja_JP: 自社のテンプレートで、編集できる PowerPoint 資料を作成・修正・検証します。
icon: icon.svg
privacy: PRIVACY.md
tags: [productivity]
resource:
  memory: 1073741824
  permission:
    model: {enabled: true, llm: true}
plugins:
  tools: [tools/draftdeck_tools.yaml]
meta:
  version: 0.0.1
  minimum_dify_version: 1.13.3
  arch: [amd64, arm64]
  runner: {language: python, version: "3.12", entrypoint: main}
