identity:
  author: draftdeck
  name: check_deck
  label: {en_US: Check deck, ja_JP: 資料を検証}
description:
  human:
    en_US: Checks every title, line, cell and chart value of any deck against its sources, and finds slides that disagree.
    ja_JP: どの資料でも、タイトル・本文・表・グラフの値を元の文書と照合し、スライド間の食い違いも見つけます。
  llm: >-
    Audits a deck against its sources, whoever made it, and changes nothing. Each title, line, cell and chart value
    is supported, computed, unsupported or unchecked, with the reason and the evidence. Without sources it finds only
    wrong totals and slides that disagree. Tell the user each unsupported claim, and never call an unchecked one true.
parameters:
  - name: deck_file
    type: file
    form: llm
    label: {en_US: Deck file, ja_JP: 資料のファイル}
    human_description: {en_US: The .pptx or Markdown deck to check., ja_JP: 検証する .pptx または Markdown の資料です。}
    llm_description: The uploaded .pptx or Markdown deck to check.
  - name: deck
    type: string
    form: llm
    label: {en_US: Deck as text, ja_JP: 資料の内容}
    human_description:
      en_US: In place of a file, the deck as Markdown. Give its template too, so that slides have the same numbers.
      ja_JP: ファイルの代わりに Markdown で指定します。スライド番号をそろえるため、テンプレートも指定してください。
    llm_description: The deck to check as Markdown, such as another DraftDeck tool returned it.
  - sources
  - design
  - job_id
  - model
  - name: figures_only
    type: boolean
    form: form
    default: false
    label: {en_US: Figures only, ja_JP: 数値のみ検証する}
    human_description:
      en_US: Checks figures and totals without asking the model, and leaves meaning unchecked.
      ja_JP: モデルを使わずに数値と合計だけを検証します。意味は検証しません。
outputs: [claims, counts, unsupported, warnings, progress, job_id, job]
extra:
  python: {source: tools/check_deck.py}
