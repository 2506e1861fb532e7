type: plugin
author: draftdeck
name: draftdeck
version: 0.4.0
created_at: "2026-12-25T00:00:00Z"
label: {en_US: DraftDeck, ja_JP: DraftDeck}
description:
  en_US: Nemotron or another model on your own hardware, through the DraftDeck gateway or a vLLM server.
  ja_JP: 自社のハードウェアで動く Nemotron などのモデルを、DraftDeck ゲートウェイまたは vLLM サーバー経由で利用します。
icon: icon.svg
privacy: PRIVACY.md
resource:
  memory: 268435456
  permission: {}
plugins:
  models: [provider/draftdeck.yaml]
meta:
  version: 0.0.1
  minimum_dify_version: 1.13.3
  arch: [amd64, arm64]
  runner: {language: python, version: "3.12", entrypoint: main}
