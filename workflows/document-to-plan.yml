kind: app
version: 0.6.0
app:
  name: Documents to plan / 文書から構成案を作成
  description: The storyline alone, to edit and paste into Documents to deck. / 構成案だけを作ります。編集して「文書から資料を作成」に貼り付けられます。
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
      - {id: start-plan, source: start, target: plan, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: start, targetType: tool}}
      - {id: plan-end, source: plan, target: end, sourceHandle: source, targetHandle: target, type: custom,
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
      - id: plan
        type: custom
        position: {x: 340, y: 200}
        data:
          type: tool
          title: Plan slides / 構成案を作成
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: plan_slides
          tool_label: Plan slides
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
            job_id: {type: mixed, value: "run-{{#sys.workflow_run_id#}}"}
      - id: end
        type: custom
        position: {x: 640, y: 200}
        data:
          type: end
          title: End / 終了
          outputs:
            - {variable: plan, value_selector: [plan, plan], value_type: string}
            - {variable: warnings, value_selector: [plan, warnings], value_type: "array[string]"}
