identity:
  author: draftdeck
  name: plan_slides
  label: {en_US: Plan slides, ja_JP: 構成案を作成}
description:
  human:
    en_US: Outlines a topic and returns a prompt for each slide, for an iteration to write in parallel.
    ja_JP: テーマから構成案を作り、スライドごとのプロンプトを返します。イテレーションで並列に作成できます。
  llm: >-
    Outlines a deck on a topic, and returns its cover and one writing prompt for each slide. It makes no file.
    Answer each prompt, then give the cover and your answers to render_deck. For a finished deck in one step use
    write_deck.
parameters:
  - name: topic
    type: string
    form: llm
    required: true
    label: {en_US: Topic, ja_JP: テーマ}
    human_description: {en_US: "What the deck is about, and for whom.", ja_JP: 資料の主題と対象者です。}
    llm_description: What the deck is about and for whom, in the user's language.
  - extent
  - job_id
  - model
output_schema:
  type: object
  properties:
    cover: {type: string, description: "For Deck in Render deck / 「資料を出力」の「資料の内容」に渡す表紙"}
    prompts: {type: array, items: {type: string}, description: "One for each slide / スライドごとのプロンプト"}
    warnings: {type: array, items: {type: string}, description: "What to check / 確認が必要な点"}
    job_id: {type: string, description: "The job / ジョブ ID"}
extra:
  python: {source: tools/plan_slides.py}
