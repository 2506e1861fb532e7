identity:
  author: draftdeck
  name: revise_slide
  label: {en_US: Revise slide, ja_JP: スライドを修正}
description:
  human:
    en_US: Rewrites one slide as you say, leaves the others as they are, and makes the file again.
    ja_JP: 指示に従って 1 枚だけ書き直し、他のスライドは変えずにファイルを作り直します。
  llm: >-
    Rewrites one slide of a deck by an instruction, leaves every other slide unchanged, and gives the user the new
    PowerPoint file. For a change to several slides, or to their order, use revise_deck.
parameters:
  - written_deck
  - name: slide
    type: number
    form: llm
    required: true
    label: {en_US: Slide number, ja_JP: スライド番号}
    human_description: {en_US: The cover is slide 1., ja_JP: 表紙を 1 として数えます。}
    llm_description: The number of the slide to rewrite. The cover is slide 1.
  - name: instruction
    type: string
    form: llm
    required: true
    label: {en_US: Instruction, ja_JP: 修正の指示}
    human_description:
      en_US: What to change, such as "Three bullets, shorter".
      ja_JP: 「箇条書き 3 つに短くまとめる」など、変更したい内容です。
    llm_description: What to change on that slide, with any new facts that it needs.
  - sources
  - kind
  - images
  - design
  - notes
  - append_to
  - filename
  - job_id
  - model
outputs: [markdown, slides, changes, writer, warnings, progress, job_id, job]
extra:
  python: {source: tools/revise_slide.py}
