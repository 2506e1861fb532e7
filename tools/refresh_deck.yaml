identity:
  author: draftdeck
  name: refresh_deck
  label: {en_US: Refresh deck, ja_JP: 資料の数値を更新}
description:
  human:
    en_US: Puts this month's figures into last month's PowerPoint file, and leaves everything else as it is.
    ja_JP: 先月の PowerPoint ファイルの数値を今月のものに更新します。それ以外は変更しません。
  llm: >-
    Updates the charts, tables, figures and period names of an uploaded PowerPoint file from new documents, and gives
    the file to the user. A deck that DraftDeck did not make or refresh needs the earlier documents too. Tell the user
    what was left unchanged, and any warnings.
parameters:
  - name: deck_file
    type: file
    form: llm
    required: true
    label: {en_US: Deck file, ja_JP: 資料のファイル}
    human_description: {en_US: Last time's .pptx., ja_JP: 前回の .pptx です。}
    llm_description: The uploaded .pptx to refresh.
  - sources
  - name: was
    type: files
    form: llm
    label: {en_US: Earlier documents, ja_JP: 前回の文書}
    human_description:
      en_US: What the deck was made from. Not needed if DraftDeck made it or has refreshed it before.
      ja_JP: その資料の元になった文書です。DraftDeck で作成・更新した資料では不要です。
    llm_description: The uploaded documents that the deck was made from.
  - name: period
    type: string
    form: llm
    label: {en_US: Period, ja_JP: 対象期間}
    human_description: {en_US: Such as 2026-08. Empty takes the latest., ja_JP: 例：2026-08。空欄の場合は最新の期間になります。}
    llm_description: The period to report on, such as 2026-08. Omit it for the latest.
  - filename
  - job_id
  - model
  - name: no_model
    type: boolean
    form: form
    default: false
    label: {en_US: Without the model, ja_JP: モデルを使わない}
    human_description:
      en_US: Doubtful figures are then left, and sentences that became false are marked on their slides.
      ja_JP: 判断のつかない数値はそのまま残し、正しくなくなった文にはスライド上で印を付けます。
outputs: [slides, changes, left, marked, warnings, progress, job_id, job]
extra:
  python: {source: tools/refresh_deck.py}
