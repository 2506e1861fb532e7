kind: app
version: 0.6.0
app:
  name: Topic to deck / テーマから資料を作成
  description: One LLM node writes the deck, with a prompt that you can edit. / 編集できるプロンプトで、LLM ノードが資料全体を書きます。
  mode: workflow
  icon: 📊
  icon_background: "#E4FBCC"
  use_icon_as_answer_icon: false
dependencies:
  - type: package
    value: {plugin_unique_identifier: "${provider_package}"}
  - type: package
    value: {plugin_unique_identifier: "${tools_package}"}
workflow:
  conversation_variables: []
  environment_variables: []
  features: {}
  graph:
    viewport: {x: 0, y: 0, zoom: 1}
    edges:
      - {id: start-write, source: start, target: write, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: start, targetType: llm}}
      - {id: write-render, source: write, target: render, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: llm, targetType: tool}}
      - {id: render-end, source: render, target: end, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: end}}
    nodes:
      - id: start
        type: custom
        position: {x: 40, y: 200}
        data:
          type: start
          title: Start / 開始
          variables:
            - {variable: topic, label: "Topic / テーマ", type: paragraph, required: true, max_length: 4000}
            - {variable: slides, label: "Slides / 枚数", type: number, required: true, default: 8}
            - {variable: language, label: "Language / 言語 (ja, en)", type: text-input, required: false, max_length: 48}
            - variable: template
              label: Template / テンプレート
              type: file
              required: false
              allowed_file_types: [document, custom]
              allowed_file_extensions: [.pptx, .potx]
              allowed_file_upload_methods: [local_file]
            - {variable: theme, label: "Theme, if no template / デザイン（テンプレートなしの場合）", type: select, required: false,
               options: [light, dark, business]}
      - id: write
        type: custom
        position: {x: 340, y: 200}
        data:
          type: llm
          title: Write the deck / 資料を書く
          model:
            provider: draftdeck/draftdeck/draftdeck
            name: draftdeck
            mode: chat
            completion_params: {temperature: 0.4, enable_thinking: false, job_id: "run-{{#sys.workflow_run_id#}}"}
          context: {enabled: false, variable_selector: []}
          vision: {enabled: false}
          reasoning_format: separated
          prompt_template:
            - role: system
              text: |
                You write presentation decks in Markdown. A program turns your reply into PowerPoint, so reply with the deck alone: no greeting, no code fence.

                Structure
                - Begin with "# " and the deck's title, and a one-line subtitle below it. That is the cover, and it counts as a slide.
                - Begin every other slide with "## " and one short sentence that states the slide's point, not its subject.
                - Lead with the conclusion, give the reasons, and end with the next steps. Say nothing twice.
                - A slide holds either three to five bullets of one line each, or one table, or one visual.
                - End each slide with two sentences for the speaker, between the lines "::: notes" and ":::".

                A deck on another topic would begin like this:

                # Moving to electronic invoices
                A proposal for the finance meeting

                ## Electronic invoices will shorten the month-end close
                - Approvals no longer wait for paper
                - Figures are entered once, not retyped
                - Auditors can search every invoice
                ::: notes
                Paper is the main reason that the close runs late. Today we ask to start a pilot.
                :::

                ## Three steps take us there without stopping work
                ::: steps
                - **Survey**: Interview each team
                - **Pilot**: Try it in one office
                - **Roll out**: Extend it to every site
                :::
                ::: notes
                Each step ends with a review. We go on only if the last one worked.
                :::

                Visuals
                Use one wherever the content has that shape, on about half of the slides. Each is a list between two ":::" lines, as above:
                - steps: a procedure of three to five steps
                - timeline: three to six events, each with its date or period in bold
                - cards: three or four points of equal rank
                - compare: two or three options, each with its details as nested bullets
                - matrix: exactly four quadrants
                - kpi: two to four key figures, each in bold
                For a series of figures, put a pipe table (categories in the first column, units in the header) between "::: chart column" (or bar, line, pie) and ":::".

                Facts
                Use only figures, names and dates that the request gives or that are common knowledge. Never make one up: with no figures, use neither kpi nor chart.

                Language
                Write in the language that the request names, or else in the language of its topic. The words after ":::" stay in English. In Japanese, keep titles within 30 characters and end bullets with a noun (体言止め).
            - role: user
              text: |
                Slides, counting the cover: {{#start.slides#}}
                Language (if blank, that of the topic): {{#start.language#}}
                Topic: {{#start.topic#}}
      - id: render
        type: custom
        position: {x: 640, y: 200}
        data:
          type: tool
          title: Render deck / 資料を出力
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: render_deck
          tool_label: Render deck
          tool_node_version: "2"
          tool_configurations: {}
          tool_parameters:
            deck: {type: mixed, value: "{{#write.text#}}"}
            template: {type: variable, value: [start, template]}
            theme: {type: variable, value: [start, theme]}
            job_id: {type: mixed, value: "run-{{#sys.workflow_run_id#}}"}
      - id: end
        type: custom
        position: {x: 940, y: 200}
        data:
          type: end
          title: End / 終了
          outputs:
            - {variable: deck, value_selector: [render, files], value_type: "array[file]"}
            - {variable: warnings, value_selector: [render, warnings], value_type: "array[string]"}
            - {variable: markdown, value_selector: [render, markdown], value_type: string}
            - {variable: job, value_selector: [render, job], value_type: object}
