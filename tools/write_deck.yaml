identity:
  author: draftdeck
  name: write_deck
  label: {en_US: Write deck, ja_JP: 資料を作成}
description:
  human:
    en_US: Writes a PowerPoint deck from a topic or documents, all slides at once, and checks each against its source.
    ja_JP: テーマや文書から PowerPoint 資料を作成します。全スライドを並列に書き、元の文書と照合します。
  llm: >-
    Writes a finished PowerPoint deck from a topic, from source text or from uploaded documents, and gives the file
    to the user. It plans a storyline for the audience, chooses each slide's chart, table or diagram, does the
    arithmetic and checks the slides against the source. Give topic, source_text or both. It returns the deck's
    markdown, which revise_deck and check_deck take. Pass any warnings on to the user.
parameters:
  - brief
  - sources
  - name: each
    type: string
    form: llm
    label: {en_US: A deck for each, ja_JP: 列の値ごとに作成}
    human_description:
      en_US: A column of the documents' tables, such as Branch. Each value gets a deck made from its own rows alone.
      ja_JP: 文書内の表の列名（例：支店）。値ごとに、その行だけを使った資料を作成します。
    llm_description: >-
      Only if the user wants a separate deck for each branch, customer or the like: the exact name of that column.
  - name: compare
    type: boolean
    form: form
    default: false
    label: {en_US: Compare with the others, ja_JP: 他との比較を載せる}
    human_description:
      en_US: With a deck for each value, lets every deck show the main figure of all the others.
      ja_JP: 列の値ごとに作成するとき、他の値の主要な数値も各資料に載せます。
  - design
  - notes
  - append_to
  - filename
  - job_id
  - model
  - name: return_images
    type: boolean
    form: form
    default: false
    label: {en_US: Also return the pictures, ja_JP: 画像も出力する}
    human_description:
      en_US: Adds the documents' pictures that the deck uses to the files, for Images in Render deck or a revision.
      ja_JP: 資料に使った文書内の画像も出力します。「資料を出力」や修正ツールの「画像」に渡せます。
outputs: [markdown, slides, decks, made_with, writer, warnings, progress, job_id, job]
extra:
  python: {source: tools/write_deck.py}
