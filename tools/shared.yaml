# What several tools declare. Packaging replaces a bare name in a tool's `parameters` with the group of that name,
# and gives `output_schema` to each tool that has none.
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

  extent:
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
        a pipe table or one visual. Two to four key figures may stand above these, and a few bullets after a chart or
        table stand beside it. A visual is an opening `:::` line, its content, and a closing `:::` line.
        `::: chart column` (or bar, line, area, pie, doughnut, scatter, stacked-column, stacked-bar) goes around a pipe
        table with categories in the first column and units in the header. Add `highlight="A, B"` after the kind to
        colour the categories or series that prove the title. `::: chart waterfall` takes a first total, signed
        changes and a last total. `::: chart combo` draws its last column as a line. `::: gantt` goes around a table of
        task, start, end and optionally owner. `::: flow` goes around items `- A -> B` or `- A -> B: label`, and
        `::: tree` around a nested list. `::: kpi`, `::: steps`, `::: timeline`, `::: cards`, `::: compare` and
        `::: matrix` go around a list of `- **Label**: detail` items. A table of ◎ ○ △ × rates options, and a bold
        first cell marks the chosen row. Likewise `::: lead`, `::: takeaway` and `::: source` each go around one
        sentence: the line under the title, the slide's conclusion, and where its figures come from. `::: notes` goes
        around speaker notes.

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

output_schema:
  type: object
  properties:
    markdown: {type: string, description: "The deck, to edit or revise / 編集・修正に使える資料の Markdown"}
    warnings: {type: array, items: {type: string}, description: "What to check / 確認が必要な点"}
    slides: {type: number, description: "Slides in the file / ファイルのスライド枚数"}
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
