identity:
  author: draftdeck
  name: plan_slides
  label: {en_US: Plan slides, ja_JP: 構成案を作成}
description:
  human:
    en_US: Plans a deck from a topic or documents. Gives a plan to edit, and a prompt for each slide for an iteration.
    ja_JP: テーマや文書から構成案を作ります。編集できる構成案と、イテレーションで使うスライドごとのプロンプトを返します。
  llm: >-
    Plans a deck's storyline from a topic, source text or documents, and makes no file. Use it when the user wants
    to agree the outline first: show them the returned plan, make their edits in it, and give it to write_deck as
    plan, with the same sources. It also returns the cover and one writing prompt for each slide, whose answers
    render_deck takes. For a finished deck in one step use write_deck.
parameters:
  - brief
  - sources
  - job_id
  - model
outputs: [plan, cover, prompts, writer, warnings, progress, job_id, job]
extra:
  python: {source: tools/plan_slides.py}
