kind: app
version: 0.6.0
app:
  name: Documents to deck / 文書から資料を作成
  description: Documents and your template become a deck that is checked against them. / 文書とテンプレートから、元の文書と照合済みの資料を作ります。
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
         data: {sourceType: start, targetType: tool}}
      - {id: write-end, source: write, target: end, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: end}}
    nodes:
      - id: start
        type: custom
        position: {x: 40, y: 200}
        data:
          type: start
          title: Start / 開始
          variables:
            - variable: documents
              label: Documents / 文書
              type: file-list
              required: true
              max_length: 10
              allowed_file_types: [document, custom]
              allowed_file_extensions: ${source_suffixes}
              allowed_file_upload_methods: [local_file]
            - {variable: topic, label: "Purpose / 目的", type: paragraph, required: false, max_length: 4000}
            - {variable: audience, label: "Audience / 対象者", type: text-input, required: false, max_length: 256}
            - {variable: kind, label: "Kind / 資料の種類", type: select, required: false,
               options: [decision, report, proposal, training, talk]}
            - {variable: slides, label: "Slides / 枚数", type: number, required: false}
            - {variable: language, label: "Language / 言語 (ja, en)", type: text-input, required: false, max_length: 48}
            - {variable: plan, label: "Plan to follow / 構成案", type: paragraph, required: false, max_length: 60000}
            - {variable: each, label: "A deck for each value of this column / 値ごとに作成する列（例：支店）", type: text-input,
               required: false, max_length: 100}
            - {variable: template_name, label: "Saved template / 保存済みテンプレート", type: text-input, required: false,
               max_length: 60}
            - variable: template
              label: Template / テンプレート
              type: file
              required: false
              allowed_file_types: [document, custom]
              allowed_file_extensions: [.pptx, .potx]
              allowed_file_upload_methods: [local_file]
            - {variable: theme, label: "Theme, if no template / デザイン（テンプレートなしの場合）", type: select, required: false,
               options: [light, dark, business]}
            - {variable: notes, label: "Speaker notes / 発表者ノート（script：原稿、evidence：根拠）", type: select, required: false,
               options: [script, evidence]}
      - id: write
        type: custom
        position: {x: 340, y: 200}
        data:
          type: tool
          title: Write deck / 資料を作成
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: write_deck
          tool_label: Write deck
          tool_node_version: "2"
          tool_configurations:
            model:
              type: constant
              value: {provider: draftdeck/draftdeck/draftdeck, model: draftdeck, model_type: llm, mode: chat,
                      completion_params: {}}
          tool_parameters:
            documents: {type: variable, value: [start, documents]}
            topic: {type: mixed, value: "{{#start.topic#}}"}
            audience: {type: mixed, value: "{{#start.audience#}}"}
            kind: {type: variable, value: [start, kind]}
            slides: {type: variable, value: [start, slides]}
            language: {type: mixed, value: "{{#start.language#}}"}
            plan: {type: mixed, value: "{{#start.plan#}}"}
            each: {type: mixed, value: "{{#start.each#}}"}
            template_name: {type: mixed, value: "{{#start.template_name#}}"}
            template: {type: variable, value: [start, template]}
            theme: {type: variable, value: [start, theme]}
            notes: {type: variable, value: [start, notes]}
            job_id: {type: mixed, value: "run-{{#sys.workflow_run_id#}}"}
      - id: end
        type: custom
        position: {x: 640, y: 200}
        data:
          type: end
          title: End / 終了
          outputs:
            - {variable: progress, value_selector: [write, progress], value_type: string}
            - {variable: deck, value_selector: [write, files], value_type: "array[file]"}
            - {variable: warnings, value_selector: [write, warnings], value_type: "array[string]"}
            - {variable: markdown, value_selector: [write, markdown], value_type: string}
            - {variable: job, value_selector: [write, job], value_type: object}
