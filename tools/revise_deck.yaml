identity:
  author: draftdeck
  name: revise_deck
  label: {en_US: Revise deck, ja_JP: 資料を修正}
description:
  human:
    en_US: Merges, splits, adds, removes, reorders, shortens or translates slides as you say, and lists what changed.
    ja_JP: 指示に従ってスライドの統合・分割・追加・削除・並べ替え・短縮・翻訳を行い、変更点を一覧にします。
  llm: >-
    Revises a deck by an instruction and gives the user the new PowerPoint file. It can merge, split, add, remove,
    reorder, shorten or translate slides, aim them at another audience, or change a chart, and leaves other slides
    as they are. New facts may come only from the instruction and source_text. It returns the new markdown and the
    list of changes, or fails with the reason. Tell the user the changes and any warnings.
parameters:
  - name: deck
    type: string
    form: llm
    label: {en_US: Deck, ja_JP: 資料の内容}
    human_description:
      en_US: The deck as Markdown, such as the output markdown of Write deck. Give this or a deck file.
      ja_JP: 「資料を作成」の出力 markdown など、Markdown で書かれた資料です。これか、資料のファイルを指定します。
    llm_description: The markdown that a DraftDeck tool last returned for this deck, whole and unchanged.
  - name: deck_file
    type: file
    form: llm
    label: {en_US: Deck file, ja_JP: 資料のファイル}
    human_description:
      en_US: Any .pptx. It keeps its own design, pictures and formatting.
      ja_JP: 任意の .pptx です。デザイン・画像・書式はそのまま残ります。
    llm_description: An uploaded .pptx to revise, in place of deck.
  - name: instruction
    type: string
    form: llm
    required: true
    label: {en_US: Instruction, ja_JP: 修正の指示}
    human_description:
      en_US: What to change, such as "Merge slides 3 and 4". With a small model, name one slide.
      ja_JP: 「スライド 3 と 4 を統合」など、変更したい内容です。小型モデルでは、スライドを 1 枚だけ指定してください。
    llm_description: What to change, in the user's words. The cover is slide 1.
  - sources
  - kind
  - images
  - design
  - notes
  - append_to
  - filename
  - job_id
  - model
  - name: needs
    type: string
    form: form
    label: {en_US: Needs, ja_JP: 必須の入力}
    human_description:
      en_US: The output made_with of Write deck. A revision that lacks one of those inputs is refused.
      ja_JP: 「資料を作成」の出力 made_with です。作成時の文書やテンプレートが渡されていない修正を止めます。
  - name: answers
    type: boolean
    form: form
    default: false
    label: {en_US: Answer in place of failing, ja_JP: 修正できないときは回答する}
    human_description:
      en_US: For a chat. A message that changes nothing gets an answer, and the deck stays as it is.
      ja_JP: チャット向けです。修正にならないメッセージには回答だけを返し、資料はそのままにします。
outputs: [markdown, slides, changes, writer, warnings, progress, job_id, job]
extra:
  python: {source: tools/revise_deck.py}
