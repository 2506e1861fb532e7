# What several tools declare. Packaging replaces a bare name in a tool's `parameters` with the group of that name,
# and builds its `output_schema` from the names in its `outputs`. $chart_kinds and $chart_hints come from the table
# of chart traits.
parameters:
  model:
    - name: model
      type: model-selector
      scope: llm
      form: form
      required: true
      label: {en_US: Model, ja_JP: モデル}
      human_description: {en_US: The chat model that writes., ja_JP: 文章を作成するチャットモデルです。}
    - name: time_limit
      type: number
      form: form
      default: 540
      min: 1
      max: 7200
      label: {en_US: Time limit in seconds, ja_JP: 制限時間（秒）}
      human_description:
        en_US: The model is not waited for any longer. Keep it a minute under Dify's own limit of 600 s.
        ja_JP: これを過ぎるとモデルの応答を待ちません。Dify の上限（600 秒）より 1 分ほど短くしてください。
    - name: writer
      type: select
      form: form
      default: auto
      options:
        - {value: auto, label: {en_US: Automatic, ja_JP: 自動}}
        - {value: planned, label: {en_US: Planned (capable models), ja_JP: 構成重視（高性能モデル向け）}}
        - {value: quick, label: {en_US: Quick (small models), ja_JP: 簡易（小型モデル向け）}}
      label: {en_US: Writer, ja_JP: 書き方}
      human_description:
        en_US: Planned builds a storyline and reviews every claim. Automatic takes it from 32,768 tokens of context.
        ja_JP: 構成重視は、筋書きを立ててすべての記述を検証します。自動では、コンテキスト長が 32,768 トークン以上のときに選ばれます。
    - name: context_tokens
      type: number
      form: form
      label: {en_US: Context size in tokens, ja_JP: コンテキスト長（トークン）}
      human_description:
        en_US: Such as 131072. Leave it empty for a DraftDeck model if the tools have the gateway's URL.
        ja_JP: 例：131072。DraftDeck のモデルを使い、ツールにゲートウェイの URL を設定している場合は空欄で構いません。

  sources:
    - name: documents
      type: files
      form: llm
      label: {en_US: Documents, ja_JP: 文書}
      human_description:
        en_US: Word, PDF, Excel, CSV, TSV, PowerPoint, HTML, Markdown, text, mail or transcript files, several at once.
        ja_JP: Word、PDF、Excel、CSV、TSV、PowerPoint、HTML、Markdown、テキスト、メール、文字起こしのファイルです。複数指定できます。
      llm_description: Uploaded documents that hold the facts.
    - name: source_text
      type: string
      form: llm
      label: {en_US: Source text, ja_JP: 元になる文章}
      human_description:
        en_US: Text or Markdown that holds the facts, such as another node's output.
        ja_JP: 根拠となるテキストや Markdown です。他のノードの出力も指定できます。
      llm_description: >-
        The facts, in full and as the user or a search gave them, as Markdown with headings and pipe tables.
        Figures come only from here.
    # A setting, so that agents are not offered it: Dify would give them an array with no item type, which some refuse.
    - name: knowledge
      type: array
      form: form
      label: {en_US: Knowledge, ja_JP: ナレッジ}
      human_description:
        en_US: The result of a Knowledge Retrieval node. Slides name the documents that its passages came from.
        ja_JP: 知識検索ノードの result です。スライドには元の文書名が出典として入ります。
    - name: source_notes
      type: boolean
      form: form
      default: false
      label: {en_US: Use speaker notes as sources, ja_JP: 元の資料のノートも根拠に使う}
      human_description:
        en_US: The speaker notes of a PowerPoint file among the documents may then reach the slides.
        ja_JP: 文書に含まれる PowerPoint の発表者ノートも、スライドの根拠として使います。

  brief:
    - name: topic
      type: string
      form: llm
      label: {en_US: Topic, ja_JP: テーマ}
      human_description:
        en_US: What the deck is about. With sources it is the deck's purpose, and optional.
        ja_JP: 資料の主題です。文書などを指定する場合は資料の目的になり、省略できます。
      llm_description: What the deck is about and what it should achieve, in the user's language.
    - name: audience
      type: string
      form: llm
      label: {en_US: Audience, ja_JP: 対象者}
      human_description:
        en_US: Who will see it, and what they must decide.
        ja_JP: 誰に見せ、何を判断してもらう資料かを指定します。
      llm_description: Who will see the deck and what they must decide, in the user's language. Omit it if unknown.
    - &kind
      name: kind
      type: select
      form: llm
      options:
        - {value: decision, label: {en_US: Decision, ja_JP: 意思決定}}
        - {value: report, label: {en_US: Report, ja_JP: 報告}}
        - {value: proposal, label: {en_US: Proposal to a customer, ja_JP: 顧客への提案}}
        - {value: training, label: {en_US: Training, ja_JP: 研修}}
        - {value: talk, label: {en_US: Talk, ja_JP: 講演}}
      label: {en_US: Kind of deck, ja_JP: 資料の種類}
      human_description:
        en_US: Empty leaves it to the model. A proposal leaves out margins and internal remarks.
        ja_JP: 空欄の場合はモデルが判断します。提案では、利益率や社内向けの記述を除きます。
      llm_description: What the deck is for. Give proposal whenever it goes to a customer. Omit it if unknown.
    - name: slides
      type: number
      form: llm
      label: {en_US: Slides, ja_JP: スライド枚数}
      human_description:
        en_US: How many slides, counting the cover. Empty leaves it to the material.
        ja_JP: 表紙を含む枚数です。空欄の場合は内容に応じて決まります。
      llm_description: The number of slides, counting the cover. Omit it unless the user names one.
    - name: language
      type: string
      form: llm
      label: {en_US: Language, ja_JP: 言語}
      human_description:
        en_US: Such as ja or en. Empty keeps the language of the topic or the documents.
        ja_JP: ja や en などを指定します。空欄の場合はテーマや文書と同じ言語になります。
      llm_description: A language code such as ja or en. Omit it to keep the language of the topic or the documents.
    - name: plan
      type: string
      form: llm
      label: {en_US: Plan to follow, ja_JP: 構成案}
      human_description:
        en_US: The plan from Plan slides, edited or not, or your own "##" headings. Give its sources too, or newer ones.
        ja_JP: 「構成案を作成」の plan（編集可）、または「##」の見出しを並べたものです。元の文書か、その新しい版も指定してください。
      llm_description: >-
        The Markdown plan that plan_slides returned, with the user's edits, or one `## ` heading for each slide.
        Give the same sources with it. Omit it to have the storyline planned.

  kind:
    - *kind
    - name: thinking
      type: boolean
      form: form
      default: false
      label: {en_US: Think before planning, ja_JP: 構成の前に思考する}
      human_description:
        en_US: Lets the model think before it writes the storyline, which takes longer.
        ja_JP: 筋書きを立てる前にモデルに思考させます。その分、時間がかかります。

  deck:
    - name: deck
      type: string
      form: llm
      required: true
      label: {en_US: Deck, ja_JP: 資料の内容}
      human_description:
        en_US: The deck as Markdown, or as JSON text.
        ja_JP: Markdown または JSON テキストで書いた資料です。
      llm_description: >-
        The whole deck as Markdown. The first line, `# Title`, is the cover, and a line after it the subtitle.
        Each `## Title` starts a slide, whose title should state its point. Below it use bullets (`- **Lead-in:** text`),
        a pipe table or one visual. A sentence or a few bullets after a chart, table or picture stand beside it, and
        so does a `::: kpi` of one item, which is a large figure. A visual is an opening `:::` line, its content, and a closing `:::` line.
        `::: chart KIND` goes around a pipe table with categories in the first column and units in the header. KIND is
        $chart_kinds. $chart_hints Add `highlight="A, B"` after the kind to colour the categories or series that prove
        the title, and `warn="C"` for those that went wrong. There too, `target="95%: Goal"` draws a line,
        `event="June: New line"` a marker, and `sum="A -> C: Label"` or `difference="A -> C"` a bracket, whose figure
        is computed for you. `::: gantt` goes around a table of task, start, end and optionally owner; a row with no
        end is a milestone. `::: flow` goes around
        items `- A -> B` or `- A -> B: label`, and `::: tree` around a nested list. `::: kpi`, `::: steps`,
        `::: timeline`, `::: cards`, `::: compare` and `::: matrix` go around a list of `- **Label**: detail` items.
        Cards, steps and bullets may start with the name of a Lucide icon, as in `- :truck: **Delivery:** next day`.
        `::: choices` lists a quiz's answers, with the right one in bold only where it is revealed. `::: calculation`
        lists terms such as `- 40: Units`, `- × 12: Boxes` and `- = 480: Total`. A
        table of ◎ ○ △ × rates options, and a bold first cell marks the chosen row. Likewise `::: lead`, `::: takeaway`
        and `::: source` each go around one sentence: the line under the title, the slide's conclusion, and where its
        figures come from. `::: notes` goes around speaker notes. `image: NAME` in front matter puts an uploaded picture
        on the cover.

  written_deck:
    - name: deck
      type: string
      form: llm
      required: true
      label: {en_US: Deck, ja_JP: 資料の内容}
      human_description:
        en_US: The deck as Markdown, such as the output markdown of Write deck.
        ja_JP: 「資料を作成」の出力 markdown など、Markdown で書かれた資料です。
      llm_description: The markdown that a DraftDeck tool last returned for this deck, whole and unchanged.

  images:
    - name: images
      type: files
      form: llm
      label: {en_US: Images, ja_JP: 画像}
      human_description:
        en_US: Pictures that the deck names by file name, as in ![Our plant](plant.png).
        ja_JP: 資料の中で ![工場](plant.png) のようにファイル名で指定する画像です。
      llm_description: Uploaded pictures that the deck names by file name.

  design:
    - name: template
      type: file
      form: llm
      label: {en_US: Template, ja_JP: テンプレート}
      human_description:
        en_US: Your .pptx or .potx file. Its sample slides are removed.
        ja_JP: 自社の .pptx または .potx ファイルです。見本のスライドは削除されます。
      llm_description: An uploaded .pptx or .potx whose design the deck takes.
    - name: template_name
      type: string
      form: llm
      label: {en_US: Saved template, ja_JP: 保存済みテンプレート}
      human_description:
        en_US: A name given with draftdeck template FILE --save NAME. An uploaded template comes before it.
        ja_JP: draftdeck template FILE --save NAME で保存した名前です。アップロードされたテンプレートがあれば、そちらを使います。
      llm_description: >-
        The name of one of the company's saved templates, which list_templates gives. Keep the same name for every
        call about one deck. Omit it to use a theme.
    - name: theme
      type: select
      form: llm
      options:
        - {value: light, label: {en_US: Light, ja_JP: ライト}}
        - {value: dark, label: {en_US: Dark, ja_JP: ダーク}}
        - {value: business, label: {en_US: Business, ja_JP: ビジネス}}
      label: {en_US: Theme, ja_JP: デザイン}
      human_description: {en_US: The design when there is no template., ja_JP: テンプレートがない場合のデザインです。}
      llm_description: The design when there is no template. business is a restrained Japanese style.
    - name: accent
      type: string
      form: llm
      label: {en_US: Accent colour, ja_JP: アクセントカラー}
      human_description: {en_US: "The theme's main colour, as #RRGGBB.", ja_JP: "デザインの基調色です（#RRGGBB 形式）。"}
      llm_description: "The theme's main colour as #RRGGBB. Omit it unless the user asks for a colour."
    - name: logo
      type: file
      form: llm
      label: {en_US: Logo, ja_JP: ロゴ}
      human_description: {en_US: A picture for the theme's slides., ja_JP: テンプレートがない場合に各スライドへ入れる画像です。}
      llm_description: An uploaded logo for every slide, when there is no template.
    - name: layouts
      type: string
      form: form
      label: {en_US: Layout overrides, ja_JP: レイアウトの指定}
      human_description:
        en_US: Such as cover=1; content=Title and Text. The command draftdeck template FILE lists roles and layouts.
        ja_JP: 例：cover=1; content=タイトルと本文。役割とレイアウトの一覧は draftdeck template FILE で確認できます。
    - name: keep
      type: string
      form: form
      label: {en_US: Shapes to keep, ja_JP: 引き継ぐ図形}
      human_description:
        en_US: Shapes of the template's own slides that belong to the design, such as 1:Picture 4; 2:Logo.
        ja_JP: テンプレートのスライド上の図形のうち、デザインとして引き継ぐものです。例：1:Picture 4; 2:Logo

  notes:
    - name: notes
      type: select
      form: llm
      options:
        - {value: script, label: {en_US: A talk script, ja_JP: 発表原稿}}
        - {value: evidence, label: {en_US: The evidence (quotes the sources), ja_JP: 根拠（元の文書を引用します）}}
      label: {en_US: Speaker notes, ja_JP: 発表者ノート}
      human_description:
        en_US: What the notes hold besides your own. Empty adds nothing.
        ja_JP: 自分で書いたノートのほかに入れる内容です。空欄の場合は何も加えません。
      llm_description: >-
        script adds a talk script, and evidence puts quotations of the sources into the file. Omit it unless the user
        asks for one of them.

  append_to:
    - name: append_to
      type: file
      form: llm
      label: {en_US: Add to this deck, ja_JP: 追加先の資料}
      human_description:
        en_US: A .pptx whose slides stay as they are. The new slides follow them, in its design.
        ja_JP: 既存の .pptx です。元のスライドは変えずに、同じデザインで新しいスライドを後ろに追加します。
      llm_description: An uploaded .pptx to which the new slides are added, in its design.

  filename:
    - name: filename
      type: string
      form: llm
      label: {en_US: File name, ja_JP: ファイル名}
      human_description: {en_US: Empty uses the deck's title., ja_JP: 空欄の場合は資料のタイトルになります。}
      llm_description: The name of the .pptx file. Omit it to use the deck's title.

  job_id:
    - name: job_id
      type: string
      form: llm
      label: {en_US: Job ID, ja_JP: ジョブ ID}
      human_description:
        en_US: Give every node of a run the same ID, such as run- and sys.workflow_run_id, to see them as one job.
        ja_JP: 各ノードに同じ ID（run- と sys.workflow_run_id など）を指定すると、1 つのジョブにまとまります。
      llm_description: Groups calls in the speed dashboard. Omit it unless you were given one.

outputs:
  markdown: {type: string, description: "The deck, to edit or revise / 編集・修正に使える資料の Markdown"}
  slides: {type: number, description: "Slides in the file / ファイルのスライド枚数"}
  decks:
    type: array
    description: "With a deck for each value, all of them / 列の値ごとに作成した資料の一覧"
    items:
      type: object
      properties:
        value: {type: string}
        filename: {type: string}
        slides: {type: number}
        markdown: {type: string}
  made_with: {type: string, description: "For Needs in Revise deck / 「資料を修正」の「必須の入力」に渡す入力名"}
  writer: {type: string, description: "planned or quick / 使われた書き方（planned または quick）"}
  changes: {type: array, items: {type: string}, description: "What changed / 変更点"}
  left: {type: array, items: {type: string}, description: "What was not updated, and why / 更新しなかった箇所と理由"}
  marked: {type: number, description: "Places marked on the slides to check / スライド上で要確認の印を付けた件数"}
  cover: {type: string, description: "For Deck in Render deck / 「資料を出力」の「資料の内容」に渡す表紙"}
  prompts: {type: array, items: {type: string}, description: "One for each slide / スライドごとのプロンプト"}
  plan: {type: string, description: "To edit, for Plan in Write deck / 編集して「資料を作成」に渡せる構成案"}
  claims:
    type: array
    description: "Each claim with its verdict / 記述ごとの判定"
    items:
      type: object
      properties:
        slide: {type: number}
        text: {type: string}
        verdict: {type: string}
        reason: {type: string}
        evidence: {type: string}
  counts:
    type: object
    description: "Claims by verdict / 判定ごとの件数"
    properties:
      supported: {type: number}
      computed: {type: number}
      unsupported: {type: number}
      unchecked: {type: number}
  unsupported: {type: number, description: "Claims that the sources do not bear out / 根拠のない記述の件数"}
  templates: {type: array, items: {type: string}, description: "The saved names / 保存済みの名前"}
  warnings: {type: array, items: {type: string}, description: "What to check / 確認が必要な点"}
  progress: {type: string, description: "Streams to an Answer or End node / 回答・終了ノードに逐次表示される進捗"}
  job_id: {type: string, description: "The job / ジョブ ID"}
  job:
    type: object
    description: "The job's figures; empty with no gateway / ジョブの計測値（ゲートウェイがない場合は空）"
    properties:
      status: {type: string}
      calls: {type: number}
      seconds: {type: number}
      completion_tokens: {type: number}
      tokens_per_second: {type: number}
      drafted_tokens: {type: number}
      accepted_tokens: {type: number}
