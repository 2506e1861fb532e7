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
    to the user. It plans the slides, checks their figures against the source and turns source tables into charts.
    Give topic, source_text or both. It returns the deck's Markdown, which revise_slide takes. Pass any warnings on
    to the user.
parameters:
  - name: topic
    type: string
    form: llm
    label: {en_US: Topic, ja_JP: テーマ}
    human_description:
      en_US: What the deck is about, and for whom. Optional with documents.
      ja_JP: 資料の主題と対象者です。文書を指定する場合は省略できます。
    llm_description: What the deck is about and for whom, in the user's language.
  - name: documents
    type: files
    form: llm
    label: {en_US: Documents, ja_JP: 文書}
    human_description:
      en_US: Word, PDF, Excel, CSV, TSV, PowerPoint, HTML, Markdown or text files, several at once.
      ja_JP: Word、PDF、Excel、CSV、TSV、PowerPoint、HTML、Markdown、テキストのファイルです。複数指定できます。
    llm_description: Uploaded documents to write the deck from.
  - name: source_text
    type: string
    form: llm
    label: {en_US: Source text, ja_JP: 元になる文章}
    human_description:
      en_US: Text or Markdown to write from, such as another node's output.
      ja_JP: 資料の元になるテキストや Markdown です。他のノードの出力も指定できます。
    llm_description: The facts to write from, in full, as Markdown with headings and pipe tables. Figures come only from here.
  - extent
  - design
  - filename
  - job_id
  - model
  - name: return_images
    type: boolean
    form: form
    default: false
    label: {en_US: Also return the pictures, ja_JP: 画像も出力する}
    human_description:
      en_US: Adds the documents' pictures that the deck uses to the files, for Images in Revise slide or Render deck.
      ja_JP: 資料に使った文書内の画像も出力します。「スライドを修正」や「資料を出力」の「画像」に渡せます。
extra:
  python: {source: tools/write_deck.py}
