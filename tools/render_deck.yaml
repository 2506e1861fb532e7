identity:
  author: draftdeck
  name: render_deck
  label: {en_US: Render deck, ja_JP: 資料を出力}
description:
  human:
    en_US: Turns Markdown or JSON into an editable PowerPoint file, in your template. Needs no model.
    ja_JP: Markdown または JSON を、テンプレートに合わせた編集できる PowerPoint ファイルにします。モデルは不要です。
  llm: >-
    Turns a deck that you have written in Markdown into an editable PowerPoint file with native charts, tables and
    diagrams, and gives the file to the user. Use it when you have the exact content of each slide. Text is fitted,
    and long slides continue on further ones. Pass any warnings on to the user.
parameters:
  - deck
  - name: more_slides
    type: array
    form: llm
    input_schema: {type: array, items: {type: string}}
    label: {en_US: More slides, ja_JP: 追加のスライド}
    human_description:
      en_US: Markdown slides to put after the deck, such as the output of an iteration.
      ja_JP: 資料の後ろに追加する Markdown のスライドです。イテレーションの出力を指定できます。
    llm_description: Further slides, each a Markdown string. Omit it and put every slide in deck.
  - images
  - design
  - notes
  - append_to
  - filename
  - job_id
outputs: [markdown, slides, warnings, progress, job_id, job]
extra:
  python: {source: tools/render_deck.py}
