kind: app
version: 0.6.0
app:
  name: Refresh a deck / 資料の数値を更新
  description: Last month's PowerPoint file takes this month's figures. / 先月の PowerPoint ファイルを今月の数値に更新します。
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
      - {id: start-refresh, source: start, target: refresh, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: start, targetType: tool}}
      - {id: refresh-end, source: refresh, target: end, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: end}}
    nodes:
      - id: start
        type: custom
        position: {x: 40, y: 200}
        data:
          type: start
          title: Start / 開始
          variables:
            - variable: deck
              label: Deck / 資料
              type: file
              required: true
              allowed_file_types: [document, custom]
              allowed_file_extensions: [.pptx]
              allowed_file_upload_methods: [local_file]
            - variable: documents
              label: New documents / 今回の文書
              type: file-list
              required: true
              max_length: 10
              allowed_file_types: [document, custom]
              allowed_file_extensions: ${source_suffixes}
              allowed_file_upload_methods: [local_file]
            - variable: was
              label: "Earlier documents, the first time / 前回の文書（初回のみ）"
              type: file-list
              required: false
              max_length: 10
              allowed_file_types: [document, custom]
              allowed_file_extensions: ${source_suffixes}
              allowed_file_upload_methods: [local_file]
            - {variable: period, label: "Period / 対象期間 (2026-08)", type: text-input, required: false, max_length: 48}
      - id: refresh
        type: custom
        position: {x: 340, y: 200}
        data:
          type: tool
          title: Refresh deck / 資料の数値を更新
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: refresh_deck
          tool_label: Refresh deck
          tool_node_version: "2"
          tool_configurations:
            model:
              type: constant
              value: {provider: draftdeck/draftdeck/draftdeck, model: draftdeck, model_type: llm, mode: chat,
                      completion_params: {}}
          tool_parameters:
            deck_file: {type: variable, value: [start, deck]}
            documents: {type: variable, value: [start, documents]}
            was: {type: variable, value: [start, was]}
            period: {type: mixed, value: "{{#start.period#}}"}
            job_id: {type: mixed, value: "run-{{#sys.workflow_run_id#}}"}
      - id: end
        type: custom
        position: {x: 640, y: 200}
        data:
          type: end
          title: End / 終了
          outputs:
            - {variable: progress, value_selector: [refresh, progress], value_type: string}
            - {variable: deck, value_selector: [refresh, files], value_type: "array[file]"}
            - {variable: report, value_selector: [refresh, text], value_type: string}
            - {variable: marked, value_selector: [refresh, marked], value_type: number}
            - {variable: warnings, value_selector: [refresh, warnings], value_type: "array[string]"}
